import io
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
import xlsxwriter

import cogdraw
from cogdraw import UsageError
from cogdraw.cohort.analysis import analyse
from cogdraw.output.report import open_report
from cogdraw.output.tables import details_table, open_table, scores_table
from cogdraw.registry import declared, scorer_for
from cogdraw.study.database import open_study
from cogdraw.study.exports.export import Shape, export
from cogdraw.study.exports.redcap import Project
from tests.cohort import cohorts

STORED = Path(__file__).parents[1] / "stored"
RECORDING = declared("handwriting").examples / "fluent.svc"
every_format = pytest.mark.parametrize("name", ["t.csv", "t.xlsx", "t.jsonl"])


def _write(path, test="clock", statuses=("ok",), kind=None, overwrite=False):
    scorer = scorer_for(test)
    with open_table(path, kind or scores_table(scorer), [], overwrite) as add:
        for status in statuses:
            add(scorer.test.result_type(file=f"{status}.png", status=status, message="it is empty"))


def _report(folder, test="clock", status="ok", overwrite=False):
    scorer = scorer_for(test)
    with open_report(folder, scorer.layout, overwrite) as add:
        add(scorer.test.result_type(status=status))


def _needs_overwrite(path, why, write):
    """`write` leaves the file and its folder as they were, until it is told to overwrite."""
    before, beside = path.read_bytes(), set(path.parent.iterdir())
    with pytest.raises(UsageError, match=f"{why}.*--overwrite"):
        write(overwrite=False)
    assert (path.read_bytes(), set(path.parent.iterdir())) == (before, beside)
    write(overwrite=True)
    assert path.read_bytes() != before


@pytest.fixture
def old(tmp_path):
    """What version 0.1.0 wrote, and the study that it exported."""
    shutil.copy(STORED / "0.1.0-schema-2" / "study.cogdraw", tmp_path)
    return shutil.copytree(STORED / "0.1.0-outputs", tmp_path, dirs_exist_ok=True)


def _export(folder, name, test=None, redcap=False, overwrite=False):
    with open_study(path := folder / "study.cogdraw") as study:
        shape = Shape(test, project=Project() if redcap else None)
        return export(study, path, shape, folder / name, overwrite=overwrite).rows


@every_format
@pytest.mark.parametrize(
    "content", [b"file,participant\na.png,007\n", b"\xff\xfe\0\x01", b"[1, 2]\n", b"PK\x03\x04", b"\nnotes"]
)
def test_someone_elses_file_is_kept(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    _needs_overwrite(tmp_path / name, "is not a table of clock", lambda **o: _write(tmp_path / name, **o))


@every_format
def test_another_tests_scores_are_kept(tmp_path, name):
    _write(tmp_path / name)
    _needs_overwrite(
        tmp_path / name, "not a table of pentagons", lambda **o: _write(tmp_path / name, "pentagons", **o)
    )


@every_format
def test_errors_alone_do_not_replace_results(tmp_path, name):
    _write(tmp_path / name, statuses=["error"])
    _write(tmp_path / name, statuses=["error", "error"])
    _write(tmp_path / name, statuses=["error", "review"])
    _write(tmp_path / name, statuses=["error", "ok", "error"])
    _needs_overwrite(
        tmp_path / name,
        "error.png: it is empty",
        lambda **o: _write(tmp_path / name, statuses=["error"], **o),
    )


@every_format
def test_other_options_make_a_table_of_the_same_kind(tmp_path, name):
    usual = scores_table(scorer_for("clock"))
    (tmp_path / name).touch()
    for columns in (usual.columns[:9], (*usual.columns, "prediction", "probability"), usual.columns[:10]):
        before = (tmp_path / name).read_bytes()
        _write(tmp_path / name, kind=replace(usual, columns=columns))
        assert (tmp_path / name).read_bytes() != before


@every_format
def test_a_column_of_the_users_own_is_kept(tmp_path, name):
    usual = scores_table(scorer_for("clock"))
    _write(tmp_path / name, kind=replace(usual, columns=(*usual.columns, "prediction")))
    without = replace(usual, optional=())
    _needs_overwrite(tmp_path / name, "'prediction'", lambda **o: _write(tmp_path / name, kind=without, **o))


def test_a_users_column_is_not_taken_for_a_models_in_a_table_that_had_no_model(tmp_path):
    usual, path = scores_table(scorer_for("clock")), tmp_path / "t.csv"
    _write(path, kind=replace(usual, columns=(*usual.columns, "probability_of_dementia")))
    _needs_overwrite(path, "'probability_of_dementia'", lambda **o: _write(path, **o))


@pytest.mark.parametrize(("heading", "note"), [("", ",ask Ann"), (",", ",ask Ann"), (",status", ",checked")])
def test_notes_with_no_heading_of_their_own_are_kept(tmp_path, heading, note):
    _write(path := tmp_path / "t.csv", statuses=["ok", "ok"])
    header, first, second = path.read_text().splitlines()
    path.write_text(f"{header}{heading}\n{first}\n{second}{note}\n")
    _needs_overwrite(path, "is not a table", lambda **o: _write(path, **o))


@pytest.mark.parametrize("work", ["sheet", "comment", "saved"])
def test_a_workbook_that_was_worked_on_is_kept(tmp_path, work):
    with xlsxwriter.Workbook(path := tmp_path / "t.xlsx", {"constant_memory": work != "saved"}) as book:
        sheet = book.add_worksheet("scores")
        sheet.write_row(0, 0, scorer_for("clock").layout.columns)
        if work == "sheet":
            book.add_worksheet("mine")
        if work == "comment":
            sheet.write_comment(0, 0, "ask Ann")
    _needs_overwrite(path, "saved by another program", lambda **o: _write(path, **o))


def test_what_the_first_release_wrote_is_replaced(old):
    before = {path: path.read_bytes() for path in old.iterdir()}
    for name in ("clock.xlsx", "pentagons.jsonl", "handwriting.csv"):
        _write(old / name, Path(name).stem)
        assert (old / name).read_bytes() != before[old / name]
    with open_table(old / "loops.csv", details_table(scorer_for("handwriting")), []) as add:
        add(cogdraw.score("handwriting", RECORDING).details[0])
    assert len((old / "loops.csv").read_text().splitlines()) == 2
    assert _export(old, "export.csv") == _export(old, "redcap.csv", redcap=True) == 6


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("handwriting.csv", {}),
        ("redcap.csv", {}),
        ("export.csv", {"test": "clock"}),
        ("export.csv", {"redcap": True}),
        ("redcap.csv", {"redcap": True, "test": "clock"}),
    ],
)
def test_an_export_replaces_no_other_kind_of_table(old, name, options):
    _needs_overwrite(old / name, "is not a", lambda **o: _export(old, name, **options, **o))


