"""The order in which a page is cleaned. Each step first looks, cheaply, whether it has anything to do."""

from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Floats, Points, sixteenths
from cogdraw.core.page import Page
from cogdraw.page.cleaning.boxes import without_boxes
from cogdraw.page.cleaning.cleaned import Cleaned, Rival
from cogdraw.page.cleaning.dither import is_dithered, undithered
from cogdraw.page.cleaning.folds import without_folds
from cogdraw.page.cleaning.glare import glare_patches
from cogdraw.page.cleaning.inks import SecondInk, second_inks
from cogdraw.page.cleaning.show_through import show_through
from cogdraw.page.ink.ruling import without_ruling
from cogdraw.page.ink.separate import MARK_LEVEL, Ink, dark_on_light, darkness_of, strengthened
from cogdraw.page.photo.view import from_above, view_of

_TILTED = Doubt(
    "tilted", "the photo may be tilted. Take another from straight above, with the whole sheet in view"
)
_SECOND_INK = Doubt("second-ink", "marks in another ink were left out, and may be part of the drawing")
_TWO_INKS = Doubt("second-ink", "the drawing is in two inks, and one may be the examiner's")
_HIGHLIGHTER = Doubt("highlighter", "marks of a highlighter were left out", size=0.03)
_FAINT = Doubt("faint", "faint marks may be part of the drawing, or may show through from another page")
_COVERED = Doubt("covered", "a printed line or a streak may cover part of the drawing")
#: How likely a rival is, as a share of what it would otherwise be, if it makes the drawing worse.
_IF_LOWER = 0.1


def _put_back(page: Page, ink: Ink, doubt: Doubt, marks: Points, stands_alone: bool) -> Rival:
    return Rival(doubt, _IF_LOWER * doubt.size, partial(Cleaned, page, ink), marks, stands_alone)


def _without(page: Page, ink: Ink, other: SecondInk) -> Cleaned:
    return Cleaned(page, replace(ink, strength=other.lifted(ink.strength)))


def _with_strokes(page: Page, ink: Ink, strokes: Points) -> Cleaned:
    paths = list(sixteenths(strokes.ravel() + 0.5 + 0.5j).reshape(-1, 2, 2))
    strength = cv2.polylines(ink.strength.copy(), paths, False, 220, 2, cv2.LINE_AA, 4)
    return Cleaned(page, replace(ink, strength=strength))


def _flat(page: Page, outline: Points | None = None) -> Cleaned:
    strength, gain = strengthened(darkness_of(page.grey))
    strength, under_boxes, printed_lines = without_boxes(strength)
    strength, under_folds = without_folds(without_ruling(strength, MARK_LEVEL))
    ink, rivals = Ink(strength, page.grey, gain, printed_lines, outline), []
    for other in () if page.colour is None else second_inks(page.colour, ink.strength, gain):
        if other.use == "shared":
            rivals.append(Rival(_TWO_INKS, _TWO_INKS.size, partial(_without, page, ink, other), other.marks))
        else:
            doubt = _SECOND_INK if other.use == "marks" else _HIGHLIGHTER
            rivals.append(_put_back(page, ink, doubt, other.marks, True))
            ink = replace(ink, strength=other.lifted(ink.strength))
    if behind := show_through(ink.strength, gain):
        if not behind.certain:
            rivals.append(_put_back(page, ink, _FAINT, behind.marks, behind.dark))
        ink = replace(ink, strength=behind.front)
    if len(covered := np.concatenate((under_boxes, under_folds))):
        redrawn = partial(_with_strokes, page, ink, covered)
        rivals.append(Rival(_COVERED, 0, redrawn, covered.mean(1)))
    return Cleaned(page, ink, tuple(rivals), glare_patches(page.grey))


def _seen(page: Page, warp: Floats, kept: Points) -> Cleaned:
    above, placed, outline = from_above(page, warp, kept)
    return _flat(page) if above is page else replace(_flat(above, outline), warp=placed)


def clean(page: Page) -> Cleaned:
    if is_dithered(page.grey):
        page = replace(page, grey=undithered(page.grey), colour=None)
    if (grey := dark_on_light(page.grey)) is not page.grey:
        page = replace(page, grey=grey, colour=None)
    view = view_of(page)
    if view is None:
        return _flat(page)
    cleaned = _seen(page, view.warp, view.kept)
    tilts = (
        Rival(
            replace(_TILTED, size=probability), _IF_LOWER * probability, partial(_seen, page, warp, view.kept)
        )
        for warp, probability in view.rivals
    )
    return replace(cleaned, rivals=(*cleaned.rivals, *tilts))
