import shutil

import pytest

import cogdraw
from cogdraw.learning import ordinal


def _part(number):
    return "Test" if number % 8 >= 6 else "train"


def _table(rated, path, **columns):
    rows = [
        [file, file.parent.name[0], *(cell(int(file.stem)) for cell in columns.values())]
        for file in sorted(rated.glob("*/*.png"))
    ]
    path.write_text("\n".join(",".join(map(str, row)) for row in [["file", "label", *columns], *rows]))
    return path


@pytest.fixture
def learnt_from(monkeypatch):
    parts, solve = set(), ordinal.folds

    def spy(samples, *others):
        parts.update(sample.item.part for sample in samples.all)
        return solve(samples, *others)

    monkeypatch.setattr(ordinal, "folds", spy)
    return parts


def test_nothing_learns_from_the_rows_marked_test(rated, tmp_path, learnt_from):
    table = _table(rated, tmp_path / "t.csv", split=_part)
    manifest = cogdraw.train("clock", table, tmp_path / "model")
    assert manifest.counts["test"] == {"3": 2, "4": 2, "5": 2}
    for options in ({"methods": ["ordinal"]}, {"model": tmp_path / "model"}):
        evaluation = cogdraw.evaluate("clock", table, **options)
        tested = [evaluation.samples.all[index].item.part for index in evaluation.tested[0].outcomes.sample]
        assert tested == ["test"] * 6
    assert learnt_from == {"train"}
    with pytest.raises(cogdraw.UsageError, match="split of its own"):
        cogdraw.evaluate("clock", table, ["ordinal"], splits="4-fold")


def test_folders_called_train_and_test_are_a_split_and_not_labels(rated, tmp_path, learnt_from):
    for file in rated.glob("*/*.png"):
        folder = tmp_path / "data" / _part(int(file.stem)) / file.parent.name
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, folder)
    assert cogdraw.train("clock", tmp_path / "data", tmp_path / "model").classes == [3, 4, 5]
    assert learnt_from == {"train"}


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"split": _part, "participant": lambda n: n // 2 + n % 2}, "both are participant 3's"),
        ({"split": lambda n: "train" if n else ""}, "row 2: split is ''"),
        ({"Subject ID": lambda n: n // 2}, "--group subject_id"),
        ({"participant": lambda n: n, "PatientNo": lambda n: n // 2}, "--group patientno"),
        ({"usage": _part}, "--split-column usage"),
        ({"fold": lambda n: n % 5}, "--ignore-column fold"),
    ],
)
def test_what_would_flatter_the_figures_is_refused(rated, tmp_path, columns, cause):
    with pytest.raises(cogdraw.UsageError, match=cause):
        cogdraw.train("clock", _table(rated, tmp_path / "t.csv", **columns), tmp_path / "model")


def test_columns_are_named_or_ignored_and_harmless_ones_pass(rated, tmp_path, cli):
    harmless = {
        "id": lambda n: n,
        "patient_age": lambda n: 70,
        "test": lambda n: "clock",
        "group": lambda n: n % 2,
    }
    table = _table(
        rated, tmp_path / "t.csv", subject_id=lambda n: n // 2, usage=_part, case=lambda n: 1, **harmless
    )
    options = ["--group", "Subject ID", "--split-column", "usage", "--ignore-column", "case"]
    done = cli("train", "clock", table, "--out", "model", *options)
    assert done.returncode == 0, done.stderr
    card = (tmp_path / "model" / "MODEL_CARD.md").read_text()
    assert "24 drawings in 12 groups" in card
    assert "| test | 2 | 2 | 2 |" in card
