"""The two networks that come with the package, each loaded when it is first needed."""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from cogdraw.core.geometry import Floats
from cogdraw.page.detector.runtime import open_session

Name = Literal["finder", "namer"]


def _weights(name: Name) -> bytes:
    return Path(__file__).with_name(f"{name}.onnx").read_bytes()


_session = cache(lambda name: open_session(_weights(name)))


def run(name: Name, view: Floats) -> list[Floats]:
    return [output[0] for output in _session(name).run(None, {"view": view[None, None]})]


def chance(logits: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))
