"""The circles, in the order in which they are to be joined. Elsewhere a circle is its index here."""

from collections.abc import Iterable

LABELS = "1A2B3C4D5E"
COUNT = len(LABELS)
#: How many links, from the first on, a form prints as dashed arrows.
PRINTED_LINKS = 2


def spelled(circles: Iterable[int]) -> str:
    return "-".join(LABELS[circle] for circle in circles)
