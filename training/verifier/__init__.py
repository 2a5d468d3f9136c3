"""Training the head by which the verifier tells a refutation from a mere difference."""
