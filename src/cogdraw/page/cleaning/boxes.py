"""The lines of printed boxes and tables, which would be read as part of a drawing that touches them.

A hand does not draw lines dead straight and square to each other, with nothing else at their corners. A neat
cube has such lines, but a slanting edge leaves every corner.
"""

from itertools import compress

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
#: As a share of its length: a line that wavers less is beyond the neatest hand.
_RULED = 0.0006
#: A longer line may bow with the paper.
_LONG_PX = 450
_SQUARE_DEG = 1.5
_JOINT_PX = 12
#: A rounded corner takes up to this share of a side.
_ROUNDED = 0.2
#: As shares of the picture: a side that is too long for a cube's, and a line that needs no box to be print.
_LONG_SIDE, _RULE, _RULE_IN_CROP = 0.3, 0.45, 0.8
_PAGE_PX = 1000
#: Places around a joint, in each of the four angles between its lines: (angle, distance, direction).
_AROUND = np.arange(8, 24, 3)[:, None] * np.exp(
    1j * np.radians(np.arange(0, 360, 90)[:, None, None] + np.arange(27, 64, 6))
)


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


def _along(line: Line, place: complex, within_px: float) -> bool:
    """`place` is in the line's own axes."""
    if not line.first < place.real < line.last:
        return False
    return bool(abs(line.ys[round((len(line.xs) - 1) * place.real / line.xs[-1])] - place.imag) < within_px)


def _straight(ink: Pixels, guesses: Points, standing: bool, shortest_px: float) -> list[Line]:
    long = np.diff(guesses.real).ravel() > _LONG_PX
    lines: list[Line] = []
    for chosen, degree in ((guesses[long], 2), (guesses[~long], 1)):
        for line in followed(ink, chosen, standing, 5, degree, 0.015) if len(chosen) else ():
            slack_px = _STRAIGHT_PX * max(1, line.length_px / _LONG_PX)
            if line.length_px < shortest_px or line.waver_px > slack_px:
                continue
            # One that runs from edge to edge is the paper's ruling, a fold or a streak.
            if line.length_px > 0.98 * line.xs[-1]:
                continue
            middle = round((len(line.xs) - 1) * (line.first + line.last) / 2 / line.xs[-1])
            if not any(_along(other, line.xs[middle] + 1j * line.ys[middle], 2) for other in lines):
                lines.append(line)
    return lines


def _inked(ink: Pixels, at: Points) -> Pixels:
    places = xy(at.ravel()).reshape(-1, at.shape[-1], 2)
    return np.asarray(cv2.remap(ink, places, None, cv2.INTER_NEAREST) > _LEVEL).reshape(at.shape)


def _clear(ink: Pixels, joints: Points) -> Pixels:
    """Whether no stroke leaves each of these places at a slant."""
    if not len(joints):
        return np.empty(0, bool)
    seen = _inked(ink, joints[:, None] + _AROUND.ravel()).reshape(-1, *_AROUND.shape)
    return np.asarray(seen.any(3).sum(2).max(1) < 3)


def _joints(lying: Points, standing: Points) -> tuple[Points, Pixels, Pixels, Pixels, Pixels]:
    """For each pair: where they cross, whether squarely, whether each ends there, and whether both stop short."""
    one, other = lying[:, 1, None] - lying[:, 0, None], standing[:, 1] - standing[:, 0]
    between, cross = standing[:, 0] - lying[:, 0, None], (one.conj() * other).imag
    along_one, along_other = (between.conj() * other).imag / cross, (between.conj() * one).imag / cross
    beyond_one = (np.abs(along_one - 0.5) - 0.5) * np.abs(one)
    beyond_other = (np.abs(along_other - 0.5) - 0.5) * np.abs(other)
    beyond = np.maximum(beyond_one, beyond_other)
    rounded = (np.abs(beyond_one - beyond_other) < 1.5 * _JOINT_PX) & (
        beyond < _ROUNDED * np.minimum(np.abs(one), np.abs(other))
    )
    meet = (np.abs(np.degrees(np.angle(other / one)) - 90) < _SQUARE_DEG) & ((beyond < _JOINT_PX) | rounded)
    ends_one, ends_other = (meet & (past > -2 * _JOINT_PX) for past in (beyond_one, beyond_other))
    return (
        lying[:, 0, None] + along_one * one,
        meet,
        ends_one,
        ends_other,
        rounded & (np.minimum(beyond_one, beyond_other) > 3),
    )


