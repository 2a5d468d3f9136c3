"""All that is particular to each mode."""
