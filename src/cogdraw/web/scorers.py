"""The scorers with which the server takes drawings in: those of the study's own settings."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Job, Scorer
from cogdraw.drawing.scorer import DrawingScorer
from cogdraw.packet.scorer import PacketScorer
from cogdraw.pen.formats import load as pen
from cogdraw.registry import TESTS, declared
from cogdraw.study import settings, uploads
from cogdraw.study.intake import Taken
from cogdraw.study.sql import Study
from cogdraw.study.uploads import Upload


@lru_cache(64)
def _scorer(test: str, stated: str) -> Scorer:
    return settings.scorer_with(test, json.loads(stated))


def asked_of(test: str, asked: Mapping[str, str | None]) -> dict[str, str]:
    """Of what a person may have been asked to draw, the part that was stated and that this test takes."""
    return {name: text for name in settings.asked_names(test) if (text := asked.get(name))}


def scorer_of(study: Study, test: str, asked: Mapping[str, str | None]) -> Scorer:
    return _scorer(test, json.dumps(settings.of_test(study, test) | asked_of(test, asked)))


def _to_look_for(study: Study, upload: Upload) -> list[str]:
    own, unwanted = list(settings.of_tests(study)), settings.unwanted(study)
    if pen.kind_of(upload.content[:4096]):
        if len(own) == 1:
            return own
        raise UsageError("a pen recording does not say which test it is. Choose the test, and add it again")
    return [test for test in TESTS if declared(test).takes_pictures and test not in unwanted] or own[:1]


def take_in(study: Study, upload: Upload, test: str | None, asked: Mapping[str, str | None]) -> list[Taken]:
    """Score it and store it. With no `test`, each page is searched for every picture test that the study has not left out."""
    tests = [test] if test else _to_look_for(study, upload)
    scorers = [scorer_of(study, one, asked) for one in tests]
    job: Job = scorers[0]
    if len(scorers) > 1:
        job = PacketScorer(tuple(scorer for scorer in scorers if isinstance(scorer, DrawingScorer)))
    upload = replace(upload, asked_given=any(asked_of(one, asked) for one in tests))
    return uploads.take_in(study, [scorer.layout for scorer in scorers], upload, uploads.scored(job, upload))
