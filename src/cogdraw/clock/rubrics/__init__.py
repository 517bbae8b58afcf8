"""The scoring rules: one small pure function for each, over the faults that `faults` names."""