@pytest.mark.parametrize("name", ["export.csv", "loops.csv"])
def test_scores_replace_no_other_kind_of_table(old, name):
    _needs_overwrite(old / name, "is not a", lambda **o: _write(old / name, "handwriting", **o))


def test_an_instrument_with_the_users_own_field_is_kept(old):
    path = old / "redcap-clock-instrument.zip"
    table = zipfile.ZipFile(io.BytesIO(path.read_bytes())).read("instrument.csv")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("instrument.csv", table + b"examiner,cogdraw_clock\r\n")
    _needs_overwrite(path, "not an instrument", lambda **o: _export(old, "redcap.csv", redcap=True, **o))


@pytest.mark.parametrize(
    ("test", "status", "why"), [("pentagons", "ok", "clock scores"), ("clock", "error", "no results")]
)
def test_a_report_is_kept_from_another_test_and_from_errors_alone(tmp_path, test, status, why):
    _report(tmp_path, status="error")
    _report(tmp_path, status="error")
    _report(tmp_path)
    _needs_overwrite(tmp_path / "index.html", why, lambda **o: _report(tmp_path, test, status, **o))


def test_a_cohort_replaces_only_its_own_files(tmp_path):
    table, out = cohorts.write(tmp_path / "cohort.csv", cohorts.visits(12)), tmp_path / "out"
    _report(out)
    _needs_overwrite(out / "index.html", "clock scores", lambda **o: analyse(table, table, out, **o))
    analyse(table, table, out)
    (out / "coefficients.csv").write_text("term,mine\nage,1\n")
    with pytest.raises(UsageError, match="not a table of coefficients"):
        analyse(table, table, out)


def test_an_evaluation_replaces_only_its_own_files(tmp_path, rated):
    for _ in range(2):
        cogdraw.evaluate("clock", rated, out=tmp_path, jobs=1)
    with pytest.raises(UsageError, match="clock evaluation"):
        cogdraw.evaluate("pentagons", rated, out=tmp_path)
    with pytest.raises(UsageError, match="one of the inputs"):
        cogdraw.evaluate("clock", tmp_path / "predictions.csv", out=tmp_path, overwrite=True)
    (tmp_path / "predictions.csv").write_text("file,mine\na.png,1\n")
    with pytest.raises(UsageError, match="not a table of predictions"):
        cogdraw.evaluate("clock", rated, out=tmp_path)


def test_a_model_of_another_test_is_kept(tmp_path, rated):
    folder = shutil.copytree(STORED / "0.1.0" / "model", tmp_path / "model")
    with pytest.raises(UsageError, match="model for the clock test"):
        cogdraw.train("pentagons", rated, folder)


def test_overwrite_spares_inputs_and_studies(cli, old):
    shutil.copy(old / "study.cogdraw", old / "study.csv")
    (old / "ages.csv").write_text(f"file,age\n{RECORDING},70\n")
    for name, status in (("study.csv", 2), ("ages.csv", 2), ("export.csv", 0)):
        before = (old / name).read_bytes()
        done = cli("score", "handwriting", RECORDING, "--ages", "ages.csv", "--out", name, "--overwrite")
        assert done.returncode == status, done.stderr
        assert ("never overwritten" in done.stderr) == ((old / name).read_bytes() == before) == (status == 2)
