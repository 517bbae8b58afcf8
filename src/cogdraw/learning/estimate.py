"""A figure with its interval, and how several are shown."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from cogdraw.output.frames import frame_of

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Estimate:
    """A figure as `value`, with its 95% interval as `low` and `high`. They are `None` if the data cannot give it."""

    value: float | None
    low: float | None
    high: float | None


def figure_rows(estimates: Mapping[str, Estimate]) -> list[tuple[str, str, str]]:
    rows = [
        (name.replace("_", " "), f"{one.value:.3f}", f"{one.low:.3f} to {one.high:.3f}")
        for name, one in estimates.items()
        if one.value is not None
    ]
    return [("", "value", "95% interval"), *rows]


def figures_frame(methods: Iterable[tuple[str, int | None, Mapping[str, Estimate]]]) -> "DataFrame":
    """From each method's title, the number of drawings that it was tested on, and its figures."""
    return frame_of(
        {"method": title, "figure": name, **asdict(estimate), "drawings": drawings}
        for title, drawings, estimates in methods
        for name, estimate in estimates.items()
    )
