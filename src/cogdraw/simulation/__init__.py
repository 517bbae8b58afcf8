"""What every simulator shares: a wavering pen, handwriting, clutter and paper."""
