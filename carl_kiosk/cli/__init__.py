"""The `carl` command: its arguments, one module for each subcommand, and its output."""
