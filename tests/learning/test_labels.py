from pathlib import Path

import numpy as np
import pytest
import xlsxwriter

from cogdraw.core.errors import UsageError
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes
from cogdraw.learning.labels import load_dataset
from cogdraw.registry import scorer_for
from tests.drawings import save


@pytest.fixture
def folder(tmp_path):
    for name in ("007.png", "scans/Müller.png", "a/twin.png", "b/twin.png"):
        save(np.zeros((2, 2), np.uint8), tmp_path / name)
    return tmp_path


def _load(path, label=None, **classes):
    return load_dataset(path, Columns(label), scorer_for("clock"), Classes(**classes))


def _read(folder, content, **options):
    (folder / "table.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return _load(folder / "table.csv", **options)


def _seen(dataset):
    return [(Path(item.file).name, item.label, item.participant) for item in dataset.items]


_CLEAN = "file,label,participant\n007.png,5,001\nscans/Müller.png,3,01\n"
_EXPECTED = [("007.png", 5, "001"), ("Müller.png", 3, "01")]


@pytest.mark.parametrize(
    "content",
    [
        _CLEAN,
        _CLEAN.encode("utf-8-sig"),
        _CLEAN.replace(",", "\t").encode("utf-16"),
        _CLEAN.replace(",", ";").replace("\n", "\r\n").replace("5", "5,0").encode("cp1252"),
        "Clock study, wave 2\n\n" + _CLEAN.replace("\nscans", "\n,,\n\nscans"),
        " File , LABEL,Participant\n007, 5 ,001\nscans\\Müller.png,3.0,01\n",
        "sep=;\nfile;shulman;participant\n7;5;001\nmüller.PNG;3;01\nb/twin.png;;2\n",
    ],
    ids=["clean", "bom", "utf-16", "semicolons", "title", "typed", "bare names"],
)
def test_a_table_as_people_save_it(folder, content):
    assert _seen(_read(folder, content)) == _EXPECTED


def test_a_workbook(folder):
    with xlsxwriter.Workbook(folder / "labels.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "Rated in May")
        sheet = book.add_worksheet()
        for row, cells in enumerate(
            [["File", "Label", "Participant"], [7, 5, "001"], ["Müller.png", 3, "01"]], 2
        ):
            sheet.write_row(row, 1, cells)
    assert _seen(_load(folder)) == _EXPECTED


def test_a_participant_merged_over_rows_belongs_to_each(folder):
    with xlsxwriter.Workbook(folder / "labels.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate([["file", "label", "participant"], ["007.png", 5], ["Müller.png", 3]]):
            sheet.write_row(row, 0, cells)
        sheet.merge_range("C2:C3", "A")
    assert [item.participant for item in _load(folder).items] == ["a", "a"]


def test_a_row_whose_file_is_missing_is_named(folder):
    dataset = _read(folder, "file,label\n007.png,5\ngone.png,4\nc/twin.png,4\n")
    assert len(dataset.items) == 1
    assert "row 3: gone.png was not found" in dataset.problems[0]
    assert "row 4: c/twin.png was not found" in dataset.problems[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("file,label\ntwin.png,5\n", "row 2: twin.png could be"),
        ("file,label\n007.png,5\n007.png,4\n", "row 3.*another label"),
        ("file,label\n007.png,4.5\n", "'4.5' is not a whole number"),
        ("file,label\n007.png,5\na/twin.png,4?\n", "row 3: the label '4\\?'"),
        ("file,label,age\n007.png,5,999\n", "age '999' is not between"),
        ("file,score\n007.png,5\n", "--label, from: file, score"),
        ("name,label\n007.png,5\n", "no header row"),
        ("file,label,Label\n007.png,5,4\n", "more than one column"),
        ("file,label\n007.png,4,5\n", "more cells than columns"),
        ("", "no header row"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_cause(folder, content, cause):
    with pytest.raises(UsageError, match=cause):
        _read(folder, content)


def test_the_authors_archive_works_as_unzipped(tmp_path):
    names = ["2_mod_vis_xhands/7_1.png", "4_minor_VIS_errors/7_2.png", "5_perfect_clock/12_1.png"]
    for name in names:
        save(np.zeros((2, 2), np.uint8), tmp_path / "clock_shulman" / name)
        save(np.zeros((2, 2), np.uint8), tmp_path / "__MACOSX" / "clock_shulman" / name)
    assert _seen(_load(tmp_path, merge_up_to=3)) == [
        ("7_1.png", 3, "7"),
        ("7_2.png", 4, "7"),
        ("12_1.png", 5, "12"),
    ]
    assert [item.label for item in _load(tmp_path / "clock_shulman", only=(4, 5)).items] == [4, 5]
