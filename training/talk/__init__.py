"""Training the gate and the rewriter: `python -m training.talk DATA`."""
