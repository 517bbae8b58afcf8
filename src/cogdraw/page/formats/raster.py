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
from PIL.JpegImagePlugin import JpegImageFile
from PIL.TiffImagePlugin import TiffImageFile

from cogdraw.core.content import version_of
from cogdraw.core.errors import InputError, how_to_install
from cogdraw.core.geometry import Pixels
from cogdraw.core.page import MAX_PIXELS, WORKING_SIDE_PX, Page, check_size, damaged, too_large
from cogdraw.page.formats import tiff
from cogdraw.page.formats.colour import has_colour, sample_size
from cogdraw.page.formats.reduce import at_working_size
from cogdraw.page.formats.scale import MM_PER_INCH, focal_length_px, is_scan, shows_camera

_SIDEWAYS = (5, 6, 7, 8)


@cache
def _enable_heic() -> None:
    try:
        import pillow_heif
    except ImportError:
        raise InputError(
            f"HEIC needs the heic extra, unless you export the photo as JPEG. {how_to_install('heic')}"
        ) from None
    pillow_heif.register_heif_opener(thumbnails=False)


@contextmanager
def _opened(path: Path, kind: str, offset: int | None = None) -> Iterator[Image.Image]:
    """`offset` is where in a TIFF the page starts."""
    if kind == "HEIF":
        _enable_heic()
    if kind == "TIFF":
        tiff.enable_deep_negatives()
    try:
        with warnings.catch_warnings():
            # Pillow warns of odd metadata and of sizes within our limit; neither affects the picture.
            warnings.simplefilter("ignore")
            # Given a path, Pillow maps a raw TIFF into memory and then scrambles it if it is tagged as sideways.
            file = path.open("rb") if offset is None else tiff.starting_at(path, offset)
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
    with _opened(path, kind, _page_offsets(path)[number - 1] if kind == "TIFF" else None) as image:
        check_size(*image.size)
        stored = image.size
        if isinstance(image, JpegImageFile):
            _draft(image)
        return page_of_image(image, stored)


def _draft(image: JpegImageFile) -> None:
    """JPEG can skip most of the detail while decoding, and give its grey as a channel of its own."""
    shrink = max(1, max(image.size) / WORKING_SIDE_PX)
    # The few that store red, green and blue have no such channel.
    stores_rgb = image.info.get("adobe_transform") == 0 or bytes(layer[0] for layer in image.layer) == b"RGB"
    size = max(1, int(image.width / shrink)), max(1, int(image.height / shrink))
    image.draft(None if stores_rgb else "YCbCr", size)


def page_of_image(image: Image.Image, stored: tuple[int, int] | None = None) -> Page:
    """`stored` is the picture's size in the file, if it was decoded smaller."""
    stored = stored or image.size
    check_size(*stored)
    across, down = (float(dpi) for dpi in image.info.get("dpi", (1, 1)))
    dpi, photo, negative = (across, down), shows_camera(image), tiff.is_left_negative(image)
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if orientation in _SIDEWAYS:
        across, down = down, across
        # Pillow gives a TIFF's size as it is seen, and any other as it is stored.
        dpi = dpi[::-1] if image.format == "TIFF" else dpi
    if orientation != 1:
        image = ImageOps.exif_transpose(image)
    # A fax's pixels are twice as tall as wide. Ratios far beyond that are mistakes in the metadata.
    tallness = across / down if down > 0 and 0.2 < across / down < 5 else 1
    full, ground = (_eight_bit(tiff.positive(np.asarray(image))), 255) if negative else _grey(image)
    grey = at_working_size(full, tallness)
    file_area = stored[0] * stored[1] / grey.size
    scanned = not photo and 0.2 * max(dpi) < min(dpi) and is_scan(stored, dpi, grey)
    mm_per_px = MM_PER_INCH * (file_area / (across * down)) ** 0.5 if scanned else None
    return Page(
        grey,
        file_area,
        mm_per_px,
        _colour(image, grey, ground, tallness),
        photo,
        focal_length_px(image, grey),
    )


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


def _grey(image: Image.Image) -> tuple[Pixels, int]:
    """With the level of the ground that shows through its clear parts."""
    if image.mode.startswith(("I", "F")):
        return _eight_bit(np.asarray(image)), 255
    if image.mode in ("LAB", "YCbCr"):
        return np.asarray(image.getchannel(0)), 255
    if not image.has_transparency_data:
        return np.asarray(image if image.mode == "L" else image.convert("L")), 255
    with_alpha = image if image.mode == "RGBA" else image.convert("RGBA")
    grey, alpha = with_alpha.convert("L"), with_alpha.getchannel("A")
    # A canvas that is mostly clear holds only the strokes, which are white if drawn in a dark theme.
    opacity = np.asarray(alpha)
    light_strokes = cv2.mean(opacity)[0] < 64 and cv2.mean(np.asarray(grey), opacity)[0] > 170
    ground = 0 if light_strokes else 255
    return np.asarray(Image.composite(grey, Image.new("L", grey.size, ground), alpha)), ground


def _rgb(image: Image.Image, ground: int) -> Pixels:
    if not image.has_transparency_data:
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    with_alpha = image if image.mode == "RGBA" else image.convert("RGBA")
    flat = Image.new("RGB", image.size, (ground, ground, ground))
    flat.paste(with_alpha, mask=with_alpha)
    return np.asarray(flat)


def _colour(image: Image.Image, grey: Pixels, ground: int, tallness: float) -> Pixels | None:
    if image.mode != "P" and Image.getmodebase(image.mode) == "L":
        return None
    if not has_colour(_rgb(image.resize(sample_size(*image.size), Image.Resampling.NEAREST), ground)):
        return None
    if image.mode != "YCbCr":
        return at_working_size(_rgb(image, ground), tallness)
    # A JPEG's detail is in its grey, which is already reduced. Its hues are smooth enough to need no averaging.
    blue, red = (cv2.resize(np.asarray(image.getchannel(band)), grey.shape[::-1]) for band in ("Cb", "Cr"))
    return cv2.cvtColor(cv2.merge([grey, red, blue]), cv2.COLOR_YCrCb2RGB)
