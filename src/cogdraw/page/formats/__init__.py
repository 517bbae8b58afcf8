"""One small reader for each kind of picture file."""
