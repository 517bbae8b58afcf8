"""A study: one SQLite file of drawings, machine scores and human ratings."""
