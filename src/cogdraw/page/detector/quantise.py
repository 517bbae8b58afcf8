"""A detector in 8-bit arithmetic, which runs over twice as fast and is a quarter of the size. Needs the `train` extra."""

import logging
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import onnx
from numpy.random import Generator
from onnxruntime.quantization import QuantType, quantize_static

from cogdraw.core.geometry import Floats
from cogdraw.page.detector.example import Example

#: The simulated views that set each layer's range.
_VIEWS = 64
#: These give the outputs, which stay in floats so that positions and odds are not rounded.
_LAST_LAYERS = {"maps.weight", "traits.weight"}


class _Views:
    def __init__(self, views: Iterator[dict[str, Floats]]) -> None:
        self.get_next = lambda: next(views, None)


def quantised(exported: bytes, simulate: Callable[[Generator], Example]) -> bytes:
    rng = np.random.default_rng(0)
    return quantised_on(exported, (simulate(rng).view for _ in range(_VIEWS)))


def quantised_on(exported: bytes, views: Iterable[Floats]) -> bytes:
    model = onnx.load_from_string(exported)
    logging.getLogger().setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder:
        quantize_static(
            model,
            path := Path(folder, "detector.onnx"),
            _Views({"view": view[None, None]} for view in views),
            op_types_to_quantize=["Conv", "Add", "Relu", "Resize"],
            nodes_to_exclude=[node.name for node in model.graph.node if _LAST_LAYERS & set(node.input)],
            activation_type=QuantType.QUInt8,
            per_channel=True,
            # Seven bits to a weight, or sums would overflow on processors without VNNI, and scores differ there.
            reduce_range=True,
        )
        return path.read_bytes()
