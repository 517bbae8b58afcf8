"""PNG, JPEG, WebP, BMP, GIF, TIFF and HEIC, and pictures that are already in memory."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError
from PIL.TiffImagePlugin import TiffImageFile

from cogdraw.core.content import version_of
from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Pixels
from cogdraw.core.page import (
    MAX_PIXELS,
    WORKING_SIDE_PX,
    Page,
    check_size,
    damaged,
    is_scanner_dpi,
    too_large,
)
from cogdraw.page.formats import tiff

_SIDEWAYS = (5, 6, 7, 8)
_SENSOR_SHAPES = (4 / 3, 3 / 2, 16 / 9)


@cache
def _enable_heic() -> None:
    try:
        import pillow_heif
    except ImportError:
        raise InputError(
            "HEIC needs an extra: install cogdraw with pip install '.[heic]', or export the photo as JPEG"
        ) from None
    pillow_heif.register_heif_opener(thumbnails=False)


@contextmanager
def _opened(path: Path, kind: str, number: int = 1) -> Iterator[Image.Image]:
    if kind == "HEIF":
        _enable_heic()
    try:
        with warnings.catch_warnings():
            # Pillow warns of odd metadata and of sizes within our limit; neither affects the picture.
            warnings.simplefilter("ignore")
            # Given a path, Pillow maps a raw TIFF into memory and then scrambles it if it is tagged as sideways.
            file = path.open("rb") if number == 1 else tiff.starting_at(path, _page_offsets(path)[number - 1])
            with file, Image.open(file, formats=[kind]) as image:
                yield image
    except Image.DecompressionBombError:
        raise too_large(f"over {MAX_PIXELS // 10**6} megapixels") from None
    except UnidentifiedImageError:
        raise damaged(f"{kind} file", "its header cannot be read") from None
    except (InputError, MemoryError):
        raise
    except Exception as error:  # Decoders report damage with whatever exception they happen upon.
        raise damaged(f"{kind} file", str(error).strip()) from error


@lru_cache(8)
def _tiff_pages(path: Path, version: object) -> list[int]:
    with _opened(path, "TIFF") as image:
        assert isinstance(image, TiffImageFile)
        return tiff.page_offsets(image)


def _page_offsets(path: Path) -> list[int]:
    return _tiff_pages(path, version_of(path))


def count_pages(path: Path, kind: str) -> int:
    """Only TIFF has pages. Further frames elsewhere are previews, depth maps or animation."""
    return len(_page_offsets(path)) if kind == "TIFF" else 1


def read_page(path: Path, kind: str, number: int) -> Page:
    with _opened(path, kind, number) as image:
        check_size(*image.size)
        stored = image.size
        # JPEG can skip the colour and most of the detail while decoding, which is most of a photo's cost.
        shrink = max(1, max(image.size) / WORKING_SIDE_PX)
        image.draft("L", (max(1, int(image.width / shrink)), max(1, int(image.height / shrink))))
        return page_of_image(image, stored)


def _is_photograph(image: Image.Image, size: tuple[int, int]) -> bool:
    """A camera's dpi says nothing of the paper. Stripped of its EXIF, a photo still has a sensor's shape."""
    settings = image.getexif().get_ifd(ExifTags.IFD.Exif)
    shape = max(size) / min(size)
    from_sensor = min(size) >= 900 and any(abs(shape - ratio) < 0.002 for ratio in _SENSOR_SHAPES)
    return (
        ExifTags.Base.FocalLength in settings
        or ExifTags.Base.ExposureTime in settings
        or (from_sensor and image.format in ("JPEG", "MPO", "HEIF"))
    )


def page_of_image(image: Image.Image, stored: tuple[int, int] | None = None) -> Page:
    """`stored` is the picture's size in the file, if it was decoded smaller."""
    stored = stored or image.size
    check_size(*stored)
    across, down = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
    scanned = is_scanner_dpi(max(across, down)) and not _is_photograph(image, stored)
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if orientation in _SIDEWAYS:
        across, down = down, across
    if orientation != 1:
        image = ImageOps.exif_transpose(image)
    # A fax's pixels are twice as tall as wide. Ratios far beyond that are mistakes in the metadata.
    tallness = across / down if down > 0 and 0.2 < across / down < 5 else 1
    grey = _working_size(_grey(image), tallness)
    file_area = stored[0] * stored[1] / grey.size
    scanned = scanned and min(across, down) > 0.2 * max(across, down)
    return Page(grey, file_area, 25.4 * (file_area / (across * down)) ** 0.5 if scanned else None)


def page_of_array(array: NDArray[Any]) -> Page:
    """Grey, RGB or RGBA values of any range."""
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if not picture or not array.size or array.dtype.kind not in "biuf":
        raise InputError(
            "expected an array of numbers shaped (height, width), (height, width, 3) or "
            f"(height, width, 4), and found {array.dtype} shaped {array.shape}"
        )
    check_size(array.shape[1], array.shape[0])
    return page_of_image(Image.fromarray(array if array.dtype == np.uint8 else _eight_bit(array)))


def _eight_bit(values: NDArray[Any]) -> Pixels:
    """Scaled by the brightest value, since 12-bit scans come in 16-bit files and floats have no range."""
    if values.dtype == np.uint16 and values.ndim == 2:  # The usual case needs no copy in floats.
        return cv2.convertScaleAbs(values, alpha=255 / (int(values.max()) or 1))
    levels = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    levels -= min(levels.min(), 0)
    levels *= 255 / (levels.max() or 1)
    return np.asarray(levels.round(out=levels), np.uint8)


def _grey(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        return _eight_bit(np.asarray(image))
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    if not image.has_transparency_data:
        return np.asarray(image if image.mode == "L" else image.convert("L"))
    with_alpha = image if image.mode == "RGBA" else image.convert("RGBA")
    grey, alpha = with_alpha.convert("L"), with_alpha.getchannel("A")
    # A canvas that is mostly clear holds only the strokes, which are white if drawn in a dark theme.
    opacity = np.asarray(alpha)
    light_strokes = cv2.mean(opacity)[0] < 64 and cv2.mean(np.asarray(grey), opacity)[0] > 170
    return np.asarray(Image.composite(grey, Image.new("L", grey.size, 0 if light_strokes else 255), alpha))


def _working_size(grey: Pixels, tallness: float) -> Pixels:
    width, height = grey.shape[1] / min(tallness, 1), grey.shape[0] * max(tallness, 1)
    shrink = max(1, max(width, height) / WORKING_SIDE_PX)
    size = max(1, round(width / shrink)), max(1, round(height / shrink))
    # Halving is many times faster than averaging by an odd ratio, and what is left needs no averaging.
    while grey.shape[1] >= 1.5 * size[0] and grey.shape[0] >= 1.5 * size[1] and min(grey.shape) > 3:
        if grey.shape[1] < 2 * size[0]:
            return cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
        grey = cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return grey if size == grey.shape[::-1] else cv2.resize(grey, size)
