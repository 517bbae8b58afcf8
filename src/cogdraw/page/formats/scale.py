"""Whether the resolution that a file claims is that of the paper.

Any program can write 300 dpi into a photo, so the claim is believed only if the picture bears it out.
"""

import math

import cv2
import numpy as np
from PIL import ExifTags, Image

from cogdraw.core.geometry import Pixels

MM_PER_INCH = 25.4
#: Scanners and faxes work at set resolutions. 72, 96 and 144 are what software writes when it does not know.
_SCANNER_DPI = (100, 150, 200, 204, 240, 250, 300, 400, 600, 1200)
_FAX_LINES_PER_INCH = (98, 196)
_SENSOR_SHAPES = (4 / 3, 3 / 2, 16 / 9)
#: The A series and Letter.
_SHEET_SHAPES = (2**0.5, 11 / 8.5)
_CAMERA_SETTINGS = (ExifTags.Base.FocalLength, ExifTags.Base.ExposureTime, ExifTags.Base.FNumber)
#: A3 to A5; B5 of ISO and of Japan, and Japan's B4; Letter, half Letter, Legal, Folio and Tabloid; and a flatbed's glass.
_PAPERS_MM = (
    *((297, 420), (210, 297), (148, 210)),
    *((176, 250), (182, 257), (257, 364)),
    *((216, 279), (140, 216), (216, 356), (216, 330), (279, 432)),
    (216, 297),
)
#: The glass of an A3 scanner.
_LARGEST_SCAN_MM = (320, 450)
#: How far the paper's grey may vary over a scan, in levels. A desk or a room's light varies it more.
_EVEN_SHEET, _EVEN_CROP = 40, 12
#: A scanner makes paper nearly white, and a camera makes it grey.
_SCANNED_WHITE = 230


def shows_camera(image: Image.Image) -> bool:
    """Scanners write their make and model too, but no settings of a lens."""
    settings = image.getexif().get_ifd(ExifTags.IFD.Exif)
    return any(setting in settings for setting in _CAMERA_SETTINGS)


def focal_length_px(image: Image.Image, grey: Pixels) -> float | None:
    """In the pixels of `grey`. Phones state it as for a frame of 35 mm film, whose diagonal is 43.3 mm."""
    stated_mm = image.getexif().get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.FocalLengthIn35mmFilm, 0)
    whole = _is_near(max(grey.shape) / min(grey.shape), _SENSOR_SHAPES, 0.005)
    return stated_mm / 43.3 * math.hypot(*grey.shape) if whole and stated_mm in range(10, 300) else None


def _is_near(value: float, settings: tuple[float, ...], share: float) -> bool:
    return any(abs(value / setting - 1) < share for setting in settings)


def is_paper_size(size_mm: tuple[float, float]) -> bool:
    short, long = sorted(size_mm)
    return any(
        abs(short / width - 1) < 0.02 and abs(long / height - 1) < 0.02 for width, height in _PAPERS_MM
    )


def has_sensor_shape(size_px: tuple[float, float]) -> bool:
    return min(size_px) >= 900 and _is_near(max(size_px) / min(size_px), _SENSOR_SHAPES, 0.0015)


def _ground_levels(grey: Pixels) -> tuple[float, float]:
    """The darkest and the lightest that the ground is, leaving out ink and a scanner's black margin."""
    sample = cv2.resize(grey, (96, 96), interpolation=cv2.INTER_NEAREST)
    darkest, lightest = np.percentile(cv2.medianBlur(sample, 9), (10, 90))
    return float(darkest), float(lightest)


def is_scan(size_px: tuple[float, float], dpi: tuple[float, float], grey: Pixels) -> bool:
    """Whether a picture of this size, which `grey` shows, was made by a scanner at the `dpi` that it claims."""
    if not (
        _is_near(max(dpi), _SCANNER_DPI, 0.01)
        and _is_near(min(dpi), _SCANNER_DPI + _FAX_LINES_PER_INCH, 0.01)
    ):
        return False
    # Stripped of its metadata, a photo still has a sensor's shape.
    if has_sensor_shape(size_px):
        return False
    size_mm = MM_PER_INCH * size_px[0] / dpi[0], MM_PER_INCH * size_px[1] / dpi[1]
    darkest, lightest = _ground_levels(grey)
    if is_paper_size(size_mm):
        return lightest - darkest < _EVEN_SHEET
    # With a sheet's shape and another size, it is a page that was resized and kept its old dpi.
    if _is_near(max(size_mm) / min(size_mm), _SHEET_SHAPES, 0.003):
        return False
    # Any other size is a crop of a scan or of a photo, and only the light tells which.
    fits = min(size_mm) <= _LARGEST_SCAN_MM[0] and max(size_mm) <= _LARGEST_SCAN_MM[1]
    return fits and lightest - darkest < _EVEN_CROP and lightest >= _SCANNED_WHITE
