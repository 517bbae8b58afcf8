"""From ink to the lines and corners of a cube, and to their measures."""
