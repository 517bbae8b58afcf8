"""From ink to the outlines of a copy and their measures."""
