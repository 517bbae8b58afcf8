"""The two shipped networks, each loaded once in a process."""

from functools import cache
from pathlib import Path
from typing import Any

from cogdraw.core.fingerprint import fingerprint_of_weights
from cogdraw.core.geometry import Floats
from cogdraw.page.detector.runtime import open_session

_FOLDER = Path(__file__).parents[1]


@cache
def _session(name: str) -> Any:
    return open_session((_FOLDER / f"{name}.onnx").read_bytes())


@cache
def fingerprint() -> str:
    """Changes whenever either network does."""
    return fingerprint_of_weights(sorted(_FOLDER.glob("*.onnx")))


def label_odds(circles: Floats) -> Floats:
    """For each view of a circle, the log odds of each label and, last, of none."""
    odds: Floats = _session("labels").run(None, {"circles": circles[:, None]})[0]
    return odds


def line_odds(view_and_discs: Floats) -> Floats:
    """For each pixel, the log odds that the middle of the person's line is there."""
    odds: Floats = _session("line").run(None, {"trail": view_and_discs[None]})[0][0, 0]
    return odds
