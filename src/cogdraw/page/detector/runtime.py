"""Run a trained detector, without PyTorch and without the network."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Floats, Pixels
from cogdraw.page.detector.detection import Detection, Look, softmax
from cogdraw.page.detector.vocabulary import Vocabulary

# ONNX Runtime reports usage to its maker unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()


def open_session(weights: bytes) -> Any:
    """From bytes, so that a model cannot name other files to be read."""
    options = onnxruntime.SessionOptions()
    # A batch spreads pages over the cores, which scales better than splitting one small network.
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


class _Loaded:
    def __init__(self, weights: bytes) -> None:
        self._session = open_session(weights)
        #: Changes whenever the weights do.
        self.fingerprint = hashlib.sha256(weights).hexdigest()[:8]


class Classifier(_Loaded):
    def classify(self, views: Floats) -> Floats:
        """The probability of each class, for each of a stack of views."""
        return softmax(self._session.run(None, {"view": views[:, None]})[0].astype(float))


class Detector(_Loaded):
    def __init__(self, vocabulary: Vocabulary, weights: bytes) -> None:
        super().__init__(weights)
        self.vocabulary = vocabulary

    def detect(self, ink: Pixels, frame: Frame) -> Detection:
        view = full_strength(frame.view(ink))
        maps, traits, whole = self._session.run(None, {"view": view[None, None]})
        probabilities = 1 / (1 + np.exp(-np.maximum(maps[0], -30)))
        return Detection(self.vocabulary, (Look(frame, view, probabilities, traits[0], whole[0]),))


@cache
def shipped(vocabulary: Vocabulary, path: Path) -> Detector:
    """A detector that comes with the package, loaded once in each process."""
    return Detector(vocabulary, path.read_bytes())


@cache
def shipped_classifier(path: Path) -> Classifier:
    return Classifier(path.read_bytes())
