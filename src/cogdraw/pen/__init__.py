"""From a raw recording to strokes in seconds, shared by every test that takes one."""
