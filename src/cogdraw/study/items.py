"""A visit's items: each a test under one of its conditions."""

from typing import NamedTuple

from cogdraw.core.errors import UsageError
from cogdraw.registry import TESTS, declared


class Item(NamedTuple):
    test: str
    #: Empty for the test's usual one.
    condition: str = ""

    @classmethod
    def of(cls, test: str, condition: str | None) -> "Item":
        conditions = declared(test).conditions
        if condition and condition not in conditions:
            raise UsageError(
                f"the {test} test has no condition {condition!r}. It has: {', '.join(conditions) or 'none'}"
            )
        return cls(test, condition if condition and condition in conditions[1:] else "")

    @property
    def name(self) -> str:
        return f"{self.test}-{self.condition}" if self.condition else self.test

    @property
    def title(self) -> str:
        title = declared(self.test).title
        return f"{title} ({self.condition})" if self.condition else title

    @property
    def place(self) -> tuple[int, str]:
        """For sorting, in the order of the tests."""
        return list(TESTS).index(self.test), self.condition
