"""Fixtures that spare the tests of learning from doing the same work again and again."""

import hashlib
import signal
import sys
from subprocess import CompletedProcess

import pytest

from cogdraw.batch import pipeline
from cogdraw.cli import main
from cogdraw.core.page import Page
from cogdraw.drawing.scorer import DrawingScorer
from cogdraw.learning.evaluation import metrics
from cogdraw.learning.numeric import errors

_scored = {}
_RESULTS, _FEW_PAGES = DrawingScorer.results, pipeline._FEW_PAGES


def _scored_once(scorer, sheet):
    if not isinstance(sheet, Page):
        return _RESULTS(scorer, sheet)
    key = scorer, sheet.grey.shape, hashlib.sha1(sheet.grey.tobytes()).digest()
    if key not in _scored:
        _scored[key] = _RESULTS(scorer, sheet)
    return _scored[key]


@pytest.fixture(scope="module", autouse=True)
def quick():
    """Each picture is scored once, no workers are started, and intervals come from fewer resamples."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DrawingScorer, "results", _scored_once)
        patch.setattr(pipeline, "_FEW_PAGES", 10_000)
        patch.setattr(metrics, "_RESAMPLES", 100)
        patch.setattr(errors, "_RESAMPLES", 100)
        yield


@pytest.fixture
def afresh(monkeypatch):
    """For a test that changes how pictures are scored, or that is about the workers."""
    monkeypatch.setattr(DrawingScorer, "results", _RESULTS)
    monkeypatch.setattr(pipeline, "_FEW_PAGES", _FEW_PAGES)


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """The command line in this process, which has SciPy and Matplotlib loaded already."""

    def run(*arguments):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:
            patch.chdir(tmp_path)
            patch.setattr(sys, "argv", ["cogdraw", *map(str, arguments)])
            patch.setattr(signal, "signal", lambda *_: None)
            main()
        return CompletedProcess(arguments, ended.value.code, *capfd.readouterr())

    return run
