"""From strokes to loops and their kinematics."""
