"""From ink to a clock's parts and their measures."""
