"""A result's scores and doubts, as a study stores them."""

import json
from dataclasses import asdict
from typing import Any, TypeVar

from cogdraw.core.doubt import Doubt
from cogdraw.core.fault import Fault
from cogdraw.core.remark import Remark
from cogdraw.core.result import Result
from cogdraw.core.scale import Score
from cogdraw.core.test import Test

_Remark = TypeVar("_Remark", bound=Remark)


def _plain(remark: Remark) -> dict[str, Any]:
    place = None if remark.place is None else [remark.place.real, remark.place.imag]
    return asdict(remark) | {"place": place}


def _remark(kind: type[_Remark], stored: dict[str, Any] | str) -> _Remark:
    if isinstance(stored, str):  # Version 0.1.0 kept only the sentence.
        return kind("unspecified", "{what}", stored)
    stored["place"], stored["scales"] = stored["place"] and complex(*stored["place"]), tuple(stored["scales"])
    return kind(**stored)


def encoded(result: Result) -> str:
    scores = [
        [s.scale.column, s.points, s.out_of, list(map(_plain, s.faults)), s.confidence, s.doubtful]
        for s in result.scores
    ]
    return json.dumps({"scores": scores, "doubts": list(map(_plain, result.doubts))}, default=float)


def decoded(text: str, test: Test) -> tuple[tuple[Score, ...], tuple[Doubt, ...]]:
    stored = json.loads(text)
    doubts = tuple(_remark(Doubt, doubt) for doubt in stored["doubts"])
    # Version 0.1.0 named a scale by its title, and any doubt was about every scale.
    scales = {name: scale for scale in test.scales for name in (scale.column, scale.title)}
    whole_row = (doubts[0].size if doubts else 1.0, bool(doubts))
    scores = tuple(
        Score(
            scales[name],
            points,
            tuple(_remark(Fault, fault) for fault in faults),
            "machine",
            *(sure or whole_row),
        )
        for name, points, _, faults, *sure in stored["scores"]
    )
    return scores, doubts
