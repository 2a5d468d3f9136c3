"""All that makes the weights in `assets/`."""