def _framing(ink: Pixels, lying: list[Line], standing: list[Line]) -> tuple[list[Line], list[Line]]:
    """Those that make boxes: the lines at a clear corner, and then each that is plainly joined to them."""
    if not lying or not standing:
        return [], []
    at, meet, ends_one, ends_other, rounded = _joints(
        *(np.array([n.ends for n in some]) for some in (lying, standing))
    )
    clear = np.zeros_like(meet)
    clear[ends_one | ends_other] = _clear(ink, at[ends_one | ends_other])
    long_px = max(_LONG_SIDE * max(ink.shape), _shortest_rule_px(ink))
    long_one, long_other = (np.array([n.length_px for n in some]) > long_px for some in (lying, standing))
    ruled_one, ruled_other = (
        np.array([line.waver_px < _RULED * line.length_px for line in some]) for some in (lying, standing)
    )
    ruled = ruled_one[:, None] & ruled_other
    corner = (clear | (rounded & ruled)) & ends_one & ends_other
    # A neat cube that lacks a line has one clear corner.
    corner &= ruled | (long_one | (corner.sum(1) > 1))[:, None] | long_other | (corner.sum(0) > 1)
    corner |= clear & long_one[:, None] & long_other
    one, other = corner.any(1), corner.any(0)
    for _ in range(2):
        one |= (meet * (1 + (clear & ruled & ends_one) + long_one[:, None])) @ other >= 2
        other |= one @ (meet * (1 + (clear & ruled & ends_other) + long_other)) >= 2
    return list(compress(lying, one)), list(compress(standing, other))


def _missing_sides(ink: Pixels, lying: list[Line], standing: list[Line]) -> list[Line]:
    """A side along which the drawing runs is hard to find, but the other sides say where it must be."""
    if not lying:
        return []
    ends = [np.array([line.ends for line in some]) for some in (lying, standing)]
    at, _, ends_one, ends_other, _ = _joints(*ends)
    found: list[Line] = []
    loose = (ends_one.sum(1) < 2)[:, None] | (ends_other.sum(0) < 2)
    for one, other in np.argwhere(ends_one & ends_other & loose).tolist():
        far = [pair[np.abs(pair - at[one, other]).argmax()] for pair in (ends[0][one], ends[1][other])]
        for start, upright in zip(far, (True, False), strict=True):
            side = np.array([start, sum(far) - at[one, other]])
            known = [line for line in (*lying, *standing, *found) if line.standing == upright]
            guess = np.sort(side.imag + 1j * side.real if upright else side)
            if any(_along(line, guess.mean(), 2 * _JOINT_PX) for line in known):
                continue
            shortest_px = 0.8 * abs(side[1] - side[0])
            for reach_px in (_JOINT_PX, 3):
                lines = followed(ink, guess[None], upright, reach_px, 1, 0.015)
                guess = guess.real + 1j * np.interp(guess.real, lines[0].xs, lines[0].ys) if lines else guess
            found += [n for n in lines if n.length_px > shortest_px and n.waver_px < 1.5 * _STRAIGHT_PX]
    return found


def _shortest_rule_px(ink: Pixels) -> float:
    return max(_CROP_PX / 2, (_RULE if max(ink.shape) >= _PAGE_PX else _RULE_IN_CROP) * min(ink.shape))


def _rules(ink: Pixels, lines: list[Line]) -> list[Line]:
    """The lines that are too long and straight for a hand, and do not end on a drawing."""
    long = [line for line in lines if line.length_px > _shortest_rule_px(ink)]
    return [line for line in long if _clear(ink, line.ends).any()]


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


def _reaches(guesses: Points, crosswise: Points) -> Pixels:
    """Whether each guess comes near each of those that lie the other way, which are given transposed."""
    slack = 4 * _JOINT_PX + _ROUNDED * np.diff(guesses.real)
    at = crosswise.imag.mean(1)
    return np.asarray((guesses.real[:, :1] - slack < at) & (at < guesses.real[:, 1:] + slack))


def without_boxes(ink: Pixels) -> tuple[Pixels, Points, Points]:
    """With the stretches under which a stroke may have lain, and the two ends of each line taken out."""
    untouched = ink, NO_LINES, NO_LINES
    side = max(ink.shape)
    shortest_px = max(_SHORTEST_PX, (_SHORTEST_IN_CROP if side < _CROP_PX else _SHORTEST) * side)
    if min(ink.shape) < shortest_px:
        return untouched
    down = _guesses(cv2.transpose(ink[::_STEP_PX]), shortest_px)
    columns = cv2.resize(ink, None, fx=1 / _STEP_PX, fy=1, interpolation=cv2.INTER_NEAREST)
    across = _guesses(columns, shortest_px)
    # Following a line is dear, and the guesses already show which could be square to another, or long enough alone.
    square = np.abs(np.angle(np.diff(across)) + np.angle(np.diff(down)).T) < np.radians(2 * _SQUARE_DEG)
    square &= _reaches(across, down) & _reaches(down, across).T
    lying, standing = (
        _straight(
            ink, some[paired | (np.diff(some.real)[:, 0] > 0.8 * _shortest_rule_px(ink))], way, shortest_px
        )
        for some, paired, way in ((across, square.any(1), False), (down, square.any(0), True))
    )
    sides = _framing(ink, lying, standing)
    lines = [*sides[0], *sides[1], *_missing_sides(ink, *sides)]
    lines += _rules(ink, [line for line in lying + standing if line not in lines])
    if not lines:
        return untouched
    return *_erased(ink, lines), np.array([line.ends for line in lines])
