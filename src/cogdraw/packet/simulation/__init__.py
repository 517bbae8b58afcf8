"""Simulated pages of forms, laid out by lot. None reproduces a real form."""
