"""Fill the handwriting columns. What needs time, or a known unit of length, stays empty without it."""

from typing import Any

import numpy as np

from cogdraw.core.geometry import Floats
from cogdraw.core.result import rounded
from cogdraw.handwriting.reading.kinematics import Writing
from cogdraw.handwriting.reading.motion import RATE_HZ
from cogdraw.handwriting.result import HandwritingResult
from cogdraw.pen.strokes import Strokes


def _significant(values: Any) -> Any:
    """To four figures, since a file's unit may be a micrometre or the whole screen."""
    digits = 3 - np.floor(np.log10(np.abs(values).max(initial=0) or 1))
    return np.round(values, int(digits))


def _in_both_units(measures: dict[str, Any], units_per_mm: float | None) -> dict[str, Any]:
    in_mm = (
        {name.replace("_units", "_mm"): values / units_per_mm for name, values in measures.items()}
        if units_per_mm
        else {}
    )
    return measures | in_mm


def _by_loop(writing: Writing, timed: bool, units_per_mm: float | None) -> dict[str, Floats]:
    lengths = {"height_units": writing.height, "width_units": writing.width}
    others = {"slant_deg": writing.slant_deg}
    if writing.pressure is not None:
        others["pressure_units"] = writing.pressure
    if timed:
        lengths["speed_up_units_per_s"], lengths["speed_down_units_per_s"] = (
            writing.speed_up,
            writing.speed_down,
        )
        lengths["peak_speed_units_per_s"] = writing.peak_speed
        others |= {"loop_duration_s": writing.duration_s, "velocity_peaks": writing.velocity_peaks}
        others |= {"normalised_jerk": writing.normalised_jerk, "stops": writing.stops}
    return _in_both_units(lengths, units_per_mm) | others


def measured_row(
    writing: Writing, strokes: Strokes, axes: str, units_per_mm: float | None
) -> HandwritingResult:
    timed, lifts = strokes.sampling_hz is not None, strokes.lifts_s
    by_loop = _by_loop(writing, timed, units_per_mm) if len(writing) else {}
    whole: dict[str, Any] = {"length_units": writing.motion.speed.sum() / RATE_HZ}
    if strokes.air_length:
        whole["air_length_units"] = strokes.air_length
    if timed:
        whole["mean_speed_units_per_s"] = writing.motion.speed.mean()
    whole = _in_both_units(whole, units_per_mm) | {
        name: np.median(v) for name, v in by_loop.items() if name != "stops"
    }
    whole = {name: float(_significant(value)) for name, value in whole.items()}
    if timed:
        whole |= {
            "duration_s": round(float(strokes.seconds[-1]), 3),
            "on_paper_s": round(float(strokes.seconds[-1] - lifts.sum()), 3),
            "in_air_s": round(float(lifts.sum()), 3),
            "stops": len(writing.stop_spans),
            "stop_time_s": round(float(np.diff(writing.stop_spans).sum() / RATE_HZ), 2),
        }
    if len(writing) > 1:
        whole["height_variation_pct"] = round(
            float(100 * writing.height.std(ddof=1) / writing.height.mean()), 1
        )
        whole["height_trend_pct_per_loop"] = rounded(writing.size_trend_pct, 2)
    return HandwritingResult(
        loops=len(writing),
        sampling_hz=rounded(strokes.sampling_hz, 1),
        axes=axes,
        rows=int(writing.cuts.row.max(initial=-1)) + 1,
        strokes=len(lifts) + 1,
        parts=writing,
        lifts_s=tuple(lifts.tolist()),
        by_loop={name: _significant(values).tolist() for name, values in by_loop.items()},
        units_per_mm=units_per_mm,
        **whole,
    )
