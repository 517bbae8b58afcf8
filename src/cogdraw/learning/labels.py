"""DATA: drawings with a site's labels, from a folder of folders, a table or a study."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from cogdraw.core.content import is_database
from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.scorer import Scorer, Scoring
from cogdraw.core.test import Test
from cogdraw.inputs import load
from cogdraw.inputs.find import inputs_below
from cogdraw.learning.columns import Columns, group_and_split, part_in, part_named, person_in
from cogdraw.learning.dataset import Classes, Dataset, Item, Label
from cogdraw.learning.numeric.labels import halved, numbers_in, seem_numeric
from cogdraw.learning.rated import from_study
from cogdraw.tables.cells import filled, is_blank, years
from cogdraw.tables.frame import Frame, read_source
from cogdraw.tables.join import NamedFiles
from cogdraw.tables.table import Row, Table, column_key

_WORDS = {"fail": 0, "failed": 0, "false": 0, "no": 0, "pass": 1, "passed": 1, "true": 1, "yes": 1}


def parse_label(text: str) -> Label:
    """A whole number, however a spreadsheet wrote it; pass or fail; or else a class's name."""
    text = text.strip().casefold()
    if re.fullmatch(r"[+-]?\d{1,9}([.,]0{1,2}|\.0+)?(e\+?0+)?", text):
        return int(float(text.replace(",", ".")))
    return _WORDS.get(text, text)


def _subfolders(folder: Path) -> list[Path]:
    return sorted(
        p for p in folder.iterdir() if p.is_dir() and p.name != "__MACOSX" and not p.name.startswith(".")
    )


def _from_folders(folder: Path, test: Test) -> Dataset:
    # An archive unpacks into a folder of its own.
    while len(inner := _subfolders(folder)) == 1 and _subfolders(inner[0]):
        folder = inner[0]
    parts = {subfolder: part_named(subfolder.name) for subfolder in _subfolders(folder)}
    if "train" not in parts.values():
        return _from_label_folders(folder, test)
    if stray := [subfolder for subfolder, part in parts.items() if part is None]:
        raise UsageError(
            f"{stray[0]} lies beside a train folder, and is not called validation or test. Move it"
        )
    found = [(part, _from_label_folders(subfolder, test)) for subfolder, part in parts.items()]
    return Dataset(
        tuple(replace(item, part=part) for part, dataset in found for item in dataset.items),
        problems=tuple(problem for _, dataset in found for problem in dataset.problems),
    )


def _from_label_folders(folder: Path, test: Test) -> Dataset:
    items, problems = [], []
    for subfolder in _subfolders(folder):
        score = re.match(r"\d+", subfolder.name)
        label = parse_label(score[0] if score else subfolder.name)
        for file in inputs_below(subfolder).files:
            named = test.person_in_archive(folder, Path(file)) if test.person_in_archive else None
            try:
                pages = load.count_pages(Path(file))
            except InputError as error:
                problems.append(f"{file}: {error}")
                continue
            # The pages of one file are likely one person's.
            participant = named or (file if pages > 1 else None)
            items += [Item(file, page, label, participant) for page in range(1, pages + 1)]
    if not items and not problems:
        raise UsageError(
            f"{folder} has no labels. Give it one sub-folder of drawings for each label, or name a table"
        )
    return Dataset(tuple(items), problems=tuple(problems))


def _label_column(table: Table, asked: str | None, test: Test) -> str:
    main = next(iter(test.judged.values()), None)
    usual = () if main is None else (main.column, *main.label_names)
    wanted = [column_key(asked)] if asked else ["label", *usual]
    for name in wanted:
        if name in table.columns:
            return name
    raise UsageError(
        f"{table.path} has no column called {wanted[0]}. Name the labels with --label, from: {', '.join(table.columns)}"
    )


def _item(row: Row, label: Label, age: float, files: NamedFiles, where: str, test: Test) -> Item | str:
    """The row's drawing, or why it has none."""
    named = row.cells["file"]
    found = files.find(named, where)
    if found is None:
        return f"{where}: {named} was not found" if named else f"{where}: there is a label but no file"
    page = 1 if test.of_whole_files else parse_label(filled(row, "page") or "1")
    try:
        pages = 1 if test.of_whole_files else load.count_pages(Path(found))
    except InputError as error:
        return f"{where}: {named}: {error}"
    if pages > 1 and not filled(row, "page"):
        raise UsageError(f"{where}: {named} has {pages} pages. Say which in a column called page")
    if not isinstance(page, int) or not 1 <= page <= pages:
        return f"{where}: {named} has no page {page}"
    return Item(found, page, label, age=None if math.isnan(age) else age)


