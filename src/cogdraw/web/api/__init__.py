"""The JSON API behind the page."""
