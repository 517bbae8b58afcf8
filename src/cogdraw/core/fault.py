"""What is wrong with a drawing."""

from dataclasses import dataclass

from cogdraw.core.remark import Remark


@dataclass(frozen=True)
class Fault(Remark):
    """Something that is wrong with a drawing. `str()` gives it as a sentence."""


Faults = tuple[Fault, ...]


def when(condition: object, fault: Fault) -> Faults:
    return (fault,) if condition else ()
