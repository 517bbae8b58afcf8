"""Pen recordings: one small reader per format. A reader reports what the file says, and guesses nothing."""
