"""What users stored with each release must open in every later one. Never rewrite these folders."""

import json
import shutil
from pathlib import Path

import pytest

from cogdraw.study import drawings, invitations, owners, settings
from cogdraw.study.database import open_study
from cogdraw.study.exports.by_visit import by_visit


@pytest.fixture(params=["0.1.0-schema-2", "0.2.0"])
def stored(request, tmp_path):
    return shutil.copytree(Path(__file__).with_name(request.param), tmp_path / "stored")


def test_its_study_opens_whole(stored, cli, tmp_path):
    assert cli("export", stored / "study.cogdraw", "--out", "now.jsonl").returncode == 0
    then, now = (
        map(json.loads, path.read_text().splitlines())
        for path in (stored / "export.jsonl", tmp_path / "now.jsonl")
    )
    for old, new in zip(then, now, strict=True):
        assert old.items() <= new.items()
    with open_study(stored / "study.cogdraw") as study:
        assert [r.withdrawn_at is None for r in drawings.drawing(study, 1).ratings] == [True, False]
        assert drawings.pictures_of(study, 1) == ["evidence", "plain", "page"]


def test_a_stored_study_keeps_its_visits_settings_and_withdrawals(tmp_path):
    stored = shutil.copytree(Path(__file__).with_name("0.2.0"), tmp_path / "stored")
    with open_study(stored / "study.cogdraw") as study:
        then = map(json.loads, (stored / "visits.jsonl").read_text().splitlines())
        for old, new in zip(then, by_visit(study).rows(), strict=True):
            assert old == {name: new.get(name) for name in old}
        assert (settings.of_test(study, "clock")["time"], owners.is_withdrawn(study, "099")) == ("5:10", True)
        assert [sitting.owner.participant for sitting in invitations.open_sittings(study)] == ["008"]


def test_its_study_takes_new_drawings_and_keeps_the_old(stored, cli, clock_file):
    with open_study(stored / "study.cogdraw") as study:
        before = list(drawings.every_drawing(study))
    assert cli("score", "clock", clock_file, "--study", stored / "study.cogdraw").returncode == 0
    with open_study(stored / "study.cogdraw") as study:
        *kept, added = drawings.every_drawing(study)
    assert (kept, added.file) == (before, str(clock_file))
