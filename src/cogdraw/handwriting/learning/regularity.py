"""How practised the writing is: whether letters repeat, speed follows shape, and the pen moves on without delay."""

import numpy as np

from cogdraw.core.geometry import Floats, Points
from cogdraw.handwriting.reading.kinematics import Writing
from cogdraw.handwriting.reading.motion import RATE_HZ

_POINTS = 16
#: A letter's twin is looked for among this many loops on each side.
_NEIGHBOURS = 16
_SPEED_LAGS_S, _PRESSURE_LAGS_S = (0.03, 0.08, 0.2, 0.5, 1.5), (0.03, 0.1, 0.3)


def _correlation(one: Floats, other: Floats) -> float:
    if len(one) < 3:
        return np.nan
    one, other = one - one.mean(), other - other.mean()
    return float(one @ other / (np.sqrt(one @ one * (other @ other)) or np.nan))


def _moment(values: Floats, power: int) -> float:
    centred = values - values.mean()
    return float((centred**power).mean() / (centred.std() or np.nan) ** power)


def _median(values: Floats) -> float:
    return float(np.median(values)) if len(values) else np.nan


def _from_nearest(curves: Points) -> Floats:
    nearest = np.full(len(curves), np.inf)
    for apart in range(1, min(_NEIGHBOURS + 1, len(curves))):
        distances = np.linalg.norm(curves[apart:] - curves[:-apart], axis=1)
        nearest[apart:], nearest[:-apart] = (
            np.minimum(nearest[apart:], distances),
            np.minimum(nearest[:-apart], distances),
        )
    return np.asarray(nearest[np.isfinite(nearest)])


def unlikeness(writing: Writing) -> dict[str, Floats]:
    """For each loop, how far it is from the most similar one nearby, whatever their sizes."""
    motion, first, last = writing.motion, writing.cuts.start, writing.cuts.end - 1
    steps, travelled = np.arange(len(motion.speed)), (motion.speed + 1e-9).cumsum()
    shapes = np.interp(np.linspace(travelled[first], travelled[last], _POINTS).T, travelled, motion.position)
    velocities = np.interp(np.linspace(first, last, _POINTS).T, steps, motion.velocity)
    return {
        "unlikeness of shapes": _from_nearest(
            (shapes - shapes.mean(1, keepdims=True)) / writing.height[:, None]
        ),
        "unlikeness of movements": _from_nearest(velocities / writing.mean(motion.speed)[:, None]),
    }


def coupling(writing: Writing) -> dict[str, float]:
    """A fluent pen slows in a bend by a power law, and takes about as long over a large letter as over a small one."""
    motion = writing.motion
    speed = np.log(motion.speed / (np.median(motion.speed) or 1) + 1e-3)
    pressure = np.ones(len(speed)) if motion.pressure is None else motion.pressure
    turning = np.abs(np.angle(motion.velocity[1:] * motion.velocity[:-1].conj()))
    moving = np.flatnonzero((speed[1:] > np.log(0.2)) & (turning > 1e-4)) + 1
    curvature = np.log(turning[moving - 1]) - speed[moving]
    with_bends = _correlation(curvature, speed[moving])
    exponent = np.nan if np.isnan(with_bends) else with_bends * speed[moving].std() / curvature.std()
    found = {
        "slowing in bends, exponent": float(exponent),
        "slowing in bends, correlation": with_bends,
        "pressure with speed": _correlation(pressure[moving], speed[moving]),
        "duration with height": _correlation(np.log(writing.height), np.log(writing.duration_s)),
        "speed, skew": _moment(speed, 3),
        "speed, kurtosis": _moment(speed, 4),
        "pressure, skew": _moment(pressure, 3),
    }
    for name, values, lags_s in (("speed", speed, _SPEED_LAGS_S), ("pressure", pressure, _PRESSURE_LAGS_S)):
        for lag_s in lags_s:
            lag = round(lag_s * RATE_HZ)
            found[f"steadiness of {name}, over {lag_s} s"] = _correlation(values[lag:], values[:-lag])
    return found


def transitions(writing: Writing, lifts_s: Floats) -> dict[str, float]:
    """Between strokes and between rows. Lengths are in tall letters."""
    position, starts, row = writing.motion.position, writing.motion.bounds[1:-1], writing.cuts.row
    tall = np.percentile(writing.height, 85)
    baselines = np.bincount(row, position[writing.cuts.end - 1].imag) / np.bincount(row)
    hops, lifts = np.abs(position[starts] - position[starts - 1]) / tall, np.log(lifts_s + 1e-3)
    found = {
        "spacing of the rows": _median(np.log(np.abs(np.diff(baselines)) / tall + 0.02)),
        "lift duration, within words": _median(lifts[hops < 1]),
        "lift duration, between words": _median(lifts[hops >= 1]),
        "lift duration, share long": float((lifts_s > 1).mean()) if len(lifts) else np.nan,
        "lift duration, share brief": float((lifts_s < 0.15).mean()) if len(lifts) else np.nan,
    }
    for name, values in (("lift duration", lifts), ("hop between strokes", np.log(hops + 0.02))):
        for share in (25, 50, 75):
            found[f"{name}, percentile {share}"] = (
                float(np.percentile(values, share)) if len(values) else np.nan
            )
    return found
