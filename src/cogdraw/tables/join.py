"""Match the rows of a user's table to drawings: by path, or by name alone where that is unique."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath

from cogdraw.core.errors import UsageError
from cogdraw.inputs.find import inputs_below
from cogdraw.tables.cells import filled
from cogdraw.tables.table import Row, Table


def _parts(path: str) -> tuple[str, ...]:
    # A score table guards a name that starts like a formula with an apostrophe.
    plain = unicodedata.normalize("NFC", path.removeprefix("'")).casefold().replace("\\", "/")
    return tuple(part for part in PurePosixPath(plain).parts if part != "..")


class FileIndex:
    def __init__(self, files: Iterable[str]) -> None:
        self._by_name: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)
        self._files = dict.fromkeys(files)
        for file in self._files:
            *folders, name = _parts(file) or ("",)
            stem = Path(name).stem
            # A spreadsheet turns the name 007 into the number 7.
            for key in {name, stem, *([str(int(stem))] if stem.isdecimal() else [])}:
                self._by_name[key].append((tuple(folders[::-1]), file))

    def find(self, named: str, where: str) -> str | None:
        """Folders must agree as far as both paths go: a file of that name elsewhere may be another person's."""
        if named in self._files:
            return named
        *folders, name = _parts(named) or ("",)
        found = [
            file for own, file in self._by_name.get(name, ()) if all(map(str.__eq__, own, folders[::-1]))
        ]
        if len(found) > 1:
            raise UsageError(f"{where}: {named} could be {found[0]} or {found[1]}. Give its path")
        return found[0] if found else None


def rows_for(
    table: Table, drawings: Sequence[tuple[str, int]], whole_files: bool = False
) -> tuple[dict[tuple[str, int], Row], list[Row]]:
    """The table's row for each file and page that it names, and its rows that name none of them.

    With `whole_files`, a row with no page is for every page of its file.
    """
    pages: dict[str, set[int]] = defaultdict(set)
    for name, number in drawings:
        pages[name].add(number)
    index = FileIndex(pages)
    matched: dict[tuple[str, int], Row] = {}
    unmatched = []
    for row in table.rows:
        where, page = f"{table.path}, row {row.number}", filled(row, "page").removesuffix(".0")
        file = index.find(row.cells["file"], where)
        if page and not page.isdecimal():
            raise UsageError(f"{where}: the page {page!r} is not a whole number")
        if file is None or not (named := pages[file] & {int(page)} if page else pages[file]):
            unmatched.append(row)
            continue
        if len(named) > 1 and not whole_files:
            raise UsageError(f"{where}: {file} has {len(named)} pages. Say which in a column called page")
        for number in named:
            if (first := matched.setdefault((file, number), row)).cells != row.cells:
                raise UsageError(
                    f"{where}: {file} is already in row {first.number}. Keep one row for each drawing"
                )
    return matched, unmatched


class NamedFiles:
    """Finds the file that a table names, from the table's folder or anywhere below it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def _below(self) -> FileIndex:
        return FileIndex(inputs_below(self._folder).files)

    def find(self, named: str, where: str) -> str | None:
        accents = (unicodedata.normalize("NFC", named), unicodedata.normalize("NFD", named))
        for spelling in (named, *accents, named.replace("\\", "/")):
            for place in (os.path.join(self._folder, spelling), spelling):  # noqa: PTH118
                if os.path.isfile(place):  # noqa: PTH113
                    return os.path.normpath(place)
        return self._below.find(named, where)
