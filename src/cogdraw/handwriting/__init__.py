"""Handwriting: loops and their kinematics, from a pen recording."""
