"""The single-shot detector: running it, and training it with a test's vocabulary."""
