"""How a recorded clock was drawn: the part that each stroke belongs to, and the order and timing of the parts."""
