"""Read the trail in one region of a page: rings, labels, line, links."""

from dataclasses import replace

from cogdraw.core.geometry import Box
from cogdraw.page.ink.separate import Ink
from cogdraw.trail.order import COUNT
from cogdraw.trail.reading.choice import Choice, choose
from cogdraw.trail.reading.labels import Circles, read_labels
from cogdraw.trail.reading.line import find_line
from cogdraw.trail.reading.links import possible_links
from cogdraw.trail.reading.parts import Join, Parts, Reading
from cogdraw.trail.reading.rings import find_rings

#: The room around the box, as a share of its side, and the pixels across which that is searched. The later
#: searches are for small or faint circles, and for those that the box left out because no line goes to them.
_SEARCHES = ((0.06, 272), (0.15, 480), (0.6, 640))


def _on_page(choice: Choice, circles: Circles) -> Reading:
    places, radius = choice.labelling.places.tolist(), circles.radius
    joins = []
    for link in choice.links:
        first, second = (places.index(end) for end in link.ends)
        points = radius * link.points
        joins.append(Join((first, second), points) if first < second else Join((second, first), points[::-1]))
    joins.sort(key=lambda join: join.circles)
    return Reading(
        circles.centres[places],
        radius,
        tuple(joins),
        radius * choice.ink,
        radius * choice.stray,
        choice.stray_length,
    )


def _circles(ink: Ink, box: Box) -> Circles | None:
    best = None
    for room, side_px in _SEARCHES:
        if best is None and (room, side_px) == _SEARCHES[-1]:
            break
        circles = read_labels(ink.strength, find_rings(ink.strength, box.grown(room * box.side), side_px))
        if circles is not None and len(circles.labels) == COUNT:
            return circles
        if circles is not None and (best is None or len(circles.labels) > len(best.labels)):
            best = circles
    return best


def read_trail(ink: Ink, box: Box) -> Parts | None:
    """The trail that is roughly in this box, if there is one."""
    circles = _circles(ink, box)
    if circles is None:
        return None
    parts = Parts(circles.centres, circles.labels, circles.radius, circles.turn_deg, circles.plain)
    if len(circles.labels) < COUNT:
        return parts
    pieces, centres = (
        find_line(ink.strength, circles.centres, circles.radius),
        circles.centres / circles.radius,
    )
    choices = choose(pieces, possible_links(pieces, centres), centres, circles.labellings)
    reading = _on_page(choices.best, circles)
    rival = None if choices.rival is None else _on_page(choices.rival, circles)
    return replace(
        parts, centres=reading.centres, reading=reading, rival=rival, rival_chance=choices.rival_chance
    )
