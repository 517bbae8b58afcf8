"""The copy of a wire cube."""
