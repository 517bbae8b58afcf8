"""A time on the dial."""

import re
from dataclasses import dataclass

from cogdraw.core.errors import UsageError

_HOURS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_MINUTES = {5: "five", 10: "ten", 15: "a quarter", 20: "twenty", 25: "twenty-five", 30: "half"}


@dataclass(frozen=True)
class Time:
    #: 1 to 12.
    hour: int
    minute: int

    @classmethod
    def parse(cls, text: str) -> "Time":
        typed = re.fullmatch(r"\s*([01]?\d|2[0-4])[:.h]([0-5]\d)\s*([ap]\.?m\.?)?\s*", text, re.IGNORECASE)
        if not typed:
            raise UsageError(f"the time {text!r} is not hours and minutes. Write it like 11:10 or 8:20")
        return cls(int(typed[1]) % 12 or 12, int(typed[2]))

    def __str__(self) -> str:
        return f"{self.hour}:{self.minute:02}"

    @property
    def spoken(self) -> str:
        """As an examiner says it. In figures it would give away where the minute hand goes."""
        minutes = min(self.minute, 60 - self.minute)
        hour = _HOURS[(self.hour - (self.minute <= 30)) % 12]
        if not minutes:
            return f"{hour} o'clock"
        return f"{_MINUTES.get(minutes, f'{minutes} minutes')} {'past' if self.minute <= 30 else 'to'} {hour}"

    @property
    def hour_hand_at(self) -> float:
        """Where the hour hand belongs, in numerals: 11.17 is just past the 11."""
        return self.hour % 12 + self.minute / 60

    @property
    def minute_hand_at(self) -> float:
        return self.minute / 5


USUAL_TIME = Time(11, 10)


def numerals_apart(one: float, other: float) -> float:
    """Of two places on the dial, the shorter way round."""
    return abs((one - other + 6) % 12 - 6)
