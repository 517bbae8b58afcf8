"""SVC, and any other text with a point on each line, with or without a header."""

import re
from dataclasses import dataclass, replace

import numpy as np

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Floats
from cogdraw.core.recording import TIME_UNITS_S, Recording
from cogdraw.pen.formats import contact, thousands

_NUMBER = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?"
_ANY_NUMBER = "|".join((_NUMBER, *thousands.GROUPED.values()))
#: A header, once lowered and without its unit, for each of a point's values.
_NAMES = {
    "x": r"(pos(ition)?|client|page|offset)? ?x ?(pos(ition)?|coord(inate)?)?",
    "y": r"(pos(ition)?|client|page|offset)? ?y ?(pos(ition)?|coord(inate)?)?",
    "time": r"t|ts|time ?(stamp)?",
    "pressure": r"p|(pen |normal ?|tip )?(press(ure)?|force)( raw| norm(ali[sz]ed)?)?",
    "state": r"pen ?(status|state|down)?|buttons|button (status|state)|(is )?down|on surface|touch(ing)?|(in )?contact",
    "stroke": r"stroke ?(id|index|number)?",
    "pointer": r"(pointer|touch|finger) ?id",
}
_UNITS = {
    "s": "s",
    "sec": "s",
    "seconds": "s",
    "ms": "ms",
    "msec": "ms",
    "milliseconds": "ms",
    "us": "us",
    "μs": "us",
    "mm": "mm",
    "cm": "cm",
    "px": "px",
}
_UNITS_PER_MM = {"mm": 1.0, "cm": 0.1}
_EVENT_NAMES = r"type|event|action|phase|stat(e|us)"
_ANGLES = r"tilt|azimuth|altitude|twist|angle"
#: Such as #N/A and #DIV/0!, which would pass for a comment.
_ERROR_CELL = r"(?im)^#(n/a|div/0!|(value|ref|num)!|name\?)"
_HEAD_LINES = 60
#: Fewer lines of bare numbers than this are more likely something else, such as a picture's boxes.
_LEAST_LINES = 12


@dataclass(frozen=True)
class _Shape:
    #: The index of the first line of points, and what separates its values; None is any space.
    start: int
    separator: str | None
    #: For each of a point's values that the header names: its column and its unit.
    named: dict[str, tuple[int, str]]


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip(' "') for cell in line.split(separator)]


def _header(cells: list[str]) -> dict[str, tuple[int, str]]:
    named: dict[str, tuple[int, str]] = {}
    for column, cell in enumerate(cells):
        if re.fullmatch(r"[\d\s.,;+-]*", cell):  # Most lines that are asked are points.
            continue
        words = re.findall(r"[^\W_]+", cell.casefold())
        unit = _UNITS[words.pop()] if len(words) > 1 and words[-1] in _UNITS else ""
        for role, pattern in _NAMES.items():
            if re.fullmatch(pattern, " ".join(words)):
                named.setdefault(role, (column, unit))
    return named


def _shape(lines: list[str]) -> _Shape | None:
    titled = False
    for index, line in enumerate(lines[:_HEAD_LINES]):
        # The comma comes late, since it may be the decimal sign.
        for separator in (";", "\t", ",", None):
            cells = _cells(line.rstrip(";, \t"), separator)
            if {"x", "y"} <= (named := _header(cells)).keys():
                return _Shape(index + 1, separator, named)
            if len(cells) >= 2 and all(re.fullmatch(_ANY_NUMBER, cell) for cell in cells):
                # Numbers under a header of other names are some other table.
                headed = titled and len(_cells(lines[index - 1], separator)) == len(cells)
                return None if headed else _Shape(index, separator, {})
        titled = bool(re.search(r"[^\W\d]", line))
    return None


def resembles(head: str) -> bool:
    lines = head.splitlines()
    shape = _shape(lines)
    return shape is not None and (bool(shape.named) or len(lines) >= _LEAST_LINES)


def _with_decimal_points(text: str, separator: str | None) -> str:
    if separator != ",":
        return text.replace('"', "").replace(",", ".")
    quoted = re.findall(r'"(-?[\d.]+,[\d,.]+)"', text)
    if quoted and all(re.fullmatch(r"-?\d{1,3}(,\d{3})+(\.\d+)?", number) for number in quoted):
        raise InputError(
            f"the comma in {quoted[0]} could mark thousands or decimals. Save the numbers without it"
        )
    return re.sub(r'"([^"\n]*)"', lambda cell: cell[1].replace(",", "."), text)


