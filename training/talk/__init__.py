"""What teaches the gate and the rewriter."""
