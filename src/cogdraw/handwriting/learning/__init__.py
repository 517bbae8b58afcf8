"""Screens that a site trains on its own recordings, and their explanations."""
