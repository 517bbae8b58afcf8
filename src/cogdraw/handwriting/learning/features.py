"""What the handwriting models see of a recording.

Everything comes from the motion at a common rate and from differences in time and place. No model
sees when or where on the tablet someone wrote, or the tablet's own rate.
"""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from cogdraw.core.geometry import Floats
from cogdraw.handwriting.learning import regularity
from cogdraw.handwriting.reading.kinematics import Writing
from cogdraw.handwriting.reading.motion import RATE_HZ
from cogdraw.handwriting.result import HandwritingResult

_TINY = 1e-9
_KERNELS, _KERNEL_POINTS = 48, 9
_DILATIONS = (1, 2, 4, 8)
#: Cross-validation asks for each recording's measures in every fold.
_measured: WeakKeyDictionary[Writing, dict[str, float]] = WeakKeyDictionary()


def writing_of(result: object) -> tuple[Writing, float]:
    """The writing, and the factor that puts its lengths in millimetres if their unit is known."""
    assert isinstance(result, HandwritingResult) and result.parts is not None
    return result.parts, 1 / (result.units_per_mm or 1)


def _log(values: Any) -> Any:
    return np.log(np.asarray(values, float) + _TINY)


def _summaries(measures: dict[str, Floats]) -> dict[str, float]:
    found: dict[str, float] = {}
    for name, values in measures.items():
        figures = (
            (values.mean(), values.std(), *np.percentile(values, [10, 90])) if len(values) else (np.nan,) * 4
        )
        found |= {
            f"{name}, {kind}": float(x)
            for kind, x in zip(("mean", "spread", "low", "high"), figures, strict=True)
        }
    return found


def _of_loops(writing: Writing, unit: float) -> dict[str, Floats]:
    feet, same_row = writing.motion.position[writing.cuts.end - 1], np.diff(writing.cuts.row) == 0
    hops = np.diff(feet)[same_row] / np.median(writing.height)
    return {
        "loop height": _log(writing.height * unit),
        "loop width over height": _log(writing.width / writing.height),
        "loop duration": _log(writing.duration_s),
        "rising speed": _log(writing.speed_up * unit),
        "falling speed": _log(writing.speed_down * unit),
        "rising over falling speed": _log(writing.speed_up / writing.speed_down),
        "peak over mean speed": _log(writing.peak_speed * writing.duration_s / writing.length),
        "normalised jerk": _log(writing.normalised_jerk),
        "slant": writing.slant_deg,
        "step to the next loop": _log(np.abs(hops.real) + 0.05),
        "drift of the baseline": np.abs(hops.imag),
    }


def _of_movement(writing: Writing, lifts_s: Floats, unit: float) -> dict[str, Floats]:
    motion = writing.motion
    lengths = np.add.reduceat(motion.speed, motion.bounds[:-1]) / RATE_HZ
    written = lengths > np.median(writing.height)  # Not dots and accents.
    return {
        "speed": _log(motion.speed * unit),
        "acceleration": _log(np.abs(np.diff(motion.velocity)) * RATE_HZ * unit),
        "jerk": _log(np.abs(motion.jerk) * unit),
        "turning": _log(np.abs(np.angle(motion.velocity[1:] * motion.velocity[:-1].conj())) + 1e-3),
        "stroke length": _log(lengths[written] * unit),
        "stroke duration": _log(np.diff(motion.bounds)[written] / RATE_HZ),
        "stroke speed": _log((lengths / np.diff(motion.bounds))[written] * RATE_HZ * unit),
        "lift duration": _log(lifts_s),
    }


def _of_rows(writing: Writing) -> dict[str, float]:
    """How straight and how even the rows are, going by their tall letters."""
    rows = []
    for row in (writing.cuts.row == number for number in np.unique(writing.cuts.row)):
        feet, heights = writing.motion.position[writing.cuts.end[row] - 1], writing.height[row]
        feet, tall = feet - feet.mean(), np.percentile(heights, 85)
        slope, large = feet.real @ feet.imag / (feet.real @ feet.real + _TINY), heights > 0.7 * tall
        waver = np.median(np.abs(feet.imag - slope * feet.real)) / tall
        rows.append(
            (
                waver,
                abs(slope),
                _log(heights[large]).std(),
                writing.slant_deg[row][large].std(),
                np.median(heights) / tall,
            )
        )
    names = (
        "waver of the rows",
        "slope of the rows",
        "unevenness of tall letters",
        "unevenness of slant",
        "small over tall letters",
    )
    return dict(zip(names, _log(np.mean(rows, 0) + 1e-3).tolist(), strict=True))


