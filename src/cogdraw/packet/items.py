"""What a visit's packet can hold: each picture test, under each of its conditions."""

from dataclasses import dataclass, replace

from cogdraw.clock.declaration import CLOCK
from cogdraw.core.result import Result
from cogdraw.core.scale import Scale
from cogdraw.core.test import Test
from cogdraw.cube.declaration import CUBE
from cogdraw.pentagons.declaration import PENTAGONS
from cogdraw.trail.declaration import TRAIL

#: In the order of their columns.
TESTS = (CLOCK, CUBE, TRAIL, PENTAGONS)


@dataclass(frozen=True)
class Item:
    test: Test
    #: None for the usual one.
    condition: str | None = None

    @classmethod
    def of(cls, row: Result) -> "Item":
        test = next(test for test in TESTS if test.name == row.test)
        return cls(test, row.condition if row.condition in test.conditions[1:] else None)

    @property
    def name(self) -> str:
        return self.column(self.test.name)

    @property
    def title(self) -> str:
        return self.titled(self.test.title)

    def column(self, own: str) -> str:
        return self.test.item_column(own, self.condition)

    def titled(self, own: str) -> str:
        return own if self.condition is None else f"{own}, {self.condition}"

    def scale(self, own: Scale) -> Scale:
        """One of its test's scales, under the name that it has in a packet's row."""
        if self.condition is None:
            return own
        parts = tuple(map(self.scale, own.parts))
        return replace(own, column=self.column(own.column), title=self.titled(own.title), parts=parts)


ITEMS = (
    *(Item(test) for test in TESTS),
    *(Item(test, condition) for test in TESTS for condition in test.conditions[1:]),
)
MOCA_SHEET = (Item(TRAIL), Item(CUBE), Item(CLOCK))
