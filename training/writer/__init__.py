"""What teaches the writer."""
