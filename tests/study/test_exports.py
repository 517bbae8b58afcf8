import csv
import io
import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import pyreadstat
import pytest
from PIL import Image
from typer.testing import CliRunner

from cogdraw.cli import app
from cogdraw.core.errors import UsageError
from cogdraw.handwriting.declaration import HANDWRITING
from cogdraw.registry import TESTS, declared
from cogdraw.study import choices, ratings
from cogdraw.study.exports.by_visit import every_variable
from cogdraw.study.exports.export import Shape, export
from cogdraw.study.exports.redcap import Project
from tests.drawings import clock, save
from tests.web.staff import blank, tidy


@pytest.fixture
def visits(site):
    """007 declines between two visits, which were added in the wrong order. 010's page is blank."""
    for name, content, owner in (
        ("a.png", tidy(1, hands=()), ("007", "25/11/2024")),
        ("b.png", tidy(2), ("007", "15-01-2024")),
        ("c.png", blank(), ("010", "15-01-2024")),
    ):
        Path(name).write_bytes(content)
        site.upload(name, *owner)
    site.rate(1, moca_hands=1)
    return site


@pytest.fixture
def exported(visits, read_rows):
    def exported(*columns, out="out.csv", **shape):
        done = export(visits.study, Path("s.cogdraw"), Shape(by_visit=True, **shape), Path(out))
        visits.said = " ".join(done.left_out)
        return (
            [",".join(row[name] for name in columns or row) for row in read_rows(out)]
            if out.endswith("csv")
            else None
        )

    return exported


def run(*arguments):
    return CliRunner().invoke(app, ["export", "s.cogdraw", *arguments], catch_exceptions=False)


def test_a_row_for_each_visit_in_date_order_with_scores_and_sources(visits, exported):
    visits.upload(HANDWRITING.examples / "fluent.svc", "007", "25 Nov 2024", "handwriting")
    assert exported(
        "participant", "visit_date", "visit_number", "shulman", "shulman_source", "moca_clock", "moca_clock_source",
        "handwriting_usable_source", "handwriting_loops",
    ) == [
        "007,2024-01-15,1,5,machine,3,machine,missing,",
        "007,2024-11-25,2,3,machine,3,human,machine,8",
        "010,2024-01-15,1,,unreviewed,,unreviewed,missing,",
    ]  # fmt: skip


def test_rivals_count_for_nothing_a_copy_has_its_own_columns_and_no_visit_is_invented(visits, exported):
    for number, owner in enumerate([("007", "15-01-2024"), ("020", None), ("020", None), (None, None)], 3):
        Path(f"{number}.png").write_bytes(tidy(number))
        visits.upload(f"{number}.png", *owner)
    rows = exported("participant", "visit", "shulman", "shulman_source")
    assert (rows[0], rows[3:]) == ("007,15-01-2024,,question", ["020,,5,machine"] * 2)
    assert "no participant: 1" in visits.said
    choices.set_condition(visits.study, 4, "copy")
    assert exported("shulman", "copy_shulman", "copy_clock_drawing")[:2] == ["5,5,4", "3,,"]


def test_a_dismissed_page_adds_no_test_to_the_table(visits, exported, read_rows):
    Path("d.png").write_bytes(blank(310))
    visits.upload("d.png", "010", "15-01-2024", "cube")
    assert exported("moca_cube_source")[-1] == "unreviewed"
    ratings.dismiss(visits.study, [4], "Ann")
    exported()
    assert "moca_cube" not in read_rows("out.csv")[0]


def test_redcap_without_repeating_instruments(visits, exported):
    with pytest.raises(UsageError, match="007 has several visits"):
        exported(project=Project())
    assert list(Path().glob("out*")) == []
    events = Project("id", True, {"15 Jan 2024": "baseline_arm_1", "2024-11-25": "year_1_arm_1"})
    assert exported(
        "id",
        "redcap_event_name",
        "cd_moca_hands",
        "cd_moca_hands_src",
        "cogdraw_visit_complete",
        project=events,
    ) == [
        "007,baseline_arm_1,1,1,1",
        "007,year_1_arm_1,1,2,1",
        "010,baseline_arm_1,,4,0",
    ]
    with zipfile.ZipFile("out-visit-instrument.zip") as archive:
        fields = list(csv.reader(io.TextIOWrapper(archive.open("instrument.csv"))))[1:]
    assert [row[0] for row in fields] == Path("out.csv").read_text().splitlines()[0].split(",")[2:-1]
    assert max(len(row[0]) for row in fields) <= 26
    assert "4, Waiting for review" in next(row[5] for row in fields if row[0] == "cd_moca_hands_src")


