"""Measures as signs of impairment, which a model of a site's raters can weigh."""


def sign(measure: float | None, harmless: float, marked: float) -> float:
    """A measure as a sign of impairment: 0 up to `harmless`, 1 at `marked`, and never above 3."""
    return 0.0 if measure is None else min(3.0, max(0.0, (measure - harmless) / (marked - harmless)))
