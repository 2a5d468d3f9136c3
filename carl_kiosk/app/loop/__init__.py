"""The threads and loops around the core, which carry out its commands."""