def test_a_sites_own_fields_may_be_one_for_each_visit(visits, exported):
    fields = Path("fields.csv")
    fields.write_text("Column,Field,Visit\nShulman,CDT_BL,15JAN2024\nshulman,cdt_y1,25/11/2024\nrouleau,,\n")
    assert exported(fields=fields, project=Project()) == ["007,5,3", "010,,"]
    assert Path("out.csv").read_text().startswith("record_id,cdt_bl,cdt_y1\n")
    assert not Path("out-visit-instrument.zip").exists()
    fields.write_text("column,field\nshulman,cdt\n")
    assert exported(fields=fields, out="plain.csv")[0] == "007,15-01-2024,5"


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        ("shulmann,cdt", "row 2: this export has no column 'shulmann'"),
        ("shulman,cdt\nrouleau,cdt", "row 3: an earlier row names the field cdt"),
        ("shulman,clock score", "letters, figures"),
        ("shulman,", "names no field"),
    ],
)
def test_a_wrong_table_of_fields_is_refused(exported, rows, why):
    Path("fields.csv").write_text(f"column,field\n{rows}\n")
    with pytest.raises(UsageError, match=why):
        exported(fields=Path("fields.csv"))


def test_a_lookalike_stays_out_of_redcap(visits, exported):
    Path("d.png").write_bytes(tidy(4))
    visits.upload("d.png", "7", "1")
    assert set(exported("record_id", project=Project(events=True))) == {"007", "010"}
    assert "such as participant 7, visit 1" in visits.said


@pytest.mark.parametrize(("out", "read"), [("v.sav", pyreadstat.read_sav), ("v.dta", pyreadstat.read_dta)])
def test_spss_and_stata_files_have_their_labels(visits, exported, out, read):
    exported(out=out), exported(out=out)
    frame, facts = read(out)
    assert (list(frame.participant), list(frame.shulman[:2])) == (["007", "007", "010"], [5, 3])
    assert (frame.shulman.isna()[2], frame.visit_date[1]) == (True, date(2024, 11, 25))
    assert facts.column_names_to_labels["shulman"] == "Clock: Shulman (0-5)"
    assert facts.variable_value_labels["moca_hands_source"][frame.moca_hands_source[1]] == "Rated by a person"
    assert Path(out).stat().st_mode & 0o077 == 0
    with pytest.raises(UsageError, match="would be lost"):
        run("--out", out)
    visits.study.execute("UPDATE page SET file = ? WHERE id = 1", ["é" * 1500])
    run("--out", out, "--overwrite")
    assert (read(out)[0].file[0], list(read(out)[0].final_moca_hands[:2])) == ("é" * 1500, [1, 1])


def test_every_name_is_short_enough_for_stata():
    by_drawing = [name for test in TESTS for name in declared(test).result_type.columns()]
    assert [name for name in (*by_drawing, *(one.name for one in every_variable())) if len(name) > 32] == []


def test_the_codebook_explains_every_column(visits, read_rows):
    for shape in ((), ("--by-visit", "--measures")):
        assert run(*shape, "--out", "t.csv", "--codebook", "c.csv", "--overwrite").exit_code == 0
        book = {row["column"]: row for row in read_rows("c.csv")}
        assert list(book) == list(read_rows("t.csv")[0])
        assert all(row["label"] for row in book.values())
        assert (book["minicog_clock"]["values"], book["participant"]["type"]) == ("0, 2", "text")


def test_the_originals_come_back_out_each_in_its_owners_folder(visits, read_rows):
    recording = HANDWRITING.examples / "fluent.svc"
    visits.upload(recording, "../x", "..", "handwriting")
    Path("d.png").write_bytes(tidy(4))
    visits.upload("d.png", "..:x")
    assert run("--originals", "out").exit_code == 0
    index = {row["drawings"]: row for row in read_rows("out/files.csv")}
    assert Path("out", index["2"]["file"]).read_bytes() == tidy(2)
    assert [index[n]["file"] for n in "145"] == [
        "007/25_11_2024/1-a.png",
        "_x/_/4-fluent.svc",
        "_x~2/5-d.png",
    ]
    assert Path("out", index["4"]["file"]).read_bytes() == recording.read_bytes()
    with pytest.raises(UsageError, match="not an empty folder"):
        run("--originals", "out")
    run("--originals", "one", "--participant", "010")
    assert [row["participant"] for row in read_rows("one/files.csv")] == ["010"]


def test_a_batchs_own_file_is_given_back_only_if_it_is_unchanged_and_one_visits(site, read_rows):
    for name, seed in (("mine", 1), ("shared", 3), ("gone", 5)):
        save(
            clock(seed),
            Path(f"in/{name}.tif"),
            save_all=True,
            append_images=[Image.fromarray(clock(seed + 1))],
        )
    site.score(table="file,page,participant\nmine.tif,,A\nshared.tif,1,B\nshared.tif,2,C\ngone.tif,,D\n")
    Path("in/gone.tif").unlink()
    run("--originals", "out")
    kept = {row["file"]: row["kept"] for row in read_rows("out/files.csv")}
    assert [name for name in kept if kept[name] == "as it came"] == ["A/3-mine.tif"]
    assert Path("out/A/3-mine.tif").read_bytes() == Path("in/mine.tif").read_bytes()
    assert np.array_equal(Image.open("out/C/6-shared.png"), clock(4))
