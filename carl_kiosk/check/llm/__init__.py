"""Checking by a language model: with its own search, or over Carl's evidence."""
