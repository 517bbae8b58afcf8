"""A fitted ridge with the names of its measures, as a model folder holds it and as it scores."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any, Self

import numpy as np
import safetensors.numpy

from cogdraw.core.doubt import Doubt
from cogdraw.core.prediction import Explanation, Prediction
from cogdraw.core.result import Result
from cogdraw.learning.numeric import ridge
from cogdraw.learning.numeric.measures import drawings_in, matrix_of, names_in
from cogdraw.learning.samples import Samples

#: A test that this share of the training files had is one that the model counts on.
_NEARLY_ALL = 0.9


def values_of(samples: Samples) -> np.ndarray:
    return np.array([sample.item.value for sample in samples.all], float)


@dataclass(frozen=True)
class NumericModel:
    fitted: ridge.Ridge
    names: tuple[str, ...]
    #: By test, the scorer whose measures it learnt from, as in the `model` column.
    readers: dict[str, str]
    #: The titles of the drawings that it counts on.
    expected: tuple[str, ...]

    @classmethod
    def trained(cls, samples: Samples, seed: int) -> Self:
        results = [sample.result for sample in samples.all]
        names, signs = names_in(results)
        fitted = ridge.fit(matrix_of(results, names), signs, values_of(samples), samples.groups, seed)
        drawings = [drawings_in(result) for result in results]
        counts = Counter(title for some in drawings for title in some)
        return cls(
            fitted,
            names,
            {drawing.test: drawing.model for some in drawings for drawing in some.values()},
            tuple(title for title, count in counts.items() if count >= _NEARLY_ALL * len(results)),
        )

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        details = {"measures": self.names, "readers": self.readers, "expected": self.expected}
        return ".safetensors", safetensors.numpy.save(asdict(self.fitted)), details

    @classmethod
    def loaded(cls, weights: bytes, details: dict[str, Any]) -> Self:
        fitted = ridge.Ridge(**safetensors.numpy.load(weights))
        return cls(fitted, tuple(details["measures"]), details["readers"], tuple(details["expected"]))

    def doubts(self, result: Result) -> list[Doubt]:
        lacking = [title for title in self.expected if title not in drawings_in(result)]
        wording = "the model counts on drawings that were not scored here ({what})"
        return [Doubt("model-unfit", wording, ", ".join(lacking), scales=("prediction",))] if lacking else []

    def prediction(self, name: str, result: Result, explaining: bool) -> Prediction:
        measures = matrix_of([result], self.names)
        # Three digits of the labels' range are finer than any such prediction can be.
        digits = max(0, 2 - int(np.floor(np.log10(np.ptp(self.fitted.labels)))))
        best, low, high = (round(value, digits) for value in self.fitted.predict(measures)[0].tolist())
        pushes = zip(self.names, self.fitted.contributions(measures)[0].tolist(), strict=True)
        explanation = (
            Explanation(tuple(sorted(pushes, key=lambda pair: -abs(pair[1])))) if explaining else None
        )
        return Prediction(name, best, explanation=explanation, interval=(low, high))
