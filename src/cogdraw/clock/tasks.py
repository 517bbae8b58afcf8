"""The ways in which a tablet asks for a clock."""

from collections.abc import Mapping

import numpy as np

from cogdraw.clock.time import Time
from cogdraw.core.geometry import Points, heading
from cogdraw.core.test import Exemplar, Task

_MIDDLE = 500 + 500j
_CIRCLE = heading(np.linspace(0, 360, 181))
#: Lengths on the printed clock, in the units of the sheet.
_FACE, _NUMERALS, _HOUR_HAND, _MINUTE_HAND, _BARB = 460, 375, 200, 310, 45
_PRE_DRAWN_FACE = 400


def _time(settings: Mapping[str, object]) -> Time:
    return Time.parse(str(settings["time"]))


def _to_command(settings: Mapping[str, object]) -> str:
    time = _time(settings).spoken
    return f"Please draw a clock face with all its numbers. Then draw the hands so that it shows {time}."


def _in_a_face(settings: Mapping[str, object]) -> str:
    time = _time(settings).spoken
    return f"This circle is a clock face. Please put in all its numbers. Then draw the hands so that it shows {time}."


def _hand(bearing_deg: float, length: float) -> list[Points]:
    tip = _MIDDLE + length * heading(bearing_deg)
    left, right = (tip - _BARB * heading(bearing_deg + side) for side in (-25, 25))
    return [np.array([_MIDDLE, tip]), np.array([left, tip, right])]


def _printed_clock(settings: Mapping[str, object]) -> Exemplar:
    time = _time(settings)
    hands = _hand(30 * time.hour + time.minute / 2, _HOUR_HAND) + _hand(6 * time.minute, _MINUTE_HAND)
    numerals = [(complex(_MIDDLE + _NUMERALS * heading(30 * hour)), str(hour)) for hour in range(1, 13)]
    return Exemplar([_MIDDLE + _FACE * _CIRCLE, *hands], numerals)


COMMAND = Task(_to_command)
IN_A_FACE = Task(
    _in_a_face,
    printed=lambda: [_MIDDLE + _PRE_DRAWN_FACE * _CIRCLE],
    name="in-a-face",
    title="Clock in a pre-drawn face",
)
COPY = Task(
    lambda _: "Please copy this clock onto the empty sheet.",
    exemplar=_printed_clock,
    name="copy",
    title="Clock, copied",
    condition="copy",
)
