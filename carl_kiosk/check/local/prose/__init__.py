"""Settling a fact from prose: models read it, and a fitted scale says how far to trust them."""
