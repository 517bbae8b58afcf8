"""Trace the face on the ink that the detector gave to the rim."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from cogdraw.clock.reading.parts import Face
from cogdraw.core.geometry import Floats, Indices, Points, bearing, heading, xy
from cogdraw.page.detector.detection import Detection

_SECTORS = 120
#: A shorter arc is not an attempt at a face.
_MIN_COVER = 0.35
#: In radii.
_BESIDE = 1.4
#: A gap with ink along this share of it is where the rim runs through numerals.
_COVERED = 0.85


@dataclass(frozen=True)
class Rim:
    """The face in the page's pixels."""

    centre: complex
    radius: float
    outline: Points


def _ellipse(points: Points) -> tuple[complex, float, Floats]:
    """The best ellipse's centre and elongation, and each point's distance from it as a share of its radius."""
    (x, y), (width, height), angle = cv2.fitEllipse(xy(points))
    width, height = max(width, 1e-6), max(height, 1e-6)
    along = (points - complex(x, y)) * np.exp(-1j * np.radians(angle))
    errors = np.hypot(2 * along.real / width, 2 * along.imag / height) - 1
    return complex(x, y), max(width / height, height / width), errors


def _rectangle(points: Points) -> tuple[float, Floats]:
    """The same for the best rectangle, since a square face is a face too."""
    (x, y), (width, height), angle = cv2.minAreaRect(xy(points))
    width, height = max(width, 1e-6), max(height, 1e-6)
    along = (points - complex(x, y)) * np.exp(-1j * np.radians(angle))
    reach = np.maximum(np.abs(along.real) / width, np.abs(along.imag) / height)
    return max(width / height, height / width), reach / reach.mean() - 1


def _without_strays(ink: Floats, heat: Floats) -> Floats:
    """Less each separate piece that runs beside a longer one, such as the line of a form, or lies well
    outside it, such as a false start."""
    count, labels = cv2.connectedComponents((heat > 0.3).astype(np.uint8))
    if count <= 2:
        return ink
    pieces = labels.astype(np.intp)
    rows, columns = np.nonzero(pieces)
    cells = columns + 1j * rows
    spans = np.zeros((count, _SECTORS // 2), bool)
    spans[
        pieces[rows, columns], (bearing(cells - cells.mean()) * _SECTORS / 720).astype(int) % (_SECTORS // 2)
    ] = True
    kept, owners = np.zeros(count, bool), pieces[rows, columns]
    # If one piece is most of the rim, it shows where the face ends.
    sizes = np.bincount(owners)
    (x, y), radius = cv2.minEnclosingCircle(xy(cells[owners == sizes.argmax()]))
    beyond = np.bincount(owners, np.abs(cells - complex(x, y)) > _BESIDE * radius) > 0.5 * sizes
    for piece in np.argsort(-spans.sum(1), kind="stable"):
        runs_beside = (spans[kept].any(0) & spans[piece]).sum() >= 0.6 * spans[piece].sum()
        kept[piece] = not (runs_beside or (beyond[piece] and sizes.max() > 0.6 * sizes.sum()))
    return np.asarray(ink * (cv2.resize(kept[pieces].astype(np.float32), ink.shape) > 0))


def _hidden_arcs(
    detection: Detection, centre: complex, radii: Floats, bearings_deg: Floats
) -> Iterator[Points]:
    step, side = 360 / _SECTORS, len(detection.view)
    gaps = np.diff(bearings_deg, append=bearings_deg[0] + 360)
    for start, gap in zip(bearings_deg[gaps > 4 * step], gaps[gaps > 4 * step], strict=True):
        along = start + np.arange(step, gap - step / 2, step)
        arc = centre + np.interp(along, bearings_deg, radii, period=360) * heading(along)
        columns, rows = xy(detection.frame.to_view(arc)).reshape(-1, 2).astype(int).clip(0, side - 1).T
        if (cv2.dilate(detection.view, np.ones((5, 5), np.uint8))[rows, columns] > 0.3).mean() >= _COVERED:
            yield arc


def trace_rim(detection: Detection, heat: Floats) -> Rim | None:
    """`heat` is the detection's map of the rim."""
    ink = _without_strays(detection.view * (cv2.resize(heat, detection.view.shape) > 0.4), heat)
    cells = np.flatnonzero(ink > 0.12)
    if len(cells) < len(ink) / 2:
        return None
    weights, (rows, columns) = ink.ravel()[cells], np.divmod(cells, len(ink))
    points = detection.frame.to_page(columns + 0.5 + 1j * (rows + 0.5))
    # The best circle's centre holds for an open arc too, where the mean of the points would not.
    middle = points.mean()
    around = points - middle
    terms = np.stack((2 * around.real, 2 * around.imag, np.ones(len(around))))
    x, y, _ = np.linalg.lstsq(terms @ terms.T, terms @ np.abs(around) ** 2, rcond=None)[0]
    centre = complex(middle + x + 1j * y)
    distances = np.abs(points - centre)
    bearings = bearing((points - centre).astype(np.complex64))
    sectors = (bearings * (_SECTORS / 360)).astype(int) % _SECTORS
    mass = np.bincount(sectors, weights, _SECTORS)
    inked = mass > 0.15 * np.median(mass[mass > 0])
    if inked.mean() < _MIN_COVER:
        return None
    radii, angles = (
        np.bincount(sectors, weights * v, _SECTORS)[inked] / mass[inked] for v in (distances, bearings)
    )
    outline = np.concatenate(
        (centre + radii * heading(angles), *_hidden_arcs(detection, centre, radii, angles))
    )
    return Rim(centre, float(np.median(radii)), outline)


def measure_face(outline: Points) -> Face:
    """The face's shape, from its outline around the origin."""
    outline = outline[np.argsort(bearing(outline))]
    bearings = bearing(outline)
    gap = np.diff(bearings, append=bearings[0] + 360).max() - 360 / _SECTORS
    shapes = _ellipse(outline * 100)[1:], _rectangle(outline * 100)
    elongation, errors = min(shapes, key=lambda shape: float(shape[1] @ shape[1]))
    distortion, waver = np.sqrt(np.mean(errors**2)), np.median(np.abs(errors))
    return Face(outline, max(0.0, float(gap)), elongation, 100 * float(distortion), 100 * float(waver))


def before_gaps(face: Face, wider_than_deg: float) -> Indices:
    """The index of each point of the outline that a gap follows."""
    bearings = bearing(face.outline)
    return np.flatnonzero((np.roll(bearings, -1) - bearings) % 360 > wider_than_deg)


def roughness_pct(face: Face) -> float:
    """What is left of the outline's radius without its slow swings, which a bend in the paper can make."""
    phases = np.radians(bearing(face.outline))[:, None] * np.arange(9)
    waves, radii = np.hstack((np.cos(phases), np.sin(phases[:, 1:]))), np.abs(face.outline)
    left = radii - waves @ np.linalg.lstsq(waves, radii, rcond=None)[0]
    # Fitted again without the places where a numeral touches the face.
    clear = np.abs(left) <= 4 * np.median(np.abs(left))
    waves, radii = waves[clear], radii[clear]
    return float(100 * (radii - waves @ np.linalg.lstsq(waves, radii, rcond=None)[0]).std())


def face_radius(face: Face, bearings_deg: Floats) -> Floats:
    """How far the outline is from the centre along each bearing."""
    return np.interp(bearings_deg, bearing(face.outline), np.abs(face.outline), period=360)
