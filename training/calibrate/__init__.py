"""Fitting the scales of confidence in `assets/confidence`."""
