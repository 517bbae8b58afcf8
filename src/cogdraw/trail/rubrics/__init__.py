"""The scoring rule, as a small pure function of the measures."""
