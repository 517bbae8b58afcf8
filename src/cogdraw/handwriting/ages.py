"""`--ages`: how old each recording's writer was, for a screen that is adjusted for age."""

import math
from functools import lru_cache
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.tables.cells import years
from cogdraw.tables.join import NamedFiles
from cogdraw.tables.table import read_table


@lru_cache(4)
def ages_in(path: Path, digest: str) -> dict[Path, float]:
    """By resolved path. Read once in each process for each content, which `digest` names."""
    table, files = read_table(path, ["file", "age"]), NamedFiles(path.parent)
    ages: dict[Path, float] = {}
    for row, age in zip(table.rows, years(table, "age"), strict=True):
        where = f"{path}, row {row.number}"
        found = None if math.isnan(age) else files.find(row.cells["file"], where)
        if found is not None and ages.setdefault(Path(found).resolve(), age) != age:
            raise UsageError(f"{where}: {found} already has another age. Keep one row for each recording")
    if not ages:
        raise UsageError(f"no row of {path} has an age and a file that is found from its folder")
    return ages
