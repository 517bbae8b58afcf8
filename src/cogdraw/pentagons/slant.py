"""A tilt that only the printed model betrays, in a photo that shows neither the sheet nor enough other print."""

from dataclasses import replace

import numpy as np

from cogdraw.page.ink.separate import even_level
from cogdraw.page.photo.view import SCANNED_WHITE
from cogdraw.page.survey import Survey
from cogdraw.pentagons.reading.parts import Figure
from cogdraw.pentagons.result import PentagonsResult

#: Of a regular pentagon seen from about 15 degrees aside.
_SLANTED = 0.017
_EMPTIED = "the printed model is seen at a slant, so the measures that this would change are left empty"


def _slant(figure: Figure) -> complex:
    """0 for a regular polygon. For one that is foreshortened, its size says how much and its angle which way."""
    points = figure.outline - figure.centre
    return complex((points**2).mean() / (np.abs(points) ** 2).mean()) / 1.5


def without_slanted_measures(row: PentagonsResult, page: Survey) -> PentagonsResult:
    model = None if row.parts is None else row.parts.model
    if model is None or abs(np.mean([_slant(figure) for figure in model.figures])) < _SLANTED:
        return row
    # On a scan, or a sheet seen from above, it is the form's own figure that is not regular.
    scan = page.page.mm_per_px is not None or (even_level(page.page.grey) or 0) >= SCANNED_WHITE
    if scan or page.ink.outline is not None:
        return row
    return replace(
        row,
        notes=(*row.notes, _EMPTIED),
        total_area_px=None,
        intersection_pct=None,
        balance_pct=None,
        area_of_model_pct=None,
        side_length_ratio=None,
        distance_to_model_pct=None,
    )
