"""Users' tables: their rows, their cells, and which files they name."""
