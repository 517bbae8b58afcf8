"""What is taken off a page before anything is recognised on it: damage, print and other inks."""