def _from_table(path: Path | Frame, asked: Columns, test: Test) -> Dataset:
    table, beside = read_source(path, ["file"]), path.parent if isinstance(path, Path) else Path()
    column, files = _label_column(table, asked.label, test), NamedFiles(asked.folder or beside)
    labelled = replace(table, rows=tuple(row for row in table.rows if not is_blank(row.cells[column])))
    group, split = group_and_split(labelled, column, asked)
    numeric = seem_numeric(labelled, column, test) if asked.numeric is None else asked.numeric
    values = numbers_in(labelled, column) if numeric else [None] * len(labelled.rows)
    labels = [0 if numeric else parse_label(row.cells[column]) for row in labelled.rows]
    ages = years(labelled, "age") if "age" in table.columns else [math.nan] * len(labels)
    numbered = any(isinstance(label, int) for label in labels)
    items: dict[tuple[str, int, str | None], Item] = {}
    problems = []
    for row, label, value, age in zip(labelled.rows, labels, values, ages, strict=True):
        where = f"{path}, row {row.number}"
        item = _item(row, label, age, files, where, test)
        if isinstance(item, str):
            problems.append(item)
            continue
        item = replace(
            item,
            value=value,
            participant=person_in(row, group),
            part=part_in(row, split, where) if split else None,
        )
        if (condition := row.cells.get("condition", "").casefold()) in test.conditions:
            item = replace(item, condition=condition)
        if isinstance(label, str) and (numbered or re.fullmatch(r"[\d.,]+", label)):
            raise UsageError(
                f"{where}: the label {label!r} is not a whole number. Correct it or leave it empty"
            )
        first = items.setdefault((item.file, item.page, item.condition), item)
        if (first.label, first.value, first.part) != (label, value, item.part):
            other = "label" if first.part == item.part else "place in the split"
            raise UsageError(
                f"{where}: {item.file} already has another {other}. Keep one row for each drawing"
            )
    unlabelled = len(table.rows) - len(labels)
    notes: tuple[str, ...] = (f"Rows with no label, left out: {unlabelled}.",) if unlabelled else ()
    unnamed = [row.number for row in labelled.rows if person_in(row, group) is None]
    if 0 < len(unnamed) < len(labels):
        notes += (
            f"Rows with no participant, each taken to be a different person: {len(unnamed)}, from row {unnamed[0]}.",
        )
    return Dataset(tuple(items.values()), column, tuple(problems), notes)


def _tables_of(data: Path) -> list[Path]:
    if not data.exists():
        raise UsageError(f"no such file or folder: {data}")
    if not data.is_dir():
        return [] if is_database(data) else [data]
    tables = [path for path in (data / "labels.csv", data / "labels.xlsx") if path.is_file()]
    if len(tables) > 1:
        raise UsageError(f"{data} has both labels.csv and labels.xlsx. Name the one to use")
    return tables


def _labelled(
    data: Path | Frame,
    columns: Columns,
    scorer: Scoring,
    otherwise: Callable[[Path], Dataset | None] | None,
    raters: tuple[str | None, str | None],
) -> Dataset:
    if any(raters) and (isinstance(data, Frame) or not is_database(data)):
        raise UsageError(f"--rater and --against are for a study, and {data} is not one")
    if isinstance(data, Frame):
        return _from_table(data, columns, scorer.test)
    if tables := _tables_of(data):
        return _from_table(tables[0], columns, scorer.test)
    if columns.group or columns.split:
        raise UsageError(
            f"--group and --split-column name columns of a table of labels, and {data} is not one"
        )
    if not isinstance(scorer, Scorer):
        raise UsageError(
            f"a {scorer.test.name} is labelled in a table with a row for each file, and {data} is not one"
        )
    if is_database(data):
        return from_study(data, scorer, columns.label and column_key(columns.label), *raters)
    return (otherwise and otherwise(data)) or _from_folders(data, scorer.test)


def load_dataset(
    data: Path | Frame,
    columns: Columns,
    scorer: Scoring,
    classes: Classes,
    otherwise: Callable[[Path], Dataset | None] | None = None,
    raters: tuple[str | None, str | None] = (None, None),
) -> Dataset:
    """`otherwise` reads a folder that has no table. `raters` are a study's, and a second to compare with."""
    if columns.folder is not None and not columns.folder.is_dir():
        raise UsageError(f"no such folder: {columns.folder}")
    dataset = by_class(_labelled(data, columns, scorer, otherwise, raters), data, classes)
    return halved(dataset) if columns.numeric or dataset.is_numeric else dataset


def by_class(dataset: Dataset, data: Path | Frame, classes: Classes) -> Dataset:
    merged = [replace(item, label=classes.of(item.label)) for item in dataset.items]
    kept = tuple(item for item in merged if not classes.only or item.label in classes.only)
    if len({type(item.label) for item in kept}) > 1:
        named = next(item.label for item in kept if isinstance(item.label, str))
        raise UsageError(
            f"the folder {named!r} in {data} has no score at the start of its name, and others do"
        )
    if not kept:
        raise UsageError(
            f"{data} has no labelled drawing that can be used. {'. '.join(dataset.problems[:3])}".strip()
            + (
                ". Say where the files are with folder="
                if isinstance(data, Frame) and dataset.problems
                else ""
            )
        )
    notes = (
        (f"Drawings of other classes, left out: {len(merged) - len(kept)}.",)
        if len(kept) < len(merged)
        else ()
    )
    return replace(dataset, items=kept, notes=dataset.notes + notes)
