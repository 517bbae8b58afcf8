"""A page whose greys were turned into black and white dots, by a fax or a copier's photo mode."""

import cv2
import numpy as np

from cogdraw.core.geometry import Pixels

_PATCHES, _PATCH_PX = 12, 12
#: Of the patches of a dithered page, this share has dots. Print covers less.
_DOTTED = 0.6
_CONTRAST = 45
_BLOCK_PX = 16


def is_dithered(grey: Pixels) -> bool:
    """Whether dots lie all over the page. A dot, unlike a stroke, is darker than its neighbours every way."""
    if min(grey.shape) < _PATCHES * _PATCH_PX:
        return False
    rows, columns = (size // _PATCHES for size in grey.shape)
    cells = grey[: _PATCHES * rows, : _PATCHES * columns].reshape(_PATCHES, rows, _PATCHES, columns)
    sample = cells[:, :_PATCH_PX, :, :_PATCH_PX].reshape(_PATCHES * _PATCH_PX, -1)
    lying, standing = (
        cv2.morphologyEx(sample, cv2.MORPH_BLACKHAT, np.ones(shape, np.uint8)) for shape in ((1, 3), (3, 1))
    )
    dots = cv2.threshold(cv2.min(lying, standing), _CONTRAST, 255, cv2.THRESH_BINARY)[1]
    dotted = cv2.resize(dots, (_PATCHES, _PATCHES), interpolation=cv2.INTER_AREA)
    return cv2.countNonZero(dotted) > _DOTTED * dotted.size


def undithered(grey: Pixels) -> Pixels:
    """The dots are blurred into grey, and the paper is made as dark as what is left of them."""
    smooth = cv2.GaussianBlur(grey, (0, 0), 1.1)
    darkest = cv2.erode(smooth, np.ones((_BLOCK_PX, _BLOCK_PX), np.uint8))
    blocks = np.ascontiguousarray(darkest[_BLOCK_PX // 2 :: _BLOCK_PX, _BLOCK_PX // 2 :: _BLOCK_PX])
    # Closing leaves out the blocks that hold ink.
    paper = cv2.medianBlur(
        cv2.morphologyEx(cv2.medianBlur(blocks, 3), cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8)), 9
    )
    paper = np.maximum(paper, int(0.85 * np.median(blocks)))
    return cv2.min(smooth, cv2.resize(cv2.convertScaleAbs(paper, alpha=0.94), grey.shape[::-1]))
