"""What is wrong with a drawing."""

from dataclasses import dataclass

from cogdraw.core.remark import Remark


@dataclass(frozen=True)
class Fault(Remark):
    """`size` is the measure that went past its tolerance. `scales` are those on which it cost a point."""


Faults = tuple[Fault, ...]


def when(condition: object, fault: Fault) -> Faults:
    return (fault,) if condition else ()
