"""Simulated trails: forms laid out from geometry, and the lines that people draw on them."""
