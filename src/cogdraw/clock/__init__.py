"""The clock drawing test."""
