"""Whether 1.007 or 1,007 in a table of points is a thousand and seven."""

import re

import numpy as np

#: A number as spreadsheets write it with marks between the thousands.
GROUPED = {
    ".": r"[+-]?[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?",
    ",": r"[+-]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?",
}


def _shows_thousands(column: list[str], mark: str) -> bool:
    """By a second mark in a number, or by running on from 999 to 1.007 and not from 1 to 1.007."""
    marked = np.array([mark in cell for cell in column])
    if any(cell.count(".") + cell.count(",") > 1 for cell in column if mark in cell):
        return True
    as_thousands = as_decimals = 0.0
    for row in np.flatnonzero(np.diff(marked)):
        plain, grouped = sorted(column[row : row + 2], key=lambda cell: mark in cell)
        if re.fullmatch(r"[+-]?\d+([.,]\d+)?", plain):
            beside, whole = float(plain.replace(",", ".")), float(grouped.replace(mark, ""))
            if beside:  # Pressure leaps from 0 to anything.
                as_thousands += abs(np.log(abs(whole / beside)))
                as_decimals += abs(np.log(abs(whole / 1000 / beside)))
    return as_thousands < as_decimals


def marks_thousands(columns: list[list[str]], mark: str) -> bool:
    """Only if every number with the mark could be grouped, and something in the table shows that it is."""
    grouped, other = re.compile(GROUPED[mark]), "," if mark == "." else "."
    if not all(grouped.fullmatch(cell) for column in columns for cell in column if mark in cell):
        return False
    decimals = (cell for column in columns for cell in column if other in cell)
    if any(not re.fullmatch(GROUPED[other], cell) for cell in decimals):
        return True
    return any(_shows_thousands(column, mark) for column in columns)
