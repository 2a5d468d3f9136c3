"""Training the classifier of the local spotter."""
