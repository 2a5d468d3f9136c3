"""Verifying a claim against prose, by trying to repair it. A "line" is one sentence of a source."""
