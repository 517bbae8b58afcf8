"""Whether a model can be trusted with a recording. Most devices' units are unknown, so a new device is a new problem."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.result import Result
from cogdraw.handwriting.result import HandwritingResult
from cogdraw.learning.samples import Samples

#: A recording this many times beyond all that a model was trained on is of another kind.
_BEYOND = 1.5


def results_of(samples: Samples) -> list[HandwritingResult]:
    """With the ages that came with the labels."""
    return [
        sample.result if sample.item.age is None else replace(sample.result, age_years=sample.item.age)
        for sample in samples.all
        if isinstance(sample.result, HandwritingResult)
    ]


def _sizes(result: HandwritingResult) -> dict[str, float]:
    height = result.height_mm or result.height_units
    sizes = {"loop height": height, "number of loops": result.loops, "pressure": result.pressure_units}
    return {name: value for name, value in sizes.items() if value is not None}


@dataclass(frozen=True)
class Familiar:
    """What the training recordings were like."""

    in_millimetres: bool
    ranges: dict[str, Sequence[float]]

    @classmethod
    def of(cls, *parts: Samples) -> "Familiar":
        if len(parts[0].classes) != 2:
            raise UsageError(
                f"a handwriting screen takes two classes, and there are {len(parts[0].classes)}. Use --only"
            )
        results = [result for part in parts for result in results_of(part)]
        known = {result.units_per_mm is not None for result in results}
        if len(known) > 1:
            raise UsageError(
                "some recordings give millimetres and others unknown units. Train on one device's files"
            )
        sizes = [_sizes(result) for result in results]
        spans = {name: [size[name] for size in sizes if name in size] for name in sizes[0]}
        return cls(known.pop(), {name: (min(values), max(values)) for name, values in spans.items()})

    @property
    def details(self) -> dict[str, Any]:
        return {"familiar": asdict(self)}

    def doubts(self, result: Result) -> list[str]:
        assert isinstance(result, HandwritingResult)
        if self.in_millimetres != (result.units_per_mm is not None):
            cure = (
                "Give --units-per-mm" if self.in_millimetres else "Leave out --units-per-mm, or train with it"
            )
            raise InputError(
                f"the model was trained {'in' if self.in_millimetres else 'without'} millimetres. {cure}"
            )
        sizes = _sizes(result)
        return [
            f"its {name} is unlike any that the model was trained on, as from another device or task"
            for name, (low, high) in self.ranges.items()
            if not low / _BEYOND <= sizes.get(name, -1) <= high * _BEYOND
        ]
