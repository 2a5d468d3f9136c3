"""Checking on the device: the calculator, then the tables, then prose."""
