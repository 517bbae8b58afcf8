"""Simulated views, with the right answers, for the two networks to learn from."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Floats, Pixels, Points, heading
from cogdraw.simulation import pen, render
from cogdraw.trail.order import COUNT, LABELS
from cogdraw.trail.reading.views import LABEL_SIDE_PX, LABEL_TILT_DEG, RADIUS_PX, with_discs
from cogdraw.trail.simulation.form import WORDS, random_form, stamp
from cogdraw.trail.simulation.sheet import random_sheet

#: Other things that a page may have in a ring. Those that only a font tells from a label are left out.
_OTHERS = ("", "", "7", "9", "0", "6", "H", "K", "N", "X", "Y", "M", "10", "12", "YES", "NO", "a", "n", "+")
_LETTERS = list("eeettaaoinshrdlucmpgTDCMVISUOPA/[]  ")


def _between(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _scanned(rng: Generator, printed: Pixels, drawn: Pixels, radius_px: float) -> Pixels:
    """Print and pen, white on black, as one picture with a scanner's or a camera's flaws."""
    shape = printed.shape
    levels = pen.pick(rng, {(1, 1): 4, (1, rng.uniform(0.3, 1)): 4, (rng.uniform(0.4, 1), 1): 2})
    line = drawn.astype(np.float32) * levels[1]
    if rng.random() < 0.35:  # The grain of pencil.
        line *= 1 - rng.uniform(0.2, 0.8) * render.blotches(rng, shape, int(len(line) / radius_px * 7))
    ink = np.maximum(printed.astype(np.float32) * levels[0], line)
    if rng.random() < 0.3:
        ink *= 1 - rng.uniform(0.2, 0.65) * render.blotches(rng, shape, 2 + int(len(ink) / radius_px / 3))
    if rng.random() < 0.6:
        ink = cv2.GaussianBlur(ink, (0, 0), radius_px * rng.uniform(0.01, 0.05))
    if rng.random() < 0.45:  # A coarse scan, or a fax.
        scale = min(1, rng.uniform(10, 26) / radius_px)
        coarse = cv2.resize(ink, None, fx=scale, fy=scale)
        if rng.random() < 0.6:
            coarse = (coarse > 255 * min(levels) * rng.uniform(0.15, 0.45)).astype(np.float32) * 255
        ink = cv2.resize(coarse, shape[::-1])
    if rng.random() < 0.25:
        ink += rng.uniform(5, 24) * render.blotches(rng, shape, int(len(ink) / radius_px * 6))
    if rng.random() < 0.15:
        specks = rng.integers(len(ink), size=(2, ink.size // 600))
        ink[specks[0], specks[1]] = rng.uniform(40, 255, specks.shape[1])
    return np.asarray(ink.clip(0, 255), np.uint8)


def _over_label(rng: Generator) -> list[Points]:
    """The strokes that a line leaves in a circle of radius 1."""
    stop, strokes = pen.scatter(rng, 0.33), []
    for _ in range(pen.pick(rng, {0: 1, 1: 2, 2: 7, 3: 1, 4: 0.5})):
        if rng.random() < 0.3:
            stop = pen.scatter(rng, 0.4)
        strokes.append(pen.line(rng, stop, stop + 2 * pen.turn(rng.uniform(0, 360)), 0.04, 6))
        if rng.random() < 0.25:
            strokes.append(stop + np.array([0, pen.scatter(rng, 0.22), pen.scatter(rng, 0.22)]))
    if rng.random() < 0.05:
        strokes.append(pen.loop(rng, stop, rng.uniform(0.15, 1)))
    return strokes


def label_example(rng: Generator, fonts: Sequence[Path]) -> tuple[Floats, int]:
    """One circle, and its index in the order: or `COUNT` if its label is turned, or is none of a trail's."""
    side, radius = 3 * LABEL_SIDE_PX, float(LABEL_SIDE_PX)
    middle, font = side * (0.5 + 0.5j), fonts[int(rng.integers(len(fonts)))]
    answer, turn_deg = int(rng.integers(COUNT)), rng.uniform(-1, 1) * LABEL_TILT_DEG * rng.uniform(0.3, 1.1)
    text, chance = LABELS[answer], rng.random()
    if chance < 0.14:
        answer, turn_deg = COUNT, turn_deg + 90 * rng.integers(1, 4)
    elif chance < 0.2:
        answer, text = COUNT, _OTHERS[rng.integers(len(_OTHERS))]
    printed: Pixels = np.zeros((side, side), np.uint8)
    at, height = middle + radius * pen.scatter(rng, 0.05), rng.uniform(0.55, 1.25)
    if text in ("1", "E") and rng.random() < 0.35:
        below, height = pen.pick(rng, {1j: 4, -1j: 1}), rng.uniform(0.5, 0.85)
        word = WORDS[rng.integers(len(WORDS))][text == "E"]
        stamp(
            printed, font, word, at + below * radius * rng.uniform(0.4, 0.6), radius * rng.uniform(0.22, 0.36)
        )
        at -= below * radius * rng.uniform(0.1, 0.35)
    if text:
        stamp(printed, font, text, at, radius * height)
    render.draw(
        printed, [middle + radius * heading(np.linspace(0, 360, 31))], radius * rng.uniform(0.03, 0.14)
    )
    strokes = [middle + radius * stroke for stroke in _over_label(rng)]
    drawn = render.draw(np.zeros_like(printed), strokes, radius * _between(rng, 0.06, 0.26))
    width, tall = 2 * radius * np.exp(rng.normal(0, 0.06, 2))
    frame = Frame(middle + radius * pen.scatter(rng, 0.04), width, tall, LABEL_SIDE_PX, turn_deg)
    return full_strength(frame.view(_scanned(rng, printed, drawn, radius))), answer


