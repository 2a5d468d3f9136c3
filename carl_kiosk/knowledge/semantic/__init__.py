"""Searching the owner's documents by meaning."""
