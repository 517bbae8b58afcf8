"""What the tests that are scored from a picture share: one skeleton, and the columns of a recorded drawing."""
