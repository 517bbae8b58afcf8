"""The three files of any evaluation: a self-contained report, its figures as JSON, and a row for each drawing."""

import json
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from cogdraw.core.result import Cell
from cogdraw.core.scorer import Layout
from cogdraw.learning.samples import Samples
from cogdraw.output.atomic import replacing, writing_to
from cogdraw.output.earlier import TableKind
from cogdraw.output.tables import write_csv_row

PAGE, FIGURES, ROWS = "index.html", "evaluation.json", "predictions.csv"
TABLE = TableKind(
    "a table of predictions",
    ("file", "page", "participant", "method", "split", "label", "prediction"),
    ("file", "method", "split", "prediction"),
    ("agrees", "status", "confidence", "condition", "baseline"),
)


def about_the_data(
    samples: Samples, layout: Layout, scheme: str | None, seed: int, notes: Sequence[str]
) -> dict[str, Any]:
    return {
        "cogdraw": layout.version,
        "test": layout.test,
        "reader": layout.model,
        "label": samples.dataset.label_name,
        "drawings": len(samples),
        "groups": len(np.unique(samples.groups)),
        "splits": scheme,
        "seed": seed,
        "left_out": samples.dataset.problems,
        "shortcuts": samples.dataset.shortcuts,
        "duplicates": samples.dataset.duplicates,
        "notes": notes,
    }


def write_files(
    folder: Path, page: bytes, figures: Mapping[str, Any], rows: Sequence[Mapping[str, Cell]]
) -> None:
    columns = list(dict.fromkeys(name for row in rows for name in row))
    with writing_to(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as files:
        files.enter_context(replacing(folder / PAGE)).write(page)
        files.enter_context(replacing(folder / FIGURES)).write(
            json.dumps(figures, indent=2, allow_nan=False).encode()
        )
        table = files.enter_context(replacing(folder / ROWS))
        write_csv_row(table, columns)
        for row in rows:
            write_csv_row(table, map(row.get, columns))
