"""Exact look-ups: the questions and claims that the almanac settles without any model."""
