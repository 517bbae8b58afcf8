"""Simulated copies of the interlocking pentagons, right and wrong."""
