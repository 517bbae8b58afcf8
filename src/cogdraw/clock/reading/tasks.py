"""Which of a page's clocks were drawn to command, and which were copied from a printed one."""

from dataclasses import dataclass

from cogdraw.core.doubt import Doubt
from cogdraw.page.regions.holding import BESIDE, Holding
from cogdraw.page.regions.region import Region

#: In sides of a clock: the copy is plainly the one that is nearer to the model by this much.
_PLAINLY_NEARER = 0.2
_WHICH = Doubt("condition", "it is unclear whether this is the copy of the printed clock", size=0.3)


@dataclass(frozen=True)
class Task:
    condition: str
    #: Every attempt at it; or the printed face in which none was made.
    attempts: tuple[Region, ...]
    doubts: tuple[Doubt, ...] = ()


def tasks_of(held: Holding) -> list[Task]:
    """The command first. The clock nearest to a printed one is its copy."""
    attempts = held.attempts or held.blanks
    if not (attempts and held.models):
        return [Task("command", attempts)] if attempts else []
    gaps = {attempt: min(attempt.gap(model) for model in held.models) for attempt in attempts}
    copy, *others = sorted(attempts, key=lambda attempt: gaps[attempt])
    plain = gaps[others[0]] - gaps[copy] > _PLAINLY_NEARER if others else gaps[copy] < BESIDE
    doubts = () if plain else (_WHICH,)
    command = [Task("command", tuple(others), doubts)] if others else []
    return [*command, Task("copy", (copy,), doubts)]
