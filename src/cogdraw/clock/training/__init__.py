"""Rebuild the clock's two networks. Needs the `train` extra."""
