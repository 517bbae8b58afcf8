"""What a study keeps of a page, so that it can be reviewed, scored again and trained on without the file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from cogdraw.core.page import Page
from cogdraw.core.result import EncodedSheet, Result
from cogdraw.core.scorer import Layout, Say, Scoring
from cogdraw.core.sheet import Sheet
from cogdraw.core.test import Test
from cogdraw.pen.formats.load import parse_recording
from cogdraw.study.database import open_study

#: A page with this share of its pixels at one level is a clean scan, which PNG keeps whole and small.
_CLEAN = 0.6


def _encoded(sheet: Sheet, result: Result) -> EncodedSheet:
    plain = None if result.picture is None else result.picture.without_marks().jpeg
    if not isinstance(sheet, Page):
        return EncodedSheet(sheet.kind, sheet.content, None, None, plain)
    sample = sheet.grey[::8, ::8]
    clean = np.bincount(sample.ravel()).max() > _CLEAN * sample.size
    _, data = (
        cv2.imencode(".png", sheet.grey)
        if clean
        else cv2.imencode(".jpg", sheet.grey, (cv2.IMWRITE_JPEG_QUALITY, 92))
    )
    return EncodedSheet(
        "image/png" if clean else "image/jpeg", data.tobytes(), sheet.file_px_per_px, sheet.mm_per_px, plain
    )


@dataclass(frozen=True)
class Encoding:
    """A scorer whose results carry what the study keeps, encoded in the worker."""

    scorer: Scoring

    @property
    def test(self) -> Test:
        return self.scorer.test

    @property
    def layout(self) -> Layout:
        return self.scorer.layout

    def results(self, sheet: Sheet) -> tuple[Result, ...]:
        return tuple(
            replace(result, encoded=_encoded(sheet, result)) for result in self.scorer.results(sheet)
        )

    def failed(self, cause: str) -> Result:
        return self.scorer.failed(cause)

    def watched(self, results: Iterable[Result], say: Say) -> Iterator[Result]:
        return self.scorer.watched(results, say)


@dataclass(frozen=True)
class StoredSheet:
    """Reads a drawing back, in any process."""

    study: Path
    drawing: int
    #: Of the file that it came from, and its page there.
    fingerprint: str

    def __call__(self) -> Sheet:
        with open_study(self.study) as study:
            row = study.execute("SELECT * FROM sheet WHERE drawing = ?", [self.drawing]).fetchone()
        if not row["kind"].startswith("image/"):
            return parse_recording(row["data"], row["kind"])
        grey = cv2.imdecode(np.frombuffer(row["data"], np.uint8), cv2.IMREAD_GRAYSCALE)
        return Page(np.asarray(grey), row["file_px_per_px"], row["mm_per_px"])