def _ungrouped(text: str, shape: _Shape, columns: list[int] | None) -> str:
    """Without the marks between thousands, which would pass for decimal signs."""
    if not text.isascii() or "'" in text:
        text = re.sub(r"(?<=\d)['\u2019\u00a0\u202f](?=\d{3}(?!\d))", "", text)
    marks = [m for m in ".," if m != shape.separator and m in text and re.search(rf"\{m}\d{{3}}(?!\d)", text)]
    if not marks:
        return text
    # A comma inside quotes does not end its cell.
    lines = re.sub(
        r'"([^"\n]*)"', lambda cell: cell[1].replace(shape.separator or " ", ""), text
    ).splitlines()
    rows = [line.split(shape.separator) for line in lines[shape.start :] if not line.startswith("#")]
    cells = [
        [row[column].strip() for row in rows if len(row) > column]
        for column in columns or range(max(map(len, rows[:_HEAD_LINES]), default=0))
    ]
    return next((text.replace(mark, "") for mark in marks if thousands.marks_thousands(cells, mark)), text)


def _event_column(head: list[str], shape: _Shape) -> int | None:
    """One of words such as `down`, `move` and `up`. Beside pressure or a state, its name must say so too."""
    names = _cells(head[shape.start - 1].casefold(), shape.separator)
    lines = head[shape.start : shape.start + _HEAD_LINES]
    rows = [cells for line in lines if any(cells := _cells(line, shape.separator)) and len(cells) > 1]
    for column, (name, *words) in enumerate(zip(names, *rows, strict=False)):
        called_so = re.search(_EVENT_NAMES, name) or re.fullmatch(_NAMES["state"], name.replace("_", " "))
        events = sum(contact.event_of(word) is not None for word in words if not word[-1:].isdigit())
        most, needed = 2 * events > len(words), not shape.named.keys() & {"pressure", "state"}
        if (called_so and most) or (needed and (most or (called_so and events))):
            return column
    return None


def _with_events(text: str, shape: _Shape, column: int) -> tuple[str, _Shape]:
    """With the events as numbers. An unknown word stays, so that its line is refused."""
    lines = text.splitlines()
    rows = [line.split(shape.separator) for line in lines[shape.start :]]
    events = {word: contact.event_of(word) for word in {row[column] for row in rows if row[column:]}}
    for row in rows:
        if row[column:] and events[row[column]] is not None:
            row[column] = str(events[row[column]])
    body = [(shape.separator or " ").join(row) for row in rows]
    named = {role: place for role, place in shape.named.items() if place[0] != column}
    return "\n".join(lines[: shape.start] + body), replace(shape, named=named | {"event": (column, "")})


def _numbers(text: str, shape: _Shape, columns: list[int] | None) -> Floats:
    text = _with_decimal_points(_ungrouped(text, shape, columns), shape.separator)
    if "state" in shape.named:
        text = text.lower().replace("true", "1").replace("false", "0")
    lines = text.splitlines()[shape.start :]
    filled = (
        lines
        if shape.separator is None
        else [kept for line in lines if (kept := line.rstrip(f"{shape.separator} "))]
    )
    if not any(map(str.strip, filled)):
        raise InputError("the recording has no points. Record or export it again")
    try:
        comments = None if "#" in text and re.search(_ERROR_CELL, text) else "#"
        return np.loadtxt(filled, comments=comments, delimiter=shape.separator, usecols=columns, ndmin=2)
    except ValueError as error:
        width = len(next(filter(str.strip, filled)).split(shape.separator))
        for number, line in enumerate(lines, shape.start + 1):
            cells = _cells(line.rstrip(f"{shape.separator or ''} "), shape.separator)
            wanted = [
                cells[column] if column < len(cells) else ""
                for column in columns or range(max(width, len(cells)))
            ]
            if any(cells) and not (
                all(re.fullmatch(_NUMBER, cell) for cell in wanted) and (columns or len(cells) == width)
            ):
                raise InputError(
                    f"line {number} is cut short or is not all numbers ({line[:60]!r}). Write numbers there, or delete the line"
                ) from None
        raise InputError(f"the points cannot be read ({error}). Export the recording again") from None


