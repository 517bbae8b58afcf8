"""The release number, written into every result."""

__version__ = "0.2.0"
