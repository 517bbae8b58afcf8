"""Labels that are numbers to predict, and how they are told from classes."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cogdraw.core.errors import UsageError
from cogdraw.core.test import Test
from cogdraw.learning.dataset import Dataset
from cogdraw.tables.cells import numbers
from cogdraw.tables.table import Table

#: The one method that predicts a number.
RIDGE = "ridge"
#: No drawing's scale runs past this, so labels that do are more likely a total than classes.
_LONGEST_SCALE = 10
_FEWEST_IN_A_CLASS = 3
_CODE_FOR_UNKNOWN = re.compile(r"-\d+|([789])\1+|9+[5-8]")


def asked_for_numbers(test: Test, methods: Sequence[str], about_classes: bool) -> bool | None:
    """None leaves it to the labels. `about_classes` says that an option was given which only classes have."""
    if RIDGE not in methods and not test.of_whole_files:
        return False if methods or about_classes else None
    if others := [name for name in methods if name != RIDGE]:
        raise UsageError(
            f"{RIDGE} predicts a number, and {others[0]} does not. "
            + (f"A {test.name} has only {RIDGE}" if test.of_whole_files else "Run them one after the other")
        )
    if about_classes:
        raise UsageError(
            f"{RIDGE} predicts a number and has no settings, so it takes none of "
            "--scale, --reversed, --merge-up-to, --only, --against and --set"
        )
    return True


def seem_numeric(table: Table, column: str, test: Test) -> bool:
    """Too many different numbers to be classes, or high ones too thinly spread. Never a column named after a scale."""
    if test.of_whole_files:  # Which has no method for classes.
        return column not in test.judged
    texts = [row.cells[column] for row in table.rows]
    found = [float(text.replace(",", ".")) for text in texts if re.fullmatch(r"[+-]?\d*[.,]?\d+", text)]
    if len(found) <= len(texts) / 2 or any(f"_{column}_" in f"_{scale}_" for scale in test.judged):
        return False
    counts = np.unique(found, return_counts=True)[1]
    return len(counts) > _LONGEST_SCALE + 1 or bool(
        np.median(found) > _LONGEST_SCALE and counts.min() < _FEWEST_IN_A_CLASS
    )


def numbers_in(table: Table, column: str) -> list[float]:
    """A 99 or a -9 far from all the rest stands for unknown in many tables, and would pull the whole fit."""
    values = numbers(table, column)
    usual = [value for value in values if not _CODE_FOR_UNKNOWN.fullmatch(f"{value:g}")]
    if len(usual) > len(values) / 2:
        low, high = min(usual), max(usual)
        # A total that is never negative has no use for a minus sign.
        floor = 0 if low >= 0 and np.median(usual) > _LONGEST_SCALE else 2 * low - high
        for row, value in zip(table.rows, values, strict=True):
            if not floor <= value <= 2 * high - low:
                raise UsageError(
                    f"{table.path}, row {row.number}: {column} is {value:g}, and the others run from {low:g} to "
                    f"{high:g}. If it means unknown, leave the cell empty"
                )
    return values


def halved(dataset: Dataset) -> Dataset:
    """The lower and the upper half become classes, which keeps splits even and lets an audit look for shortcuts."""
    values = []
    for item in dataset.items:
        if isinstance(item.label, str):
            raise UsageError(f"{RIDGE} predicts a number, and the label {item.label!r} is not one")
        values.append(float(item.label) if item.value is None else item.value)
    # Ties are broken by chance, since the order of the rows may follow the order of recording.
    ranks = np.lexsort((np.random.default_rng(0).random(len(values)), np.array(values))).argsort()
    items = tuple(
        replace(item, label=int(rank >= len(values) / 2), value=value)
        for item, value, rank in zip(dataset.items, values, ranks, strict=True)
    )
    return replace(dataset, items=items)
