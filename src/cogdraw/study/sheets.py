"""What a study keeps of a page, so that it can be reviewed, scored again and trained on without the file."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import Pixels
from cogdraw.core.page import Page
from cogdraw.core.result import EncodedSheet, Result
from cogdraw.core.scorer import Layout, Say, Scoring
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.pen.formats.load import parse_recording
from cogdraw.study.database import as_it_is
from cogdraw.study.sql import Study, value

_LEAST_BOX_PX = 24
_FULL_CHROMA = (cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444)


def _jpeg(pixels: Pixels, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels, (cv2.IMWRITE_JPEG_QUALITY, quality, *_FULL_CHROMA))[1].tobytes()


def _encoded_page(page: Page, results: tuple[Result, ...]) -> EncodedSheet:
    """Its grey is kept exactly, so that it scores the same again. Only a page without the test is kept smaller."""
    kind, data = "image/png", cv2.imencode(".png", page.grey)[1].tobytes()
    if all(result.status == "absent" for result in results) and len(smaller := _jpeg(page.grey, 85)) < len(
        data
    ):
        kind, data = "image/jpeg", smaller
    colour = None if page.colour is None else _jpeg(cv2.cvtColor(page.colour, cv2.COLOR_RGB2BGR), 92)
    # Blank pages and printed covers are the same for everyone, so only a drawing's pixels identify a page.
    drawn = any(result.measured for result in results)
    pixels = hashlib.sha256(page.grey.tobytes()).hexdigest() if drawn else None
    return EncodedSheet(kind, data, page.file_px_per_px, page.mm_per_px, page.photo, colour, pixels)


def with_plain_picture(result: Result, sheet: EncodedSheet) -> Result:
    plain = None if result.picture is None else result.picture.without_marks().jpeg
    return replace(result, encoded=replace(sheet, plain=plain))


@dataclass(frozen=True)
class Encoding:
    """A scorer whose results carry what the study keeps, encoded in the worker."""

    scorer: Scoring

    @property
    def test(self) -> Test:
        return self.scorer.test

    @property
    def model(self) -> str:
        return self.scorer.model

    @property
    def layout(self) -> Layout:
        return self.scorer.layout

    def results(self, sheet: Sheet) -> tuple[Result, ...]:
        return encoded(sheet, self.scorer.results(sheet))

    def failed(self, cause: str) -> Result:
        return self.scorer.failed(cause)

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        return self.scorer.watched(results, say)

    def gathered(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        return self.scorer.gathered(results, say)


def encoded(sheet: Sheet, results: tuple[Result, ...]) -> tuple[Result, ...]:
    kept = (
        _encoded_page(sheet, results) if isinstance(sheet, Page) else EncodedSheet(sheet.kind, sheet.content)
    )
    return tuple(with_plain_picture(result, kept) for result in results)


def store(study: Study, page: int, sheet: EncodedSheet) -> None:
    study.execute(
        "INSERT OR REPLACE INTO sheet VALUES (?, ?, ?, ?, ?, ?, ?)",
        [page, sheet.kind, sheet.file_px_per_px, sheet.mm_per_px, sheet.photo, sheet.data, sheet.colour],
    )


def kind_of(study: Study, page: int) -> str | None:
    """None for a page that could not be read."""
    kind: str | None = value(study, "SELECT kind FROM sheet WHERE page = ?", [page])
    return kind


def stored(study: Study, page: int) -> EncodedSheet:
    """It reads a study of version 0.1.0 too, whose sheets have the same numbers and fewer columns."""
    row = study.execute("SELECT * FROM sheet WHERE rowid = ?", [page]).fetchone()
    if row is None:
        raise UsageError(f"the study has no picture or recording of page {page}")
    return EncodedSheet(**dict(zip(row.keys()[1:], row[1:], strict=True)))


def is_picture(sheet: EncodedSheet) -> bool:
    return sheet.kind.startswith("image/")


def grey_of(sheet: EncodedSheet) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(sheet.data, np.uint8), cv2.IMREAD_GRAYSCALE))


def decoded(sheet: EncodedSheet) -> Sheet:
    if not is_picture(sheet):
        return parse_recording(sheet.data, sheet.kind)
    colour = None
    if sheet.colour is not None:
        colour = np.asarray(cv2.imdecode(np.frombuffer(sheet.colour, np.uint8), cv2.IMREAD_COLOR_RGB))
    return Page(grey_of(sheet), sheet.file_px_per_px, sheet.mm_per_px, colour, bool(sheet.photo))


def to_show(sheet: EncodedSheet) -> tuple[bytes, str]:
    """With its media type, and in colour if it has any. cogdraw encoded it, so it has no metadata."""
    return (sheet.data, sheet.kind) if sheet.colour is None else (sheet.colour, "image/jpeg")


@dataclass(frozen=True)
class StoredSheet:
    """Reads a page back, in any process."""

    study: Path
    page: int
    #: Of the file that it came from, and its page there.
    fingerprint: str
    #: The part of it in which a person said that the drawing is.
    box: tuple[float, ...] | None = None

    def __call__(self) -> Sheet:
        with as_it_is(self.study) as study:
            return within(decoded(stored(study, self.page)), self.box)


def within(sheet: Sheet, box: tuple[float, ...] | None) -> Sheet:
    """The part of a page within a box: left, top, right and bottom, as shares of the page."""
    if box is None or not isinstance(sheet, Page):
        return sheet
    height, width = sheet.grey.shape
    left, top, right, bottom = np.rint(np.multiply(box, (width, height) * 2)).astype(int)
    if min(right - left, bottom - top) < _LEAST_BOX_PX:
        raise UsageError("that box is too small to hold a drawing. Drag across the whole of it")
    part = np.s_[top:bottom, left:right]
    return replace(
        sheet,
        grey=sheet.grey[part].copy(),
        colour=None if sheet.colour is None else sheet.colour[part].copy(),
    )
