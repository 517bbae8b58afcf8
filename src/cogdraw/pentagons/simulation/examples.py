"""Training examples for the pentagon detector."""

from itertools import combinations

import numpy as np
import shapely
from numpy.random import Generator
from shapely.geometry.base import BaseGeometry

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Points, bearing, heading, xy
from cogdraw.page.detector.example import Answer, Example
from cogdraw.pentagons.reading.vocabulary import PENTAGONS, RAYS, SIDES
from cogdraw.pentagons.simulation import shapes
from cogdraw.pentagons.simulation.drawing import DrawnFigure, Manner, draw_figure
from cogdraw.pentagons.simulation.shapes import Arrangement, Shape
from cogdraw.simulation import clutter, pen, render
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer

_SIDE_ODDS = {5: 50, 6: 21, 4: 16, 3: 5, 7: 4, 8: 1, 0: 3}
_ARRANGEMENTS: dict[Arrangement, float] = {
    "tips": 48,
    "tip-in-side": 20,
    "deep": 22,
    "touching": 9,
    "apart": 7,
}


def any_attempt(rng: Generator, mess: float) -> list[Shape]:
    sides = pen.pick(rng, _SIDE_ODDS), pen.pick(rng, _SIDE_ODDS)
    if rng.random() < 0.14:
        return shapes.leaning_pair(rng, (6, 6) if rng.random() < 0.4 else sides, mess)
    left, right = (shapes.irregular(rng, count, mess) for count in sides)
    if rng.random() < 0.07:
        return [left]
    return shapes.pair(rng, left, right, pen.pick(rng, _ARRANGEMENTS), mess)


def _scene(rng: Generator) -> list[tuple[Shape, DrawnFigure]]:
    mess = float(rng.beta(1.7, 1.4))
    manner = Manner.random(rng, mess)
    kind = pen.pick(rng, {"copy": 83, "model": 4, "closing in": 6, "two attempts": 4, "third figure": 3})
    drawn = [] if kind == "model" else [(shape, manner) for shape in any_attempt(rng, mess)]
    aside = complex(1 + rng.normal(0, 0.6), rng.choice([-1, 1]) * rng.uniform(1.2, 2.8))
    if kind in ("model", "closing in"):
        size = rng.uniform(0.8, 1.4)
        drawn += [(shape.moved(aside, size), Manner()) for shape in shapes.model(rng.random() < 0.5)]
    elif kind == "two attempts":
        drawn += [(shape.moved(aside * 1.2 - 1), manner) for shape in any_attempt(rng, mess)]
    elif kind == "third figure":
        drawn.append((shapes.irregular(rng, pen.pick(rng, _SIDE_ODDS), mess).moved(aside * 0.7), manner))
    return [(shape, draw_figure(rng, shape, how)) for shape, how in drawn]


def _other_figure(rng: Generator, writer: Writer) -> list[Points]:
    kind = pen.pick(rng, {"cube": 3, "trail": 2, "clock": 2, "note": 2, "table": 2, "scrawl": 1})
    if kind == "clock":
        numerals = [0.8 * heading(30 * n) + 0.2 * s for n in range(1, 13) for s in writer.write(rng, str(n))]
        hands = [pen.line(rng, 0, heading(rng.uniform(0, 360)) * length) for length in (0.4, 0.65)]
        return [
            pen.rounded(pen.loop(rng, 0, 0.1) * 2 + heading(np.linspace(0, 380, 15)) * 0.85),
            *numerals,
            *hands,
        ]
    if kind == "cube":
        return clutter.wire_box(rng)
    if kind == "trail":
        return clutter.joined_stops(rng, writer, rng.random() < 0.4)
    if kind == "note":
        return clutter.note(rng, writer, int(rng.integers(1, 6)))
    return clutter.table(rng) if kind == "table" else [clutter.scrawl(rng) for _ in range(rng.integers(2, 6))]


def _centre(polygon: BaseGeometry) -> complex:
    return complex(*shapely.get_coordinates(shapely.centroid(polygon))[0])


