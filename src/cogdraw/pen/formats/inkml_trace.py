"""The text of one InkML trace: decimal, hexadecimal and true-or-false values, and their differences."""

import re
from dataclasses import dataclass

import numpy as np

from cogdraw.core.geometry import Floats

_VALUE = re.compile(
    r"""\s*([!'"]?)\s*(?:([-+]?)\s*(#[0-9A-Fa-f]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|([*?TF]))|(\S)"""
)
_ORDERS = {"!": 0, "'": 1, '"': 2}


@dataclass
class Channel:
    """Where a channel has got to. A prefix makes its values first or second differences from there on."""

    value: float = 0.0
    change: float = 0.0
    second_change: float = 0.0
    order: int = 0

    def advance(self, given: float | None) -> None:
        """None repeats the last value, or the last difference of the present order."""
        if self.order == 0:
            change = 0.0 if given is None else given - self.value
        elif self.order == 1:
            change = self.change if given is None else given
        else:
            change = self.change + (self.second_change if given is None else given)
        self.value = given if self.order == 0 and given is not None else self.value + change
        self.change, self.second_change = change, change - self.change


def values_of(text: str, channels: list[Channel]) -> Floats:
    """A row for each point. A channel that a point leaves out, or gives as `?`, keeps its value."""
    rows = []
    for channel in channels:
        channel.order = 0
    for point in filter(str.strip, text.split(",")):
        found = _VALUE.findall(point.strip())
        if len(found) < min(len(channels), 2) or any(stray for *_, stray in found):
            raise ValueError(f"a point reads {point.strip()[:30]!r}")
        for channel, (prefix, sign, number, word, _) in zip(channels, found, strict=False):
            channel.order = _ORDERS.get(prefix, channel.order)
            if number:
                size = float(int(number[1:], 16) if number[0] == "#" else number)
                channel.advance(-size if sign == "-" else size)
            elif word == "*":
                channel.advance(None)
            elif word != "?":
                channel.value = float(word == "T")
        rows.append([channel.value for channel in channels])
    return np.array(rows).reshape(-1, len(channels))
