"""From paths to pages: finding the inputs, and one small reader per format."""
