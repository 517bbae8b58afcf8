"""The lines of printed boxes and tables, which would be read as part of a drawing that touches them.

A hand does not draw three lines dead straight and square to each other. A printed cube has them, and is
known by the slanting edges that leave its corners.
"""

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels, Points, xy
from cogdraw.page.cleaning.lines import NO_LINES, Line, erase, followed

_LEVEL = 50
#: The shortest side of a box that could hold a drawing: in pixels, and as a share of the page.
_SHORTEST_PX, _SHORTEST = 90, 0.085
#: A picture this small holds one drawing, and a box around that spans most of it.
_CROP_PX, _SHORTEST_IN_CROP = 400, 0.5
_STEP_PX, _STEPS_IN_CELL = 4, 4
_MOST_LINES = 120
_STRAIGHT_PX = 0.3
#: A longer line may bow with the paper.
_LONG_PX = 450
_SQUARE_DEG = 1.5
_JOINT_PX = 12
#: As many lines from edge to edge are the paper's ruling.
_RULES = 5
_SLANTS = np.exp(1j * np.radians(np.add.outer(np.arange(0, 360, 90), np.arange(18, 73, 3)))).ravel()


def _through_most(points: Pixels) -> tuple[complex, float]:
    """A point and the slope of the line along an outline, though a stroke that grazes it is in the outline too."""
    dx, dy, x, y = cv2.fitLine(points.astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).ravel().tolist()
    if np.abs((points - (x, y)) @ (dy, -dx)).max() > 5:
        some = points[:: 1 + len(points) // 24] @ np.array([1, 1j])
        starts, steps = some[:, None, None], (some - some[:, None])[..., None]
        near = np.abs(((some - starts) * steps.conj()).imag) < 0.8 * np.abs(steps)
        best = some[near.reshape(-1, len(some))[(near.sum(2) + 1e-4 * np.abs(steps[..., 0])).argmax()]]
        dx, dy, x, y = cv2.fitLine(xy(best), cv2.DIST_L2, 0, 0.01, 0.01).ravel().tolist()
    return complex(x, y), dy / dx if dx else np.inf


def _guesses(sample: Pixels, shortest_px: float) -> Points:
    """Long, nearly level stretches of ink, given every few columns of the picture."""
    marked = cv2.threshold(sample, _LEVEL, 255, cv2.THRESH_BINARY)[1]
    # Letters have gaps between them, which a line has not.
    unbroken = cv2.erode(
        cv2.dilate(marked, np.ones((2, 1), np.uint8)), np.ones((1, _STEPS_IN_CELL + 1), np.uint8)
    )
    cells = cv2.dilate(np.ascontiguousarray(unbroken[:, ::_STEPS_IN_CELL]), np.ones((2, 1), np.uint8))
    cell_px, guesses = _STEP_PX * _STEPS_IN_CELL, []
    for edge in cv2.findContours(cells, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]:
        if len(edge) * cell_px < shortest_px:
            continue
        left, _, across, _ = cv2.boundingRect(edge)
        if across * cell_px < 0.7 * shortest_px or cv2.contourArea(edge) > 12 * across:
            continue
        middle, slope = _through_most(edge.reshape(-1, 2) * (cell_px, 1))
        if abs(slope) < 0.2:
            xs = (left * cell_px, (left + across - 1) * cell_px)
            guesses.append([complex(x, middle.imag - 1 + (x - middle.real) * slope) for x in xs])
    return np.array(sorted(guesses, key=lambda ends: (ends[0] - ends[1]).real)[:_MOST_LINES]).reshape(-1, 2)


def _straight(ink: Pixels, guesses: Points, standing: bool, shortest_px: float) -> list[Line]:
    long = np.diff(guesses.real).ravel() > _LONG_PX
    lines: list[Line] = []
    for chosen, degree in ((guesses[long], 2), (guesses[~long], 1)):
        for line in followed(ink, chosen, standing, 5, degree, 0.015) if len(chosen) else ():
            slack_px = _STRAIGHT_PX * max(1, line.length_px / _LONG_PX)
            if line.length_px < shortest_px or line.waver_px > slack_px:
                continue
            middle = int(np.searchsorted(line.xs, (line.first + line.last) / 2))
            if not any(
                o.first < line.xs[middle] < o.last and abs(o.ys[middle] - line.ys[middle]) < 2 for o in lines
            ):
                lines.append(line)
    return lines


def _inked(ink: Pixels, at: Points) -> Pixels:
    places = xy(at.ravel()).reshape(-1, at.shape[-1], 2)
    return np.asarray(cv2.remap(ink, places, None, cv2.INTER_NEAREST) > _LEVEL).reshape(at.shape)


def _framing(ink: Pixels, lying: Points, standing: Points) -> Pixels:
    """Which of the lines, given by their ends, meet others squarely as the sides of a box do."""
    one, other = lying[:, 1, None] - lying[:, 0, None], standing[:, 1] - standing[:, 0]
    between, cross = standing[:, 0] - lying[:, 0, None], (one.conj() * other).imag
    along_one, along_other = (between.conj() * other).imag / cross, (between.conj() * one).imag / cross
    beyond_one = (np.abs(along_one - 0.5) - 0.5) * np.abs(one)
    beyond_other = (np.abs(along_other - 0.5) - 0.5) * np.abs(other)
    square = np.abs(np.degrees(np.angle(other / one)) - 90) < _SQUARE_DEG
    meet = square & (beyond_one < _JOINT_PX) & (beyond_other < _JOINT_PX)
    corner = meet & (beyond_one > -2 * _JOINT_PX) & (beyond_other > -2 * _JOINT_PX)
    corners = (lying[:, 0, None] + along_one * one)[corner]
    slanted = np.zeros_like(meet)
    if len(corners):
        rays = _inked(ink, corners[:, None] + (_SLANTS[:, None] * np.arange(5, 24, 3)).ravel())
        slanted[corner] = rays.reshape(len(corners), len(_SLANTS), -1).all(2).any(1)
    meet &= ~slanted.any(1)[:, None] & ~slanted.any(0)
    # The middle one of three, and then its neighbours.
    meet &= (meet.sum(1) >= 2)[:, None] | (meet.sum(0) >= 2)
    return np.concatenate((meet.any(1), meet.any(0)))


def _erased(ink: Pixels, lines: list[Line]) -> tuple[Pixels, Points]:
    """Most lines touch no drawing, and can simply be painted out."""
    shares = np.linspace(0, 1, 5)
    paths = [(16 * xy(line.points(line.first + line.length_px * shares))).astype(np.int32) for line in lines]

    def painted_out(chosen: list[int]) -> Pixels:
        left = ink.copy()
        for index in chosen:
            cv2.polylines(left, [paths[index]], False, 0, int(lines[index].width_px + 3), cv2.LINE_8, 4)
        return left

    bare = painted_out(list(range(len(lines))))
    touched = []
    for index, line in enumerate(lines):
        aside = (line.width_px / 2 + 3) * (1 if line.standing else 1j) * np.array([[-1], [1]])
        if _inked(bare, line.points(np.arange(line.first, line.last, 3.0)) + aside).any():
            touched.append(index)
    if not touched:
        return bare, NO_LINES
    left = painted_out([index for index in range(len(lines)) if index not in touched])
    return left, np.concatenate([erase(left, lines[index]) for index in touched])


def without_boxes(ink: Pixels) -> tuple[Pixels, Points, Points]:
    """With the stretches under which a stroke may have lain, and the two ends of each line taken out."""
    untouched = ink, NO_LINES, NO_LINES
    side = max(ink.shape)
    shortest_px = max(_SHORTEST_PX, (_SHORTEST_IN_CROP if side < _CROP_PX else _SHORTEST) * side)
    if min(ink.shape) < shortest_px:
        return untouched
    down = _guesses(cv2.transpose(ink[::_STEP_PX]), shortest_px)
    if not len(down):
        return untouched
    columns = cv2.resize(ink, None, fx=1 / _STEP_PX, fy=1, interpolation=cv2.INTER_NEAREST)
    across = _guesses(columns, shortest_px)
    # Following a line is dear, and the guesses already show whether any two could be square.
    askew = np.angle(np.diff(across)) + np.angle(np.diff(down)).T
    if (np.abs(askew) < np.radians(2 * _SQUARE_DEG)).sum() < 2:
        return untouched
    standing = _straight(ink, down, True, shortest_px)
    lying = _straight(ink, across, False, shortest_px) if standing else []
    if not lying or sum(line.length_px > 0.98 * line.xs[-1] for line in lying) >= _RULES:
        return untouched
    lines = lying + standing
    ends = np.array([line.ends for line in lines])
    framing = _framing(ink, ends[: len(lying)], ends[len(lying) :])
    if not framing.any():
        return untouched
    return *_erased(ink, [line for line, chosen in zip(lines, framing, strict=True) if chosen]), ends[framing]
