"""Ink from paper: separating it, finding the figures in it and framing one."""
