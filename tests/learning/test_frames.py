import subprocess
import sys

import pandas as pd
import pytest

import cogdraw
from tests.cohort.cohorts import visits, write


@pytest.fixture(scope="module")
def labels(rated):
    files = sorted(rated.glob("*/*.png"))[::2]
    return pd.DataFrame(
        {
            "File": [file.name for file in files],
            "Shulman": [int(file.parent.name[0]) for file in files],
            "participant": [number // 2 for number in range(len(files))],
        }
    )


@pytest.fixture(scope="module")
def evaluation(labels, rated):
    with_a_gap = labels.assign(Shulman=labels.Shulman.mask(labels.index == 0)).set_index("File")
    return cogdraw.evaluate("clock", with_a_gap, folder=rated)


def test_labels_in_a_dataframe_are_read_as_from_a_file(evaluation, labels, rated, tmp_path):
    labels[1:].to_csv(tmp_path / "labels.csv", index=False)
    from_file = cogdraw.evaluate("clock", tmp_path / "labels.csv", folder=rated)
    pd.testing.assert_frame_equal(evaluation.predictions(), from_file.predictions())
    assert "Rows with no label, left out: 1." in evaluation.notes


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.drop(columns="File"), "DataFrame of labels has no column called file"),
        (lambda t: t.rename(columns={"participant": "subject_id"}), "--group subject_id"),
        (lambda t: t.assign(Shulman=t.Shulman.where(t.index != 2, 3.5)), "row 2: the label '3.5'"),
        (lambda t: t.assign(shulman=1), "more than one column called shulman"),
        (lambda t: t.assign(File="elsewhere.png"), "folder="),
        (lambda t: t.to_dict("records"), "a path or a pandas DataFrame, not list"),
    ],
)
def test_a_dataframe_meets_the_checks_that_a_file_does(labels, rated, tmp_path, change, cause):
    with pytest.raises(cogdraw.UsageError, match=cause):
        cogdraw.train("clock", change(labels), tmp_path / "model", folder=rated)


def test_an_evaluation_is_short_and_says_how_many_drawings_it_came_from(evaluation):
    figures = evaluation.to_frame().set_index("figure")
    assert figures.value["accuracy"] == evaluation.predictions().agrees.mean()
    assert set(figures.drawings) == {11} == set(evaluation.thresholds().drawings_left[:1])
    for shown in (repr(evaluation), evaluation._repr_html_()):
        assert "tested on 11 of 11 drawings" in shown
        assert f"{figures.value['accuracy']:.3f}" in shown
        assert len(shown) < 5000


def test_a_held_out_figure_counts_only_the_drawings_held_out(labels, rated, tmp_path):
    table = labels.drop(columns="participant").assign(split=["train", "train", "train", "test"] * 3)
    manifest = cogdraw.train("clock", table, tmp_path, folder=rated)
    assert "tested on 3 of 12 drawings" in repr(manifest)
    assert "on 3 drawings" in (tmp_path / "MODEL_CARD.md").read_text()
    said = cogdraw.evaluate("clock", table, model=tmp_path, folder=rated).predictions()
    chances = said[["probability_3", "probability_4", "probability_5"]]
    assert chances.max(axis=1).tolist() == said.probability.tolist()
    assert chances.sum(axis=1).tolist() == pytest.approx([1] * 3, abs=1e-3)


def test_results_make_a_dataframe_and_show_as_text_in_a_notebook(clock_file):
    odd = clock_file.rename(clock_file.with_name("a&lt;b.png"))
    odd.with_name("torn.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    frame, result = cogdraw.to_frame(cogdraw.score_files("clock", odd.parent)), cogdraw.score("clock", odd)
    assert list(frame.columns) == list(result.row())
    assert (frame.shulman.dtype, frame.shulman[0], frame.shulman.isna()[1]) == ("Int64", result.shulman, True)
    assert all(part in result._repr_html_() for part in ("a&amp;lt;b", f"{result.shulman} of 5", "<img"))


def test_a_cohort_in_dataframes_gives_what_its_file_does(tmp_path):
    path = write(tmp_path / "cohort.csv", visits(20))
    table = pd.read_csv(path, parse_dates=["visit_date"]).astype({"sex": "category"})
    from_frame, from_file = (cogdraw.analyse_cohort(given, given).to_frame() for given in (table, path))
    pd.testing.assert_frame_equal(from_frame, from_file)
    with pytest.raises(cogdraw.UsageError, match="DataFrame of participants, row 3: age '999'"):
        cogdraw.analyse_cohort(table, table.assign(age=table.age.mask(table.index == 3, 999)))


def test_scoring_with_a_model_does_not_import_pandas(clock_file):
    program = "import sys, cogdraw, cogdraw.learning.with_model; cogdraw.score('clock', sys.argv[1]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", program, clock_file], capture_output=True, text=True, check=True
    )
    assert "pandas" not in done.stdout.split()
