"""Simulated clocks: a plan says what was drawn, and the other modules draw it."""
