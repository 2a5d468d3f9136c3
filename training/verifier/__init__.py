"""Training the two heads that Carl adds to the verifier."""
