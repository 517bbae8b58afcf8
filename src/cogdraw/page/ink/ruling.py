"""Take the lines of ruled or squared paper out of the ink."""

import cv2
import numpy as np

from cogdraw.core.geometry import Floats, Pixels

#: Fewer parallel lines than this may be part of the drawing.
_MIN_RULES = 5
_MAX_RULES = 150
_MAX_SLOPE = 0.3
_COLUMNS = 40
#: A rule crosses at least this share of the picture.
_MIN_SPAN = 0.35
#: A cube and its model have eight parallel lines, so fewer than this many are rules only if they are this long.
_MANY_RULES, _FULL_SPAN = 12, 0.8
_DARK, _DARK_SPAN = 128, 0.6


def _find_rules(ink: Pixels, level: int) -> tuple[Floats, Floats]:
    """Each rule's height at the picture's middle and its slope, by a vote among a few columns."""
    height, width = ink.shape
    columns = np.linspace(0, width - 1, _COLUMNS + 2)[1:-1].astype(int)
    marked = ink[:, columns] > level
    rows, column = np.nonzero(marked[1:] & ~marked[:-1])
    none = np.empty(0), np.empty(0)
    crossings = np.sort(np.bincount(column, minlength=_COLUMNS))
    in_some, in_most = (crossings[-int(span * _COLUMNS)] for span in (_MIN_SPAN, _FULL_SPAN))
    if (in_some < _MANY_RULES and in_most < _MIN_RULES) or in_some > height / 5:
        return none
    band = max(1.5, max(height, width) / 400)
    slopes = np.arange(-_MAX_SLOPE, _MAX_SLOPE, 2.5 * band / width, dtype=np.float32)
    slack, across = int(_MAX_SLOPE * width / 2 / band) + 1, (columns[column] - width / 2).astype(np.float32)
    bins = int(height / band) + 2 * slack + 2
    cells = (((rows + 1).astype(np.float32) - slopes[:, None] * across) / band + slack).astype(np.int32)
    cells += np.arange(len(slopes), dtype=np.int32)[:, None] * bins
    votes = np.bincount(cells.ravel(), minlength=len(slopes) * bins).reshape(-1, bins)
    votes = votes[:, :-1] + votes[:, 1:]
    best, tilt = votes.max(0), slopes[votes.argmax(0)]
    strongest = np.sort(best)[::-1]
    enough = max(_MIN_SPAN * _COLUMNS, 0.55 * strongest[min(_MIN_RULES, len(best) - 1)])
    kept: list[int] = []
    for cell in sorted(np.flatnonzero(best >= enough).tolist(), key=lambda cell: -best[cell]):
        parallel = not kept or abs(tilt[cell] - tilt[kept[0]]) < 0.15
        if parallel and all(abs(cell - other) > 3 for other in kept):
            kept.append(cell)
    if len(kept) < _MIN_RULES:
        return none
    kept = kept[:_MAX_RULES]
    return (np.array(kept) + 1 - slack) * band, tilt[kept].astype(float)


def _erase_rules(ink: Pixels, level: int) -> Pixels:
    """Subtract each rule's own profile, so that a darker stroke which crosses it survives."""
    middles, slopes = _find_rules(ink, level // 2)
    if not len(middles):
        return ink
    ink = np.ascontiguousarray(ink)
    height, width = ink.shape
    reach = int(3 + max(height, width) / 220)
    samples = np.linspace(0, width - 1, 72).astype(int)
    across = samples.astype(np.float32)
    # A strip along each rule: (rule, row within the strip, sample).
    tracks = (middles[:, None] + slopes[:, None] * (across - width / 2) + 0.5).astype(np.float32)
    rows = np.concatenate(tracks[:, None] + np.arange(-reach, reach + 1, dtype=np.float32)[:, None])
    xs = np.ascontiguousarray(np.broadcast_to(across, rows.shape))
    strips = cv2.remap(ink, xs, rows, cv2.INTER_LINEAR).reshape(len(middles), -1, len(samples))
    # The median over a long stretch is the rule without the drawing. It follows a bent page.
    windows = np.lib.stride_tricks.sliding_window_view(strips, 13, axis=2)[:, :, ::5]
    profiles = np.sort(windows)[..., 6]
    peaks = profiles.max(1)
    # A rule is nearly unbroken, unlike a line of print, or the sides of several drawings in line by chance.
    inked = strips.max(1) > level // 2
    span = int(_MIN_SPAN * len(samples))
    unbroken = np.lib.stride_tricks.sliding_window_view(inked, span, axis=1).mean(2) > 0.9
    # Small print is blurred into an unbroken line too, but its weight changes with every letter.
    weights = strips.sum(1, np.float32)
    steady = np.abs(np.diff(weights)) < 0.2 * weights[:, 1:]
    pale = np.sort(strips.max(1))[:, -span] < _DARK / 2
    whole = np.any(unbroken, axis=1) & (pale | (steady.sum(1) > 0.5 * inked.sum(1)))
    if whole.sum() < _MANY_RULES and (inked[whole].mean(1) > _FULL_SPAN).sum() < _MIN_RULES:
        return ink
    # A dark line that crosses little of the picture may be a side of a large drawing.
    whole &= (inked.mean(1) > _DARK_SPAN) | (peaks.max(1) < _DARK)
    if not whole.any():
        return ink
    # A stroke that lies along a pale line is not more of it, however dark the other lines are.
    own = np.sort(peaks)[:, -int(_MIN_SPAN * peaks.shape[1]) - 1]
    typical = np.minimum(np.quantile(peaks[whole], 0.7), 1.5 * own + level)[:, None, None]
    # A dark stroke beyond the end of a line is not more of it.
    from_start = np.arange(6, len(samples) - 6, 5) - np.arange(unbroken.shape[1])[:, None]
    profiles *= ((unbroken @ ((from_start >= 0) & (from_start < span))) | (peaks < _DARK))[:, None]
    profiles = np.minimum(profiles, typical).astype(np.uint8).reshape(len(rows), -1)
    widened = cv2.dilate(cv2.convertScaleAbs(profiles, alpha=1.5, beta=0), np.ones((3, 3), np.uint8))
    rules = cv2.resize(widened, (width, len(rows))).reshape(len(middles), -1, width)
    drawn = np.zeros_like(ink)
    for middle, slope, rule in zip(middles[whole], slopes[whole], rules[whole], strict=True):
        start = middle - slope * width / 2 + 0.5 - reach
        top = int(np.clip(min(start, start + slope * width), 0, height - 1))
        part = drawn[top : top + int(abs(slope) * width) + 2 * reach + 3]
        shear = np.array([[1, 0, 0], [slope, 1, start - top]])
        cv2.max(part, cv2.warpAffine(rule, shear, part.shape[::-1]), part)
    left = cv2.subtract(ink, drawn)
    # Strokes that crossed a rule are joined up again, from what is left above and below it.
    joined = cv2.morphologyEx(left, cv2.MORPH_CLOSE, np.ones((2 * reach - 1, 1), np.uint8))
    return np.asarray(cv2.min(ink, joined))


def without_ruling(ink: Pixels, level: int) -> Pixels:
    """The ink less any family of long parallel lines, lying or standing. `level` is the faintest mark."""
    if min(ink.shape) < 2 * _COLUMNS:
        return ink
    return np.ascontiguousarray(_erase_rules(_erase_rules(ink, level).T, level).T)
