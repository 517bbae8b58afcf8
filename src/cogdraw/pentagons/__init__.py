"""The interlocking pentagons test."""
