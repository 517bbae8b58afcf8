"""`python -m cogdraw.clock.simulation.handed_in` redraws the bundled recording."""

import json

import numpy as np

from cogdraw.clock.declaration import CLOCK
from cogdraw.clock.simulation.recording import record_clock
from cogdraw.core.recording import Recording
from cogdraw.simulation.digits import Digits


def as_handed_in(recording: Recording, **more: object) -> bytes:
    """A simulated recording in the form that the drawing page sends."""
    assert recording.time is not None and recording.stroke is not None
    lists = {
        "x": recording.points.real.round(1),
        "y": recording.points.imag.round(1),
        "time": recording.time.round().astype(int),
        "stroke": recording.stroke.astype(int),
    }
    ink = {name: values[recording.down].tolist() for name, values in lists.items()}
    sheet = {"instructed": 0, "earlier": [], "side": recording.sheet_side, "pointerType": "pen"}
    return json.dumps(sheet | more | ink, separators=(",", ":")).encode()


def main() -> None:
    folder = CLOCK.folder / "examples_recorded"
    folder.mkdir(exist_ok=True)
    sitting = record_clock(np.random.default_rng(0), Digits(), frozenset({"hub", "arrowheads later"}), 0.15)
    (folder / "clock.json").write_bytes(as_handed_in(sitting.recording))


if __name__ == "__main__":
    main()
