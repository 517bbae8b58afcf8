import csv
from pathlib import Path
from subprocess import CompletedProcess

import pytest
from typer.testing import CliRunner

from cogdraw import batch
from cogdraw.cli import app
from cogdraw.core.errors import CogdrawError
from cogdraw.inputs.find import find_inputs
from cogdraw.registry import scorer_for
from cogdraw.study import adding, drawings, ratings, settings, visits
from cogdraw.study.database import open_study
from cogdraw.study.exports.table import cells_of
from cogdraw.study.names import Owner
from cogdraw.study.uploads import Upload
from cogdraw.web.scorers import take_in

BY_NAME = "{participant}_{visit}"


class Site:
    """A study with both its doors, in this process."""

    def __init__(self, study):
        self.study, self.said, self.rows = study, "", []

    def score(self, test="clock", folder="in", pattern=BY_NAME, table=None, pages=(), **options):
        """Returns what the run said."""
        files, said, whose = find_inputs([folder]).files, [], None
        if table:
            Path("who.csv").write_text(table)
            whose = visits.by_table(Path("who.csv"), files, said.append)
        elif pattern:
            whose = visits.by_pattern(pattern, files, said.append)
        scorer = scorer_for(test, **settings.options_for(self.study, test, options))
        run = adding.Run(files, whose, bool(table), "time" in options, pages)
        self.rows = list(
            adding.score_into(self.study, scorer, [scorer.layout], run, batch.Cores(1), said.append)
        )
        return "\n".join(said)

    def upload(self, file, participant=None, visit=None, test="clock", name=None, **asked):
        """Returns the notices."""
        upload = Upload(Path(file).read_bytes(), name or Path(file).name, Owner(participant, visit))
        return {notice for page in take_in(self.study, upload, test, asked) for notice in page.notices}

    def rate(self, number, rater="Ann", settles=False, **scores):
        return ratings.rate(self.study, number, rater, scores, settles=settles)

    def drawing(self, number):
        return drawings.drawing(self.study, number)

    def table(self, *columns):
        """Each drawing's cells of an export, as one text."""
        rows = (
            {"state": one.state, "instance": one.instance, **cells_of(one), "question": one.question}
            for one in drawings.every_drawing(self.study)
        )
        return [" ".join("-" if row[name] is None else str(row[name]) for name in columns) for row in rows]

    def count(self, table):
        return self.study.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_study(tmp_path / "s.cogdraw", create=True) as study:
        yield Site(study)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """The command in this process, which saves a second for each call."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        try:
            done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        except CogdrawError as error:
            return CompletedProcess(arguments, 2, "", str(error))
        return CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)

    return run


@pytest.fixture
def read_rows():
    def read(path):
        with Path(path).open(encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    return read
