"""Sound: where it comes from, and which stretches of it are speech."""