def kinematic_measures(result: HandwritingResult) -> dict[str, float]:
    """Logarithms, mostly, since slow writers are many times slower. NaN where there is nothing to measure.

    Saved models name these measures, so one may be added but none removed or rescaled.
    """
    writing = writing_of(result)[0]
    if writing not in _measured:
        _measured[writing] = _measures(result)
    return _measured[writing]


def _measures(result: HandwritingResult) -> dict[str, float]:
    writing, unit = writing_of(result)
    motion, lifts_s = writing.motion, np.array(result.lifts_s)
    loops = _of_loops(writing, unit)
    found = _summaries(loops | _of_movement(writing, lifts_s, unit)) | _of_rows(writing)
    found |= _summaries({name: _log(values) for name, values in regularity.unlikeness(writing).items()})
    found |= regularity.coupling(writing) | regularity.transitions(writing, lifts_s)
    # A page often goes from letters to words, and a writer may tire.
    first = writing.cuts.row <= writing.cuts.row.max() / 2
    for half, chosen in (("first", first), ("last", ~first if (~first).any() else first)):
        for name in ("loop height", "loop duration", "falling speed", "normalised jerk"):
            found[f"{name} in the {half} rows, mean"] = float(loops[name][chosen].mean())
            found[f"{name} in the {half} rows, spread"] = float(loops[name][chosen].std())
    pressure = (
        np.abs(motion.pressure) + _TINY if motion.pressure is not None else np.full(len(motion.speed), np.nan)
    )
    on_paper_s, length = len(motion.speed) / RATE_HZ, motion.speed.sum() / RATE_HZ
    whole = {
        "velocity peaks per loop": writing.velocity_peaks.mean() + 1,
        "stops per loop": len(writing.stop_spans) / len(writing) + 0.05,
        "share of time stopped": np.diff(writing.stop_spans).sum() / len(motion.speed) + 0.002,
        "lifts per loop": (len(lifts_s) + 1) / len(writing),
        "time in the air over time on paper": lifts_s.sum() / on_paper_s + 0.01,
        "path in the air over path on paper": (result.air_length_units or np.nan) / length,
        "time on paper": on_paper_s,
        "time in the air": lifts_s.sum() + 0.1,
        "length of the line": length * unit,
        "loops": len(writing),
        "size trend": 1 + (np.nan if writing.size_trend_pct is None else writing.size_trend_pct) / 100,
        "pressure": pressure.mean(),
        "pressure variation": pressure.std() / pressure.mean(),
        "pressure change": np.abs(np.diff(pressure)).mean() / pressure.mean(),
    }
    return found | {name: float(_log(value)) for name, value in whole.items()}


def random_kernels(seed: int) -> Floats:
    """(kernels, points, Vx and Vy)."""
    kernels = np.random.default_rng(seed).normal(size=(_KERNELS, _KERNEL_POINTS, 2))
    return np.asarray((kernels - kernels.mean(1, keepdims=True)) / np.sqrt(2 * _KERNEL_POINTS), np.float32)


def kernel_responses(result: HandwritingResult, kernels: Floats) -> Floats:
    """How strongly, and how unevenly, the velocity answers each kernel at each dilation (after ROCKET)."""
    writing, _ = writing_of(result)
    velocity = writing.motion.velocity / (np.median(writing.motion.speed) + _TINY)
    signal = np.stack((velocity.real, velocity.imag), 1).astype(np.float32)
    pooled = []
    for dilation in _DILATIONS:
        reach = dilation * (kernels.shape[1] - 1)
        padded = np.pad(signal, ((reach // 2, reach // 2), (0, 0)))
        windows = np.lib.stride_tricks.sliding_window_view(padded, reach + 1, 0)[::2, :, ::dilation]
        answers = windows.transpose(0, 2, 1).reshape(len(windows), -1) @ kernels.reshape(len(kernels), -1).T
        size = np.abs(answers).mean(0) + _TINY
        pooled += [np.log(size), (answers > 0).mean(0), (answers > size).mean(0), (answers < -size).mean(0)]
    return np.concatenate(pooled).astype(float)