def _time_column(table: Floats) -> int | None:
    """The one that rises steadily. A slip backwards now and then is ordinary."""
    steps = np.diff(table[:5000], axis=0)
    if not len(steps):
        return None
    rising = [
        c
        for c in range(table.shape[1])
        if (steps[:, c] >= 0).mean() > 0.95 and (steps[:, c] > 0).mean() > 0.2
    ]
    return min(
        rising,
        key=lambda c: (
            np.abs(steps[:, c] - np.median(steps[:, c])).clip(max=steps[:, c].mean()).mean()
            / abs(steps[:, c].mean())
        ),
        default=None,
    )


def _bare_layout(table: Floats) -> dict[str, int]:
    width = table.shape[1]
    if width == 7 and np.isin(table[:, 3], (0, 1)).all() and np.ptp(table[:, 2]) > 0:
        return {"x": 0, "y": 1, "time": 2, "state": 3, "pressure": 6}  # SVC.
    time = _time_column(table) if width > 2 else None
    if width == 7 and time == 5:
        return {"x": 0, "y": 1, "pressure": 3, "time": 5, "stroke": 6}  # The spirals of Isenkul et al.
    others = [column for column in range(width) if column != time]
    if len(others) > 3:
        raise InputError(
            f"its {width} columns are in no layout that cogdraw knows. Add a first line that names them, "
            "using x, y, time, pressure and pen"
        )
    # Whole numbers that only ever step up by one count the strokes.
    steps = np.diff(table[:, others[-1]])
    last = "stroke" if np.isin(steps, (0, 1)).all() and 2 <= steps.sum() < len(steps) / 2 else "pressure"
    return dict(zip(("x", "y", last), others, strict=False)) | ({} if time is None else {"time": time})


def of_table(table: Floats) -> Recording:
    """From a row of numbers for each point, with no names."""
    return contact.recorded({role: table[:, column] for role, column in _bare_layout(table).items()})


def _refuse_unread_contact(lines: list[str], shape: _Shape) -> None:
    """Without it, the pen's path through the air would count as writing."""
    rows = [_cells(line, shape.separator) for line in lines[shape.start :: 1 + len(lines) // 2000]]
    read = {column for column, _ in shape.named.values()}
    for column, name in enumerate(_cells(lines[shape.start - 1], shape.separator)):
        zeros = [
            bool(re.fullmatch(r"0([.,]0*)?|false|up", row[column].casefold()))
            for row in rows
            if len(row) > column
        ]
        if (
            column not in read
            and not re.search(_ANGLES, name.casefold())
            and 0.01 * len(rows) < sum(zeros) - 1 < 0.99 * len(rows) - 1
        ):
            raise InputError(
                f"its column {name!r} may say when the pen is lifted. If it is 0 in the air, call it pressure; if not, delete it"
            )


def read(text: str) -> Recording:
    text = text.replace("\N{MINUS SIGN}", "-")
    head = text[:20_000].splitlines()
    shape = _shape(head)
    if shape is None:
        raise InputError(
            "no points were found in it. Give it a first line that names the columns: x, y, time, pressure"
        )
    if shape.named:
        if (column := _event_column(head, shape)) is not None:
            text, shape = _with_events(text, shape, column)
        table = _numbers(text, shape, [column for column, _ in shape.named.values()])
        values = dict(zip(shape.named, table.T, strict=True))
        if not values.keys() & {"pressure", "state", "event"}:
            _refuse_unread_contact(text.splitlines(), shape)
    else:
        table = _numbers(text, shape, None)
        # SVC starts with its number of points, which writers count with or without the last.
        if shape.start == 1 and head[0].strip().isdecimal() and len(table) < int(head[0]) - 1:
            raise InputError(
                f"it is truncated: it has {len(table)} of its {int(head[0])} points. Copy or export it again"
            )
        return of_table(table)
    recording = contact.recorded(values)
    units = {role: unit for role, (_, unit) in shape.named.items()}
    per_mm = _UNITS_PER_MM.get(units.get("x", "")) if units.get("x") == units.get("y") else None
    return replace(recording, time_unit_s=TIME_UNITS_S.get(units.get("time", "")), units_per_mm=per_mm)
