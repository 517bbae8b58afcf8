"""Follow a straight line through the ink, and take it out from under the strokes that cross it."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from cogdraw.core.geometry import Floats, Pixels, Points
from cogdraw.page.ink.separate import MARK_LEVEL

_SAMPLES = 160
#: Pixels on each side of a line in which the strokes that meet it are looked for.
_FLANK_PX = 5
#: A stroke that runs beside a line for this far is grazing it, and may lie under it further on.
_GRAZING_PX = 13
#: As shares of the page: how far a stroke is taken to run under a line, and how far it may.
_LONGEST_HIDDEN, _LONGEST_SIDE = 0.06, 0.25
NO_LINES: Points = np.empty((0, 2), complex)


@dataclass(frozen=True, eq=False)
class Line:
    """A standing line is described in the transposed picture, so `x` always runs along it."""

    standing: bool
    #: Its ends, and the height of its middle at each of the places `xs`.
    first: float
    last: float
    xs: Floats
    ys: Floats
    width_px: float
    #: How far its middle typically strays from a straight line, and from the smooth curve in `ys`.
    bend_px: float
    waver_px: float
    #: The share of its length on which it has ink.
    inked: float

    @property
    def length_px(self) -> float:
        return self.last - self.first

    def points(self, xs: Floats) -> Points:
        ys = np.interp(xs, self.xs, self.ys)
        return np.asarray(ys + 1j * xs if self.standing else xs + 1j * ys)

    @cached_property
    def ends(self) -> Points:
        return self.points(np.array([self.first, self.last]))


def _quantiles(values: Floats, chosen: Pixels, share: float = 0.5) -> Floats:
    """Of the chosen values in each row."""
    ordered = np.sort(np.where(chosen, values, np.inf), axis=1)
    return np.asarray(ordered[np.arange(len(values)), (share * chosen.sum(1)).astype(int)].clip(max=1e6))


@cache
def _basis(samples: int, degree: int) -> tuple[Floats, Floats]:
    """With the product of each pair of its columns."""
    basis = np.polynomial.legendre.legvander(np.linspace(-1, 1, samples), degree)
    return basis, (basis[:, :, None] * basis[:, None]).reshape(samples, -1)


def _fitted(ys: Floats, weights: Floats, degree: int) -> Floats:
    """A polynomial through each row."""
    basis, products = _basis(ys.shape[1], degree)
    normal = (weights @ products).reshape(-1, degree + 1, degree + 1) + 1e-9 * np.eye(degree + 1)
    return np.asarray(np.linalg.solve(normal, ((weights * ys) @ basis)[..., None])[..., 0] @ basis.T)


def _run_around(inked: Pixels, middle: Floats, gap: int) -> tuple[Pixels, Pixels]:
    """In each row, the first and last sample of the run about `middle` that no longer gap breaks."""
    bridged = cv2.morphologyEx(inked.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, gap | 1), np.uint8))
    at = np.arange(inked.shape[1])
    before, after = (bridged == 0) & (at < middle[:, None]), (bridged == 0) & (at > middle[:, None])
    return np.where(before, at, -1).max(1) + 1, np.where(after, at, len(at)).min(1) - 1


def followed(
    ink: Pixels, guesses: Points, standing: bool, reach_px: int, degree: int, gap: float
) -> list[Line]:
    """The line near each guess, which is a row of two points on it, in the order of `x`.

    All are followed at once, for speed. `degree` is that of the curve allowed, and `gap` the longest break, as
    a share of the picture.
    """
    height, width = ink.shape[::-1] if standing else ink.shape
    xs = np.linspace(0, width - 1, min(width, _SAMPLES)).round().astype(int)
    start, end = guesses[:, :1], guesses[:, 1:]
    guessed = start.imag + (xs - start.real) * (end - start).imag / (end - start).real
    offsets = np.arange(-reach_px, reach_px + 1, dtype=np.float32)
    middles = guessed.round().astype(int)
    rows = middles.astype(np.float32)[:, None] + offsets[:, None]
    columns = np.broadcast_to(xs.astype(np.float32), rows.shape)
    maps = [axis.reshape(-1, len(xs)) for axis in ((rows, columns) if standing else (columns, rows))]
    strips = cv2.remap(ink, maps[0], maps[1], cv2.INTER_NEAREST).reshape(rows.shape).astype(np.float32)
    seeded = (xs >= start.real) & (xs <= end.real)
    peaks = strips.max(1)
    darkness = _quantiles(peaks, seeded & (peaks > 0), 0.4)
    # The shade beside a fold must not draw its middle aside.
    cores = np.maximum(strips - 0.25 * np.minimum(peaks, darkness[:, None])[:, None], 0)
    mass = cores.sum(1)
    ys = middles + offsets @ cores / np.maximum(mass, 1)
    typical = _quantiles(mass, seeded & (mass > 0), 0.35)[:, None]
    alone = (mass > 0.3 * typical) & (mass < 1.5 * typical)
    track = guessed
    for spread_px in (3, 1, 0.5):
        weights = (seeded & alone) / (1 + np.square(np.square((ys - track) / spread_px)))
        track = _fitted(ys, weights, degree if spread_px < 3 else 1)
    near = np.abs(offsets[:, None] - (track - middles).astype(np.float32)[:, None]) <= 1.5
    inked = (strips * near).max(1) > np.maximum(0.3 * darkness, MARK_LEVEL / 2)[:, None]
    inked &= (track > -1) & (track < height)
    first, last = _run_around(
        inked, np.searchsorted(xs, guesses.real.mean(1)).astype(float), int(gap * len(xs))
    )
    within = (np.arange(len(xs)) >= first[:, None]) & (np.arange(len(xs)) <= last[:, None])
    weights = (within & alone) / (1 + np.square(np.square(ys - track)))
    track, straight = _fitted(ys, weights, degree), _fitted(ys, weights, 1)
    bend, waver = (_quantiles(np.abs(ys - fit), within & inked & alone) for fit in (straight, track))
    shares = (within & inked).sum(1) / np.maximum(within.sum(1), 1)
    # It ends somewhere between its last sample and the next.
    low, high = xs[(first - 1).clip(0)], xs[(last + 1).clip(max=len(xs) - 1)]
    widths = typical[:, 0] / np.maximum(0.65 * darkness, 1)
    return [
        Line(standing, low[n], high[n], xs.astype(float), track[n], widths[n], bend[n], waver[n], shares[n])
        for n in np.flatnonzero(last > first + 3)
    ]


def _own_darkness(strip: Pixels) -> Pixels:
    """The most that the line alone would darken each pixel of a strip along it."""
    rows, length = strip.shape
    stretches = max(1, length // 130)
    sample = strip[:, np.linspace(0, length - 1, 32 * stretches).astype(int)]
    # Where a stroke runs beside the line, the two are wider or darker than the line alone.
    peaks = sample.max(0)
    usual = (peaks > MARK_LEVEL) & (peaks <= 1.4 * np.sort(peaks)[int(0.6 * len(peaks))])
    widths = np.where(usual, sample.sum(0) / peaks.clip(1), np.inf)
    alone = sample[:, widths <= 1.3 * np.sort(widths)[len(widths) // 5] + 0.5]
    whole = np.sort(alone)[:, int(0.6 * alone.shape[1]), None]
    # A fold fades and darkens, but a stroke that lies along it must not be taken for that.
    local = np.sort(sample.reshape(rows, stretches, 32))[..., 19].clip(0.7 * whole, 1.6 * whole + 6)
    most = cv2.dilate(local.astype(np.uint8), np.ones((3, 3), np.uint8))
    most = cv2.addWeighted(most, 1.15, cv2.min(most, np.full_like(most, 4)), 4, 0)
    return cv2.resize(most, (length, rows))


def _strokes_in(strip: Pixels, longest_hidden_px: int) -> tuple[Pixels, bool]:
    """The strip without its line, and whether that is dark enough to hide a stroke."""
    own = _own_darkness(strip)
    seen = np.where(strip > own, strip, 0).astype(np.uint8)
    if seen.max() <= MARK_LEVEL:
        return seen, False
    # Where the line is as dark as a stroke, the stroke is taken to go on from each side to the line's middle.
    pen = np.quantile(seen[seen > MARK_LEVEL], 0.8)
    band = max(1, int((own.mean(1) > 0.8 * pen).sum()))
    inward = cv2.dilate(seen, np.ones((band + 1 | 1, 1), np.uint8))
    crossing = cv2.morphologyEx(inward, cv2.MORPH_CLOSE, np.ones((1, band | 1), np.uint8))
    grazing = cv2.morphologyEx(inward, cv2.MORPH_OPEN, np.ones((1, _GRAZING_PX), np.uint8))
    under = cv2.morphologyEx(
        grazing, cv2.MORPH_CLOSE, np.ones((1, longest_hidden_px | 1), np.uint8), borderValue=0
    )
    guessed = cv2.max(crossing, under)
    hidden = np.where(own > 0.8 * guessed, cv2.min(guessed, strip), 0).astype(np.uint8)
    return cv2.max(seen, hidden), bool(own.mean(1).max() > 0.8 * pen)


def _loose_stretches(strokes: Pixels, longest_px: float) -> Pixels:
    """The first and last column of each gap between two strokes, at least one of which ends at the line."""
    marked = strokes > 2 * MARK_LEVEL
    touches = np.flatnonzero(np.diff(marked.any(0), prepend=False, append=False)).reshape(-1, 2)
    middle = len(strokes) // 2
    ending = np.array([not (marked[:2, a:b].any() and marked[-2:, a:b].any()) for a, b in touches], bool)
    meeting = np.array([marked[middle - 1 : middle + 2, a:b].any() for a, b in touches], bool)
    gaps, ending = touches[meeting].ravel()[1:-1].reshape(-1, 2), ending[meeting]
    return np.asarray(gaps[(ending[1:] | ending[:-1]) & (gaps[:, 1] - gaps[:, 0] < longest_px)])


def erase(ink: Pixels, line: Line) -> Points:
    """In place. Gives the two ends of each stretch under which a stroke may have lain."""
    longest_hidden_px = int(_LONGEST_HIDDEN * max(ink.shape))
    ink = ink.T if line.standing else ink
    xs = np.arange(int(line.first), int(line.last) + 1)
    reach = int(1.5 * line.width_px) + _FLANK_PX
    middles = np.interp(xs, line.xs, line.ys).round().astype(int)
    rows = (middles + np.arange(-reach, reach + 1)[:, None]).clip(0, ink.shape[0] - 1)
    strokes, opaque = _strokes_in(np.ascontiguousarray(ink[rows, xs]), longest_hidden_px)
    ink[rows, xs] = strokes
    if not opaque:
        return NO_LINES
    return line.points(line.first + _loose_stretches(strokes, _LONGEST_SIDE * max(ink.shape)))
