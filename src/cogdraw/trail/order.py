"""The circles, in the order in which they are to be joined. Elsewhere a circle is its index here."""

from collections.abc import Iterable
from itertools import pairwise

LABELS = "1A2B3C4D5E"
COUNT = len(LABELS)
#: How many links, from the first on, a form prints as dashed arrows.
PRINTED_LINKS = 2


#: A link is its two circles, the earlier first.
RIGHT_LINKS = tuple(pairwise(range(COUNT)))
CLOSING_LINK = (0, COUNT - 1)


def spelled(circles: Iterable[int], between: str = " to ") -> str:
    """Never with hyphens, since a spreadsheet would take 1-2 for a date."""
    return between.join(LABELS[circle] for circle in circles)
