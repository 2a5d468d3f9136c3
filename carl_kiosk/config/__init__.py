"""Settings, paths and the clock, and reading and saving small files."""
