"""Simulated copies of the cube, right and wrong. `copies.any_copy` and `copies.model` give their strokes."""