def _overlap_sides(one: Shape, other: Shape) -> int | None:
    """Nobody counts a side shorter than the pen is wide. None where people would count differently."""
    shared = one.polygon.intersection(other.polygon)
    if not (one.sides and other.sides and isinstance(shared, shapely.Polygon)) or shared.is_empty:
        return None
    lengths = np.hypot(*np.diff(shared.exterior.coords, axis=0).T)
    if ((lengths > 0.045) & (lengths < 0.09)).any():
        return None
    return min(int((lengths >= 0.09).sum()), SIDES[-1])


def pentagons_example(rng: Generator, digits: Digits) -> Example:
    side = PENTAGONS.side_px
    writer = Writer.random(rng, digits, rng.random())
    scene = _scene(rng) if rng.random() > 0.07 else []
    strokes = [stroke for _, figure in scene for stroke in figure.strokes] or _other_figure(rng, writer)
    tilt = pen.turn(rng.uniform(0, 360) if rng.random() < 0.5 else rng.normal(0, 10) + 90 * rng.integers(4))
    if not scene:
        tilt = pen.turn(rng.normal(0, 5) + 90 * rng.integers(4))
    box = Box.around(np.concatenate(strokes) * tilt)
    fitted = Frame.around(box, side)
    zoom = rng.uniform(0.94, 1.05) if rng.random() < 0.82 else rng.uniform(0.6, 0.94)
    stretch = np.exp(rng.normal(0, 0.03))
    centre = box.centre + pen.scatter(rng, 0.01 * box.side)
    frame = Frame(centre, fitted.width * stretch / zoom, fitted.height / stretch / zoom, side)

    def seen(points: Points) -> Points:
        return np.asarray(frame.to_view(points * tilt))

    paths = [seen(stroke) for stroke in strokes]
    while rng.random() < 0.2:  # Stray marks, notes and the lines of a form.
        place = complex(*rng.uniform(0, side, 2))
        edge = (np.array([-1, 1]) + 1j * rng.uniform(0.42, 0.5)) * pen.turn(
            90 * rng.integers(4) + rng.normal(0, 2)
        )
        paths += [
            [place + rng.uniform(1, 9) * clutter.scrawl(rng)],
            [place + 10 * stroke for stroke in writer.write(rng, str(rng.integers(100)))],
            [pen.line(rng, place, place + pen.scatter(rng, 18))],
            [(edge + 0.5 + 0.5j) * side],
        ][rng.integers(4)]
    ink = render.as_separated_ink(
        rng, paths, side, pen.pick(rng, {rng.uniform(0.5, 2): 7, rng.uniform(2, 4): 3})
    )
    if rng.random() < (0.08 if scene else 0.35):
        text = render.printed_text(rng, side, -20, side * (0.12 if scene else 1))
        ink = np.maximum(ink * (bool(scene) or rng.random() < 0.4), np.rot90(text, int(rng.integers(4))))

    example = Example(PENTAGONS, full_strength(ink), whole={"is_copy": int(bool(scene))})
    outlines = [seen(figure.outline) for _, figure in scene]
    regions = [shapely.make_valid(shapely.Polygon(xy(outline))) for outline in outlines]
    for (shape, figure), outline, region in zip(scene, outlines, regions, strict=True):
        middle = _centre(region)
        rays = np.interp(
            np.arange(RAYS) * 360 / RAYS, bearing(outline - middle), abs(outline - middle), period=360
        )
        example.add_point("figure", middle, 5.0, sides=SIDES.index(min(shape.sides, SIDES[-1])), outline=rays)
        for corner in seen(figure.corners):
            example.add_point("corner", corner, 3.6, to_centre=middle - corner)
    for first, second in combinations(range(len(scene)), 2):
        shared = regions[first].intersection(regions[second])
        if shared.area > 14:
            count = _overlap_sides(scene[first][0], scene[second][0])
            traits: dict[str, Answer] = {"overlap_sides": SIDES.index(count)} if count and count > 2 else {}
            example.add_point("overlap", _centre(shared), 4.5, **traits)
    return example
