"""Spotting on the device: the gate finds the facts in the talk, and the rewriter words them."""
