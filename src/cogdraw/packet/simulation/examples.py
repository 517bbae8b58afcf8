"""Training examples for the two networks that read a page."""

from functools import reduce

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from cogdraw.core.geometry import Box, Pixels
from cogdraw.core.page import Page
from cogdraw.packet.simulation.pages import SimulatedPage, any_page
from cogdraw.packet.simulation.sheet import Thing
from cogdraw.page.ink.separate import separate
from cogdraw.page.regions import views
from cogdraw.page.regions.vocabulary import DRAWINGS, KINDS, MAKERS
from cogdraw.simulation import pen
from cogdraw.simulation.digits import Digits

#: Arrays by name, with a row for each example. `page.regions.training` says what they are.
Arrays = dict[str, NDArray[np.generic]]
_CELLS = views.GLANCE_PX // views.GLANCE_CELL_PX


def _as_seen(page: SimulatedPage) -> list[tuple[Thing, Pixels]]:
    """Each thing with the mask of its ink. A drawing's box is fitted to that, and one out of view is left out."""
    seen = []
    for number, thing in enumerate(page.things[:254], 1):
        if thing.kind not in DRAWINGS:
            seen.append((thing, page.owners[:0]))
            continue
        mask = cv2.inRange(page.owners, np.array(number), np.array(number))
        left, top, width, height = cv2.boundingRect(mask)
        if min(width, height) > 4:
            seen.append(
                (
                    Thing(
                        thing.kind, Box(left, top, left + width, top + height), thing.maker, thing.crossed_out
                    ),
                    mask,
                )
            )
    return seen


def _glance(grey: Pixels, things: list[Thing]) -> Arrays:
    small, scale = views.glance(grey)
    view = np.full((views.GLANCE_PX,) * 2, views.EVEN, np.uint8)
    view[: small.shape[0], : small.shape[1]] = small
    kinds = np.full((_CELLS, _CELLS), KINDS.index("nothing"), np.uint8)
    centres, edges = np.zeros((_CELLS, _CELLS), np.float32), np.zeros((4, _CELLS, _CELLS), np.float32)
    x, y = np.meshgrid(np.arange(_CELLS) + 0.5, np.arange(_CELLS) + 0.5)
    for thing in sorted(things, key=lambda thing: -thing.box.area):
        box = thing.box.scaled(1 / scale / views.GLANCE_CELL_PX)
        top, bottom, left, right = (
            max(0, round(edge)) for edge in (box.top, box.bottom, box.left, box.right)
        )
        kinds[top:bottom, left:right] = KINDS.index(thing.kind)
        if thing.kind in DRAWINGS:
            across = (x - box.centre.real) / max(0.14 * box.width, 0.7)
            down = (y - box.centre.imag) / max(0.14 * box.height, 0.7)
            heat = np.minimum(1.5 * np.exp(-0.5 * (across**2 + down**2)), 1)
            nearer = heat > centres
            centres[nearer] = heat[nearer]
            edges[:, nearer] = np.stack((x - box.left, y - box.top, box.right - x, box.bottom - y))[:, nearer]
    return {
        "glance": view,
        "kinds": kinds,
        "centres": centres.astype(np.float16),
        "edges": edges.astype(np.float16),
    }


def _close(rng: Generator, ink: Pixels, thing: Thing, mask: Pixels) -> Arrays:
    box, slip = thing.box, pen.pick(rng, {0.01: 3, 0.04: 5, 0.08: 2})
    left, top, right, bottom = rng.normal(0, slip, 4) * np.array([box.width, box.height] * 2)
    frame = views.close_frame(Box(box.left + left, box.top + top, box.right + right, box.bottom + bottom))
    frame = frame.varied(rng.normal(0, 2))
    cells = (views.CLOSE_PX // views.CLOSE_CELL_PX,) * 2
    own = np.zeros(cells, np.uint8)
    if mask.size:
        own = (cv2.resize(frame.view(mask), cells, interpolation=cv2.INTER_AREA) > 8).astype(np.uint8)
    answers = np.array([KINDS.index(thing.kind), MAKERS.index(thing.maker), thing.crossed_out], np.uint8)
    return {"close": (255 * views.close_view(ink, frame)).astype(np.uint8), "own": own, "answers": answers}


def _no_one_drawing(
    rng: Generator, shape: tuple[int, ...], drawings: list[Box], answers: list[Box]
) -> Box | None:
    """A part of the page that holds no drawing, or several, or one among much else."""
    if len(drawings) > 1 and rng.random() < 0.4:
        box = reduce(Box.union, drawings[rng.integers(len(drawings) - 1) :][:2])
    elif len(answers) > 3 and rng.random() < 0.7:
        box = answers[rng.integers(len(answers))].grown(max(shape) * rng.uniform(0, 0.04))
    elif rng.random() < 0.3:
        box = Box(0, 0, shape[1], shape[0])
    else:
        x, y, half = rng.uniform(0, shape[1]), rng.uniform(0, shape[0]), max(shape) * rng.uniform(0.04, 0.25)
        box = Box(x - half, y - half * rng.uniform(0.5, 1), x + half, y + half)
    near = [other for other in drawings if other.shared_area(box) > 0.3 * max(other.area, 0.6 * box.area)]
    whole = [other for other in drawings if other.shared_area(box) > 0.95 * other.area]
    several = len(whole) > 1 and max(other.area for other in whole) < 0.5 * box.area
    return box if several or not (near or any(other.area > 0.1 * box.area for other in whole)) else None


def page_examples(rng: Generator, digits: Digits) -> tuple[Arrays, list[Arrays]]:
    """The glance at one page, and close looks at some of what is on it."""
    page = any_page(rng, digits)
    seen = _as_seen(page)
    ink, things = separate(Page(page.grey)).strength, [thing for thing, _ in seen]
    drawings = [(thing, mask) for thing, mask in seen if thing.kind in DRAWINGS]
    rest = [
        pair for pair in seen if pair[0].kind in ("picture", "writing", "sticker") and pair[0].box.side > 16
    ]
    rest += [pair for pair in seen if pair[0].kind == "answer" and pair[0].box.side > 36][::4]
    rest += [pair for pair in seen if pair[0].kind in ("table", "text") and rng.random() < 0.15]
    shown = drawings + [rest[index] for index in rng.permutation(len(rest))[:3]]
    answers = [thing.box for thing in things if thing.kind == "answer"]
    if box := _no_one_drawing(rng, ink.shape, [thing.box for thing, _ in drawings], answers):
        shown += [(Thing("nothing", box), ink[:0])] if len(things) > 1 else []
    return _glance(page.grey, things), [_close(rng, ink, thing, mask) for thing, mask in shown]
