"""Strokes that a program holds in memory, read as the same values would be from a file."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats
from cogdraw.core.recording import Recording, check_length
from cogdraw.pen.formats import contact, delimited, pointer

#: SVC has the most values for a point. No picture of a drawing is so few pixels wide.
_MOST_VALUES = 7


@runtime_checkable
class DataFrame(Protocol):
    """As pandas and Polars have it."""

    @property
    def columns(self) -> Iterable[Any]: ...

    def __getitem__(self, column: Any, /) -> Any: ...


Held = NDArray[Any] | Sequence[Any] | Mapping[str, Any] | DataFrame


def holds_points(array: NDArray[Any]) -> bool:
    """Whether it has a row for each point, and is not a picture."""
    return array.dtype.names is not None or (array.ndim == 2 and 2 <= array.shape[1] <= _MOST_VALUES)


def _table(rows: Any) -> Floats:
    try:
        table = np.asarray(rows, float)
    except (ValueError, TypeError):
        table = np.zeros(0)
    if table.ndim != 2 or not len(table) or not holds_points(table):
        raise InputError(
            "expected points of 2 to 7 numbers each, such as x, y, time and pressure, or a list of strokes of those"
        )
    check_length(len(table))
    return table


def _of_strokes(strokes: Sequence[Any]) -> Recording:
    """Every point is on the paper, whatever its pressure."""
    tables = [_table(stroke) for stroke in strokes if np.size(np.asarray(stroke, object))]
    if len({table.shape[1] for table in tables}) != 1 or tables[0].shape[1] > 4:
        raise InputError(
            "give every point of every stroke the same values: x and y, then any time and pressure"
        )
    values = dict(zip(("x", "y", "time", "pressure"), np.concatenate(tables).T, strict=False))
    numbers = np.repeat(np.arange(len(tables), dtype=float), [len(table) for table in tables])
    if len(tables) > 1 and "time" in values and (np.diff([table[0, 2] for table in tables]) <= 0).all():
        del values["time"]  # It starts afresh with each stroke, so the pauses are unknown.
    return contact.recorded(values | {"stroke": numbers, "state": np.ones(len(numbers))})


def _of_columns(columns: Mapping[Any, Any]) -> Recording:
    if not all(isinstance(name, str) for name in columns):
        return delimited.of_table(_table(np.transpose(list(columns.values()))))
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t")
    writer.writerow(columns)
    writer.writerows(zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True))
    return delimited.read(text.getvalue())


def _is_flat(values: Any) -> bool:
    return isinstance(values, np.ndarray | list | tuple) and all(map(np.isscalar, values[:1]))


def _has_names(first: Any) -> bool:
    """Whether the first item is an event or a stroke of events."""
    return isinstance(first, Mapping) or (isinstance(first, list | tuple) and any(map(_has_names, first[:1])))


def recording_of(held: Held) -> Recording:
    if isinstance(held, np.ndarray):
        names = held.dtype.names
        return (
            _of_columns({name: held[name] for name in names}) if names else delimited.of_table(_table(held))
        )
    if isinstance(held, DataFrame):
        return _of_columns({name: held[name] for name in held.columns})
    if isinstance(held, Mapping):
        if all(map(_is_flat, held.values())) and len({len(values) for values in held.values()}) == 1:
            return _of_columns(held)
    elif not held or (_is_flat(held[0]) and len(held[0])):
        return delimited.of_table(_table(held))
    elif not _has_names(held[0]):
        return _of_strokes(held)
    return pointer.read(
        json.dumps(
            held,
            default=lambda value: (
                value.tolist() if isinstance(value, np.ndarray | np.generic) else str(value)
            ),
        )
    )
