"""The published rules for the cube, each a list of what a copy must have."""
