"""What is on a page: one small network finds the drawings, and another takes a close look at each."""