class LineExamples:
    """Whole trails: the network's two inputs, and then the middle of the person's line."""

    def __init__(self, rng: Generator, fonts: Sequence[Path]) -> None:
        self._rng, self._fonts = rng, fonts
        # Laying a form out takes longer than drawing it.
        self._forms = [random_form(rng, fonts) for _ in range(400)]

    def _clutter(self, printed: Pixels, radius_px: float) -> None:
        rng, side = self._rng, len(printed)
        for _ in range(rng.integers(4)):
            text, at = "".join(rng.choice(_LETTERS, rng.integers(2, 12))), complex(*rng.uniform(0, side, 2))
            stamp(
                printed,
                self._fonts[int(rng.integers(len(self._fonts)))],
                text,
                at,
                radius_px * rng.uniform(0.35, 0.9),
            )
        if rng.random() < 0.1:  # What is left of ruled paper.
            rules = [np.array([0, side]) + 1j * y for y in np.arange(0, side, radius_px * rng.uniform(1, 3))]
            np.maximum(
                printed, render.draw(np.zeros_like(printed), rules, 1, int(rng.uniform(20, 70))), out=printed
            )

    def __call__(self) -> Floats:
        rng = self._rng
        form = self._forms[rng.integers(len(self._forms))]
        form = replace(form, font=self._fonts[int(rng.integers(len(self._fonts)))])
        sheet = random_sheet(rng, "untouched" if rng.random() < 0.08 else None, form=form)
        radius_px = rng.uniform(15, 24)
        side = int(radius_px / form.radius)
        strokes = [side * stroke for stroke in sheet.strokes]
        if strokes and rng.random() < 0.4:  # The line often runs through the words.
            word = side * form.centres[rng.choice([0, -1])] + radius_px * form.word_offset
            across = radius_px * rng.uniform(2, 5) * pen.turn(rng.uniform(0, 360))
            strokes.append(pen.line(rng, word - across, word + across) + pen.scatter(rng, 0.4 * radius_px))
        if strokes and rng.random() < 0.3:
            start = side * form.centres[rng.integers(COUNT)]
            strokes.append(start + pen.rounded(np.cumsum([pen.scatter(rng, radius_px) for _ in range(6)]), 1))
        printed = cv2.bitwise_not(sheet.printed(side))
        self._clutter(printed, radius_px)
        fine = np.zeros((2 * side, 2 * side), np.uint8)
        pen_px = 2 * radius_px * _between(rng, 0.06, 0.28)
        for stroke in strokes:
            render.draw(fine, [2 * stroke], pen_px * rng.uniform(0.7, 1.15), int(rng.uniform(200, 255)))
        ink = _scanned(rng, printed, cv2.resize(fine, (side, side), interpolation=cv2.INTER_AREA), radius_px)
        width, tall = side * np.exp(rng.normal(0, 0.03, 2))
        frame = Frame(side * (0.5 + 0.5j), width, tall, int(RADIUS_PX / form.radius), rng.uniform(-45, 45))
        middle = np.zeros((2 * frame.side_px, 2 * frame.side_px), np.uint8)
        render.draw(middle, [2 * frame.to_view(stroke) for stroke in strokes], 4)
        wanted = cv2.resize(middle, (frame.side_px,) * 2, interpolation=cv2.INTER_AREA) / np.float32(255)
        centres = frame.to_view(side * form.centres) + [pen.scatter(rng, 0.4) for _ in range(COUNT)]
        return np.concatenate((with_discs(full_strength(frame.view(ink)), centres), wanted[None]))
