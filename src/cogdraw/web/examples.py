"""A study made of the bundled simulated drawings, with a little of everything that the page can show."""

from pathlib import Path

from cogdraw.inputs import load
from cogdraw.packet.declaration import PACKET
from cogdraw.registry import TESTS, declared
from cogdraw.study import drawings, ratings, settings
from cogdraw.study.database import open_study
from cogdraw.study.names import Owner
from cogdraw.study.sql import Study, changing
from cogdraw.study.uploads import Upload
from cogdraw.web.scorers import scorer_of, take_in

#: Each test's examples are dealt to these in turn, so that the first participant's scores fall over the years.
_VISITS = (
    Owner("0042", "2023-03-14"),
    Owner("0042", "2024-03-25"),
    Owner("0042", "2025-04-02"),
    Owner("0057", "2024-06-10"),
    Owner("0057", "2025-06-16"),
)
_AT_A_TABLET = Owner("0063", "2025-09-01")


def _add(study: Study, file: Path, owner: Owner, test: str | None) -> None:
    take_in(study, Upload(file.read_bytes(), file.name, owner), test, {})


def _dealt(study: Study, test: str) -> list[Path]:
    """The best, a middling one and the worst, and then the rest."""
    scorer = scorer_of(study, test, {})
    results = {file: scorer(load.read_page(file, 1)) for file in sorted(declared(test).examples.iterdir())}
    ranked = sorted(results, key=lambda file: -sum(score.points or 0 for score in results[file].scores))
    sure = [file for file in ranked if results[file].status == "ok"] or ranked
    return list(dict.fromkeys([sure[0], sure[(len(sure) - 1) // 2], sure[-1], *ranked]))


def _rate(study: Study) -> None:
    """One drawing is confirmed, and two raters disagree about another."""
    agreed = drawings.of_participant(study, _VISITS[0].participant or "")[0]
    ratings.rate(study, agreed.id, "Ann Example", {name: s.points for name, s in agreed.suggested.items()})
    disputed = drawings.of_participant(study, _VISITS[-1].participant or "")[0]
    points = {name: score.points for name, score in disputed.suggested.items()}
    name, score = next(iter(disputed.suggested.items()))
    other = min(
        (one for one in score.scale.allowed if one != score.points),
        key=lambda one: abs(one - (score.points or 0)),
    )
    ratings.rate(study, disputed.id, "Ann Example", points)
    ratings.rate(study, disputed.id, "Bo Example", points | {name: other})


def fill(path: Path) -> None:
    with open_study(path, create=True) as study, changing(study):
        settings.put(study, "examples", True)
        for test in TESTS:
            for file, owner in zip(_dealt(study, test), _VISITS, strict=False):
                _add(study, file, owner, test)
            for file in sorted(declared(test).folder.glob("examples_recorded/*")):
                _add(study, file, _AT_A_TABLET, test)
        for file in sorted(PACKET.examples.iterdir()):
            _add(study, file, Owner(*file.stem.split("_")), None)
        _rate(study)
