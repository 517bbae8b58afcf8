"""What a number is predicted from: the points lost and the measures of one drawing, or of each in a file."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from cogdraw.core.geometry import Floats
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scorer
from cogdraw.registry import scorer_for

_scorer = cache(scorer_for)


def drawings_in(result: Result) -> dict[str, Result]:
    """Those that were measured, by title. A lone drawing has no title.

    In a file of several tests, what was not recognised is more likely a test that was not given than a poor drawing.
    """
    if result.drawings:
        return {title: one for title, one in result.drawings.items() if one.recognised}
    return {"": result} if result.measured else {}


def _signs(scorer: Scorer, drawing: Result) -> dict[str, float]:
    lost = {
        f"points lost on {score.scale.column}": float(score.out_of - score.points)
        for score in drawing.every_score
        if score.points is not None
    }
    return lost | scorer.signs(drawing)


def _others(scorer: Scorer, drawing: Result) -> dict[str, float]:
    values = {measure.column: getattr(drawing, measure.column) for measure in scorer.test.measures}
    return {name: float(value) for name, value in values.items() if isinstance(value, int | float)}


def measures_of(result: Result) -> tuple[dict[str, float], dict[str, float]]:
    """The signs, each of which rises with impairment, and the measures that could run either way."""
    signs: dict[str, float] = {}
    others: dict[str, float] = {}
    for title, drawing in drawings_in(result).items():
        scorer, prefix = _scorer(drawing.test), f"{title}: " if title else ""
        signs |= {prefix + name: value for name, value in _signs(scorer, drawing).items()}
        others |= {prefix + name: value for name, value in _others(scorer, drawing).items()}
    return signs, {name: value for name, value in others.items() if name not in signs}


def matrix_of(results: Sequence[Result], names: Sequence[str]) -> Floats:
    """NaN for what was not measured."""
    rows = (signs | others for signs, others in map(measures_of, results))
    return np.array([[row.get(name, np.nan) for name in names] for row in rows], float)


def names_in(results: Sequence[Result]) -> tuple[tuple[str, ...], int]:
    """All that any of them has, the signs first, and how many are signs."""
    found = [measures_of(result) for result in results]
    signs, others = (dict.fromkeys(name for one in found for name in one[kind]) for kind in (0, 1))
    return (*signs, *others), len(signs)
