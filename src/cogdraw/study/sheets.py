"""What a study keeps of a page, so that it can be reviewed, scored again and trained on without the file."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from cogdraw.core.page import Page
from cogdraw.core.result import Kept, Result
from cogdraw.core.scorer import Layout, Reader
from cogdraw.inputs.load import Sheet
from cogdraw.pen.formats.load import parse_recording
from cogdraw.study.database import open_study

#: A page with this share of its pixels at one level is a clean scan, which PNG keeps whole and small.
_CLEAN = 0.6


def _kept(sheet: Sheet, result: Result) -> Kept:
    plain = None if result.picture is None else result.picture.without_marks().jpeg
    if not isinstance(sheet, Page):
        return Kept(sheet.kind, sheet.content, None, None, plain)
    sample = sheet.grey[::8, ::8]
    clean = np.bincount(sample.ravel()).max() > _CLEAN * sample.size
    _, data = (
        cv2.imencode(".png", sheet.grey)
        if clean
        else cv2.imencode(".jpg", sheet.grey, (cv2.IMWRITE_JPEG_QUALITY, 92))
    )
    return Kept(
        "image/png" if clean else "image/jpeg", data.tobytes(), sheet.file_px_per_px, sheet.mm_per_px, plain
    )


@dataclass(frozen=True)
class Keeping:
    """A reader whose results carry what the study keeps, encoded in the worker."""

    reader: Reader

    @property
    def result_type(self) -> type[Result]:
        return self.reader.result_type

    @property
    def model(self) -> str:
        return self.reader.model

    @property
    def layout(self) -> Layout:
        return self.reader.layout

    def __call__(self, sheet: Sheet) -> Result:
        result = self.reader(sheet)
        return replace(result, kept=_kept(sheet, result))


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
