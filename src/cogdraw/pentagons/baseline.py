"""`--method qip`: the published algorithm's hulls as parts, and its stages as a picture."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from cogdraw.core.doubt import Doubt
from cogdraw.core.geometry import Pixels, Points, bearing, xy
from cogdraw.core.picture import Dot, Line, Panel, Picture
from cogdraw.pentagons import overlay
from cogdraw.pentagons.reading import qip
from cogdraw.pentagons.reading.attempts import attempt_of
from cogdraw.pentagons.reading.measures import counted_overlap_sides
from cogdraw.pentagons.reading.parts import Attempt, Figure, Overlap, Parts
from cogdraw.pentagons.reading.trace import evenly, trace, widest_gap
from cogdraw.pentagons.reading.vocabulary import SIDES
from cogdraw.pentagons.result import PentagonsResult
from cogdraw.pentagons.tolerances import Tolerances

#: A hull has as many sides as the simplest polygon around it that is larger by less than this share.
_CLOSE_FIT = 0.045


def _corners(outline: Points) -> Points:
    area = cv2.contourArea(xy(outline))
    for sides in SIDES[1:]:
        polygon = cv2.approxPolyN(xy(outline), sides)
        if cv2.contourArea(polygon) < (1 + _CLOSE_FIT) * area:
            break
    around = np.ascontiguousarray(polygon, np.float32).view(np.complex64).reshape(-1, 1)
    return np.asarray(outline[np.unique(np.abs(around - outline).argmin(1))])


def _figure(hull: Points, ink: Pixels) -> Figure:
    outline = evenly(hull[np.argsort(bearing(hull - hull.mean()))])
    corners = _corners(outline)
    sides, traced = int(np.clip(len(corners), 3, SIDES[-1])), trace(ink, outline)
    return Figure(
        outline, corners, sides, 1, float(sides == 5), widest_gap(traced), float(traced.inked.mean()), sides
    )


def _attempt(stages: qip.Stages, ink: Pixels) -> Attempt:
    attempt = attempt_of([_figure(hull, ink) for hull in stages.hulls], [])
    if attempt.shared.is_empty:
        return attempt
    sides, centre = int(np.clip(counted_overlap_sides(attempt), 3, SIDES[-1])), attempt.shared.centroid
    return replace(attempt, overlap=Overlap(complex(centre.x, centre.y), sides, 1, float(sides == 4)))


def remeasured(parts: Parts, ink: Pixels) -> tuple[Parts, qip.Stages] | None:
    """The copy and the model as QIP sees them. The detector only says where they are on the page."""
    stages = qip.reconstruct(ink, parts.copy.points, min(2, len(parts.copy.figures)))
    if stages is None:
        return None
    model = parts.model and qip.reconstruct(ink, parts.model.points, 2)
    return replace(parts, copy=_attempt(stages, ink), model=_attempt(model, ink) if model else None), stages


def disagreements(published: PentagonsResult, default: PentagonsResult) -> Iterator[Doubt]:
    """QIP has no measure of its own doubt, so the default method serves as its second reader."""
    if published.mmse_pentagons != default.mmse_pentagons:
        verdict = "passes" if default.mmse_pentagons else "fails"
        yield Doubt("methods-disagree", "the default method {what} this drawing", verdict)
    for column, slack in (
        ("intersection_pct", 3),
        ("balance_pct", 10),
        ("total_area_px", 0.1 * (default.total_area_px or 0)),
    ):
        if abs((getattr(published, column) or 0) - (getattr(default, column) or 0)) > slack:
            yield Doubt("hulls-unfit", "convex hulls do not follow this drawing, so the areas are unreliable")
            return


def picture(page: Pixels, copy: Attempt, stages: qip.Stages, limits: Tolerances) -> Picture:
    """The five panels of the paper's Figure 1."""
    rows, columns = np.nonzero(stages.edges)
    edges = stages.frame.to_page(columns + 0.5 + 1j * (rows + 0.5))
    roles = [
        overlay.FIGURE_ROLES[int(np.argmin([abs(f.centre - h.mean()) for f in copy.figures]))]
        for h in stages.hulls
    ]
    clusters = zip(stages.clusters, stages.hulls, roles, strict=True)
    panels = (
        Panel("a. Drawing", ()),
        Panel("b. Canny edges", (Dot(edges, "outline", 0),), bare=True),
        Panel(
            "c. Hough segments",
            (*(Line(s, "right") for s in stages.segments), Dot(stages.segments.ravel(), "outline", 2)),
            bare=True,
        ),
        Panel(
            "d. Clusters and hulls",
            tuple(
                m
                for nodes, hull, role in clusters
                for m in (Line(overlay.closed(hull), role), Dot(nodes, role, 3))
            ),
            bare=True,
        ),
        Panel("e. Areas", tuple(overlay.copy_marks(copy, limits))),
    )
    return Picture(page, [copy.points], panels)
