"""Spotting by a language model, which reads the talk and writes "Qn:" and "An:" lines."""
