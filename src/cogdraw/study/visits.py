"""Whose drawing a file is, and from which visit: by a table or by a pattern in the file names."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from cogdraw.core.errors import InputError, UsageError
from cogdraw.inputs import load
from cogdraw.study.names import Owner, clean_owner
from cogdraw.tables.cells import filled
from cogdraw.tables.join import rows_for
from cogdraw.tables.table import read_table

#: Given a file and a page. None if it does not say.
Visits = Callable[[str, int], Owner | None]


class NoFit(UsageError):
    """No file's name fits the pattern."""


def _checked(where: str, participant: str | None, visit: str | None, date: str | None = None) -> Owner:
    try:
        return clean_owner(participant, visit or date, date if visit else None)
    except UsageError as error:
        raise UsageError(f"{where}: {error}") from None


def by_pattern(pattern: str, files: Sequence[str], say: Callable[[str], object]) -> Visits:
    """The pattern matches the end of a path without its suffix, as `{participant}_{visit}` or `{participant}/*` do."""
    pieces = re.split(r"(\{participant\}|\{visit\}|\*)", pattern)
    if (
        pieces.count("{participant}") != 1
        or pieces.count("{visit}") > 1
        or re.search("[{}]", "".join(pieces[::2]))
    ):
        raise UsageError(
            f"--pattern needs {{participant}} once, and may have {{visit}} and *, unlike {pattern!r}"
        )

    def compiled(greed: str) -> re.Pattern[str]:
        fields = {
            "*": f"[^/]*{greed}",
            "{participant}": f"(?P<participant>[^/]+{greed})",
            "{visit}": f"(?P<visit>[^/]+{greed})",
        }
        return re.compile(
            "(?:^|/)" + "".join(fields.get(piece) or re.escape(piece) for piece in pieces) + "$"
        )

    eager, sparing = compiled(""), compiled("?")

    def matches(file: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
        path = Path(file).absolute()
        name = (path if pattern.lower().endswith(path.suffix.lower()) else path.with_suffix("")).as_posix()
        return eager.search(name), sparing.search(name)

    def owner(file: str, page: int) -> Owner | None:
        """Also asked of the names that files had before they were moved."""
        match = matches(file)[0]
        return match and _checked(file, match["participant"], match.groupdict().get("visit"))

    for file in files:
        most, least = matches(file)
        if most and least and most.groupdict() != least.groupdict():
            raise UsageError(
                f"{file} fits --pattern in two ways: {least.groupdict()} or {most.groupdict()}. "
                "Spell out more of the name, or use --participants"
            )
    nobodys = [file for file in files if owner(file, 1) is None]
    if len(nobodys) == len(files):
        raise NoFit(f"no file's name fits --pattern {pattern!r}; one is {files[0]}")
    if nobodys:
        say(f"Files that do not fit --pattern: {len(nobodys):,}, such as {nobodys[0]}")
    return owner


def _pages(file: str) -> int:
    try:
        return load.count_pages(Path(file))
    except InputError:
        return 1


def by_table(path: Path, files: Sequence[str], say: Callable[[str], object]) -> Visits:
    """It has `file` and `participant`, and may have `page`, `visit` and `visit_date`. A row with no page is for them all."""
    table = read_table(path, ["file", "participant"])
    # In full, so that a row's folders are checked even against a file that was named without any.
    pages = [(os.path.abspath(file), page) for file in files for page in range(1, _pages(file) + 1)]  # noqa: PTH100
    rows, unmatched = rows_for(table, pages, whole_files=True)
    if not rows:
        raise UsageError(f"no row of {path} names any of the files; one is {files[0]}")
    found = {
        key: _checked(
            f"{path}, row {row.number}",
            *(filled(row, column) for column in ("participant", "visit", "visit_date")),
        )
        for key, row in rows.items()
    }
    if nobodys := [key for key in pages if not found.get(key, Owner()).participant]:
        say(
            f"Pages with no participant in the table: {len(nobodys):,}, such as {nobodys[0][0]}, page {nobodys[0][1]}"
        )
    if unmatched:
        say(
            f"Rows of the table that name none of the files: {len(unmatched):,}, such as row {unmatched[0].number}"
        )
    return lambda file, page: found.get((os.path.abspath(file), page))  # noqa: PTH100
