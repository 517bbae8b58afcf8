"""A result's scores and doubts, as a study stores them."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, TypeVar

from cogdraw.core.doubt import Doubt
from cogdraw.core.fault import Fault
from cogdraw.core.remark import Remark
from cogdraw.core.scale import Score
from cogdraw.core.test import Test

_Remark = TypeVar("_Remark", bound=Remark)


def _plain(remark: Remark) -> dict[str, Any]:
    place = None if remark.place is None else [remark.place.real, remark.place.imag]
    return asdict(remark) | {"place": place}


def _remark(kind: type[_Remark], stored: dict[str, Any]) -> _Remark:
    stored["place"], stored["scales"] = stored["place"] and complex(*stored["place"]), tuple(stored["scales"])
    return kind(**stored)


def encoded(scores: Iterable[Score], doubts: Iterable[Doubt]) -> str:
    listed = [
        [s.scale.column, s.points, list(map(_plain, s.faults)), s.confidence, s.doubtful] for s in scores
    ]
    return json.dumps({"scores": listed, "doubts": list(map(_plain, doubts))}, default=float)


def decoded(text: str, test: Test) -> tuple[tuple[Score, ...], tuple[Doubt, ...]]:
    stored = json.loads(text)
    scores = tuple(
        Score(
            test.scale(name),
            points,
            tuple(_remark(Fault, f) for f in faults),
            "machine",
            confidence,
            bool(doubtful),
        )
        for name, points, faults, confidence, doubtful in stored["scores"]
    )
    return scores, tuple(_remark(Doubt, doubt) for doubt in stored["doubts"])


def decoded_fields(text: str) -> dict[str, Any]:
    return {name: tuple(one) if isinstance(one, list) else one for name, one in json.loads(text).items()}
