"""The repair gate: whether a claim is true, from prose."""
