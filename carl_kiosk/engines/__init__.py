"""Building each stage's engine from the settings."""
