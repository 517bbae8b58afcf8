"""Score files into a study. Run again after a kill, it goes on where it stopped, with nothing doubled."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from cogdraw import batch
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout, Say, Scoring
from cogdraw.output.tables import encodable
from cogdraw.study import questions, settings
from cogdraw.study.intake import Intake, Notice
from cogdraw.study.names import Owner
from cogdraw.study.origins import Arrival
from cogdraw.study.sheets import Encoding
from cogdraw.study.sql import Study, changing, column
from cogdraw.study.visits import Visits

#: Results are saved this often, in short transactions, so that the page is never kept waiting.
_SAVE_EVERY_S, _SAVE_EVERY = 0.5, 40
_NOTICES: dict[Notice, str] = {
    "withdrawn": "Pages of withdrawn participants, left out of every output",
    "removed": "Pages whose drawing was removed from the study, and not added again",
    "copy": "Pages that the study already has under another name",
    "saved-again": "Pages that were saved again, and keep their ratings and owner",
    "rescan": "Pages that replace an earlier scan",
    "moved": "Pages moved to another participant or visit",
    "kept": "Pages that keep the participant and visit that they have in the study",
    "own-settings": "Pages that keep their score, which was made with options that this run was not given",
    "changed": "Pages whose final scores changed when they were scored again",
}


@dataclass(frozen=True)
class Run:
    """The files of a batch, and what the user said of them."""

    files: Sequence[str]
    whose: Visits | None = None
    #: Whether `whose` replaces the participants and visits that the study has, as it does for a renamed file.
    corrects: bool = False
    #: Whether the user stated what was asked, such as the time.
    asked_given: bool = False
    pages: Collection[int] = ()
    #: Whether results need their pictures, and whether they must be scored even if the study has them.
    pictures: bool = False
    afresh: bool = False


def _in_turns(results: Iterable[Result]) -> Iterator[list[list[Result]]]:
    """A few pages at a time, each with all its results."""
    pages: list[list[Result]] = []
    since = time.monotonic()
    for _, of_page in groupby(results, key=lambda result: (result.file, result.page)):
        pages.append(list(of_page))
        if len(pages) >= _SAVE_EVERY or time.monotonic() - since > _SAVE_EVERY_S:
            yield pages
            pages, since = [], time.monotonic()
    yield pages


def _follow_what_was_asked(study: Study, layout: Layout, say: Say) -> None:
    """If the run asked for another time, say, that becomes the study's own once all its pages have it."""
    test, own = layout.test, settings.of_test(study, layout.test)
    change = "; ".join(settings.differences(test, own, layout.settings).values())
    if not change:
        return
    asked = column(study, "SELECT DISTINCT asked FROM search WHERE test = ?", [test])
    if asked == [settings.asked_in(test, layout.settings)]:
        with changing(study):
            settings.store(study, test, layout.settings)
            settings.note_change(study, f"Changed the {test} test's {change}")
        say(f"Changed the study's {test} {change}, which all its drawings now have.")
    elif asked:
        say(
            f"For these files only, changed the {test} {change}. `cogdraw settings` changes it for the study."
        )


def score_into(
    study: Study, scoring: Scoring, layouts: Sequence[Layout], run: Run, cores: batch.Cores, say: Say
) -> Iterator[Result]:
    """Every page's results, in order, each once it is stored. Those that the study already has come from there.

    `scoring` may give results of several tests, and `layouts` has each of those tests'.
    """
    intake = Intake(study, layouts, asked_given=run.asked_given, whose=run.whose, corrects=run.corrects)
    resolved = lru_cache(4096)(lambda file: encodable(str(Path(file).resolve())))

    def arrival(file: str, page: int) -> Arrival:
        said = (run.whose and run.whose(file, page)) or Owner()
        return Arrival(resolved(file), encodable(file), page, intake.digest_of(file), said)

    def known(file: str, page: int) -> tuple[Result, ...]:
        return intake.known_results(arrival(file, page), file, run.pictures)

    with changing(study):  # A study that cannot be written is refused before the work.
        settings.put(study, "identity", settings.get(study, "identity"))
    counts: Counter[Notice] = Counter()
    examples: dict[Notice, str] = {}
    results = batch.run(
        Encoding(scoring), run.files, cores, True, None if run.afresh else known, run.pages, say
    )
    for pages in _in_turns(results):
        with changing(study):
            taken = [intake.add(arrival(page[0].file, page[0].page), page) for page in pages]
        for page, one in zip(pages, taken, strict=True):
            counts.update(one.notices)
            examples = dict.fromkeys(one.notices, page[0].file) | examples
            yield from (
                replace(r, participant=one.owner.participant, visit=one.owner.visit) for r in one.results
            )
    for notice, text in _NOTICES.items():
        if counts[notice]:
            say(f"{text}: {counts[notice]:,}, such as {examples[notice]}")
    for layout in layouts:
        _follow_what_was_asked(study, layout, say)
    for sentence in questions.summary(study):
        say(sentence)
