"""Whether a batch's clocks were asked for the time that they are scored against."""

from collections import Counter
from collections.abc import Iterable, Iterator

from cogdraw.clock.result import ClockResult
from cogdraw.clock.time import Time
from cogdraw.core.errors import UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Say

#: Fewer clocks than this can agree by chance.
_FEWEST_AGREEING = 3
#: Results wait until this many clocks have shown a time, or this many pages have gone by.
_ENOUGH_CLOCKS, _MOST_WAITING = 30, 400


def _another(shown: Counter[str], time: Time) -> str | None:
    """Says so if most of the clocks that show a time agree on one that is not `time`."""
    for other, count in shown.most_common(1):
        if other != str(time) and count >= _FEWEST_AGREEING and 2 * count > shown.total():
            return other
    return None


def _tally(shown: Counter[str], other: str) -> str:
    return f"{shown[other]:,} of the {shown.total():,} clocks that show a time show {other}"


def _counted(results: Iterable[Result], shown: Counter[str]) -> Iterator[Result]:
    for result in results:
        if isinstance(result, ClockResult) and result.time_shown:
            shown[result.time_shown] += 1
        yield result


def given(results: Iterable[Result], time: Time, say: Say) -> Iterator[Result]:
    """The user's word stands, and the summary tells them if the clocks disagree."""
    shown: Counter[str] = Counter()
    yield from _counted(results, shown)
    if other := _another(shown, time):
        say(f"The time asked was given as {time}, but {_tally(shown, other)}. Check --time.")
    elif shown:
        say(f"The time asked was given as {time}.")


def assumed(results: Iterable[Result], time: Time) -> Iterator[Result]:
    """Nothing is passed on, and so nothing written, until the first clocks have borne the time out."""
    shown: Counter[str] = Counter()

    def check() -> None:
        if other := _another(shown, time):
            raise UsageError(
                f"no --time was given, so {time} was assumed, but {_tally(shown, other)}. "
                f"Run it again with the time that was asked for: --time {other} or --time {time}"
            )

    counted, waiting = _counted(results, shown), []
    for result in counted:
        waiting.append(result)
        if shown.total() >= _ENOUGH_CLOCKS or len(waiting) >= _MOST_WAITING:
            break
    check()
    yield from waiting
    waiting.clear()
    for result in counted:
        check()
        yield result
