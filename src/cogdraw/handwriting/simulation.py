"""Simulated rows of joined loops (llll). `python -m cogdraw.handwriting.simulation` rewrites the bundled examples."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Floats
from cogdraw.core.recording import Recording
from cogdraw.handwriting.declaration import HANDWRITING
from cogdraw.simulation import pen

UNITS_PER_MM = 200


@dataclass(frozen=True)
class Hand:
    height_mm: float = 10
    loop_s: float = 0.7
    #: How far the top of a loop lies to the right of its foot, as a share of its height.
    lean: float = 0.2
    #: Each loop's height over the one before.
    shrink: float = 1
    #: Of a 4 to 7 Hz tremor, as a share of the height.
    tremor: float = 0
    #: The chance that a loop has a stop, and how long that lasts.
    stops: float = 0
    stop_s: float = 0.25
    #: Spreads a stop's time over this much more of the loop, so that the pen only slows.
    lingering: float = 0

    @classmethod
    def random(cls, rng: Generator) -> "Hand":
        return cls(
            rng.uniform(7, 14), rng.uniform(0.5, 0.9), rng.uniform(-0.1, 0.45), rng.uniform(0.97, 1.02)
        )


@dataclass(frozen=True)
class Written:
    recording: Recording
    #: When each planted stop is at its middle, in seconds from the start.
    stops_s: Floats


def write_rows(rng: Generator, hand: Hand, rows: int = 4, loops: int = 4, hz: float = 133) -> Written:
    """In SVC's manner: milliseconds, y up, and the pen reported in the air."""
    parts, stops, clock = [], [], 0.0
    for row in range(rows):
        # The phase counts loops, and runs a little over at each end for the entry and exit strokes.
        phase = np.linspace(-0.08, loops + 0.12, 400 * loops)
        slowness = hand.loop_s * np.exp(0.1 * pen.drift(rng, len(phase), loops))
        planted = [
            loop + rng.choice([0.25, 0.75]) + rng.uniform(-0.1, 0.1)
            for loop in range(loops)
            if rng.random() < hand.stops
        ]
        step = phase[1] - phase[0]
        for place in planted:  # The pen slows into the stop and out of it.
            for share, width in ((0.8, 0.003), (0.2, 0.025)):
                bump = np.exp(-0.5 * ((phase - place) / (width + hand.lingering)) ** 2)
                slowness = slowness + share * hand.stop_s * bump / (bump.sum() * step)
        elapsed = (slowness * step).cumsum()
        stops += [clock + np.interp(place, phase, elapsed) for place in planted]
        seconds = np.arange(0, elapsed[-1], 1 / hz)
        at = np.interp(seconds, elapsed, phase)
        size = hand.height_mm * hand.shrink**at * (1 + 0.05 * pen.drift(rng, len(at), loops))
        y = size * (1 - np.cos(2 * np.pi * at)) / 2
        x = 0.55 * hand.height_mm * at + 0.2 * size * np.sin(2 * np.pi * at) + hand.lean * y
        shake = (
            hand.tremor
            * hand.height_mm
            * np.sin(2 * np.pi * rng.uniform(4, 7) * seconds)
            * pen.turn(rng.uniform(0, 180))
        )
        points = x + 1j * (y - 2.2 * hand.height_mm * row) + shake
        pressure = 500 + 120 * np.sin(2 * np.pi * at + 3) + 30 * pen.drift(rng, len(at), 6)
        parts.append((points, clock + seconds, pressure))
        clock += seconds[-1] + 0.8
        parts.append((points[-1:] + 2j, np.array([clock - 0.75]), np.zeros(1)))
    points, seconds, pressure = map(np.concatenate, zip(*parts, strict=True))
    placed = np.round((points + 30 + 150j) * UNITS_PER_MM)
    return Written(
        Recording(placed, np.round(1000 * seconds), pressure > 0, pressure.round()), np.array(stops)
    )


def save_svc(recording: Recording, path: Path) -> None:
    assert recording.time is not None and recording.pressure is not None
    tilt = np.zeros(len(recording.points))
    columns = (
        recording.points.real,
        recording.points.imag,
        recording.time,
        recording.down,
        tilt,
        tilt,
        recording.pressure,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.column_stack(columns), "%d", header=str(len(tilt)), comments="")


def main() -> None:
    fluent = Hand()
    hands = {
        "fluent": fluent,
        "micrographia": replace(fluent, shrink=0.86),
        "tremor-and-stops": Hand(10, 1.2, tremor=0.02, stops=0.4),
    }
    for name, hand in hands.items():
        save_svc(
            write_rows(np.random.default_rng(0), hand, rows=2).recording,
            HANDWRITING.examples / f"{name}.svc",
        )


if __name__ == "__main__":
    main()
