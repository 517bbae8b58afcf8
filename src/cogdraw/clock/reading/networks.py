"""The two networks that come with the package, and their calibration. `MODEL_CARD.md` describes them."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from cogdraw.clock.reading.vocabulary import CLOCK
from cogdraw.core.fingerprint import fingerprint_of_weights
from cogdraw.core.geometry import Floats
from cogdraw.page.detector.runtime import Classifier, Detector, shipped, shipped_classifier

_DETECTOR, _CLOSE_READER, _CALIBRATION = (
    Path(__file__).parents[1] / name for name in ("detector.onnx", "close_reader.onnx", "calibration.json")
)
#: By name, the weights that turn some evidence into log odds. `cogdraw.clock.training.calibration` fits them.
WEIGHTS: dict[str, Floats] = {
    name: np.array(weights) for name, weights in json.loads(_CALIBRATION.read_bytes()).items()
}


def detector() -> Detector:
    return shipped(CLOCK, _DETECTOR)


def close_reader() -> Classifier:
    return shipped_classifier(_CLOSE_READER)


@cache
def fingerprint() -> str:
    """Changes whenever any of the three files does."""
    return fingerprint_of_weights((_DETECTOR, _CLOSE_READER, _CALIBRATION))
