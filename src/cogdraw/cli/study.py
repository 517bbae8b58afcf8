"""`cogdraw settings` and `cogdraw remove`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

from cogdraw.api import scoring_for
from cogdraw.cli import options
from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scoring
from cogdraw.output.terminal import say
from cogdraw.registry import PACKET

if TYPE_CHECKING:
    from cogdraw.study.sql import Study as Opened

Study = Annotated[Path, Argument(metavar="STUDY", help="The study file.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]
#: The summary of a change names this many of the final scores that it changed.
_MOST_NAMED = 20


def with_its_settings(study: Path, scoring: Scoring, model: Path | None, given: dict[str, Any]) -> Scoring:
    """The scorer of a run that adds to a study, with the study's own settings for those that were not given."""
    from cogdraw.study import settings
    from cogdraw.study.database import open_study

    if not study.is_file() or not study.stat().st_size:
        return scoring
    with open_study(study) as opened:
        if scoring.test.name != PACKET:
            own = settings.options_for(opened, scoring.test.name, given)
            return scoring_for(scoring.test.name, model, **own)
        from cogdraw.packet.scorer import configured, options_by_test

        unwanted = settings.unwanted(opened)
        wanted = {test: own for test, own in options_by_test(**given).items() if test not in unwanted}
        packet = configured({test: settings.options_for(opened, test, own) for test, own in wanted.items()})
    if model is None:
        return packet
    from cogdraw.learning.with_model import models_beside

    return models_beside(packet, [model])


def _show(study: "Opened") -> None:
    from cogdraw.study import rescoring
    from cogdraw.study import settings as stored

    for test, own in stored.of_tests(study).items():
        usual, always = stored.defaults(test), ("scales", *stored.asked_names(test))
        print(
            f"{test}: {'; '.join(f'{n} {one}' for n, one in own.items() if n in always or one != usual[n])}"
        )
    if unwanted := stored.unwanted(study):
        print(f"Not looked for: {', '.join(sorted(unwanted))}")
    for when, what in reversed(stored.changes(study)):
        print(f"{when} {what}")
    if pages := len(rescoring.outdated(study, version_too=True)):
        say(
            f"Scores that were made under other settings or by another version: {pages:,}. --rescore renews them."
        )


def _rescore(study: "Opened", version_too: bool) -> None:
    from rich.console import Console
    from rich.progress import track

    from cogdraw.study import rescoring
    from cogdraw.study.names import Owner

    done, console = rescoring.Rescored(), Console(stderr=True)
    pages = rescoring.outdated(study, version_too)
    for page, test in track(
        pages, "Scoring", console=console, transient=True, disable=not console.is_terminal
    ):
        rescoring.rescore(study, page, test, done)
    for one in done.changes[:_MOST_NAMED]:
        before, after = ("none" if points is None else points for points in (one.before, one.after))
        say(
            f"Drawing {one.drawing} ({Owner(one.participant, one.visit)}): {one.scale} from {before} to {after}"
        )
    say(f"Pages scored again: {done.pages:,}. Final scores that changed: {len(done.changes):,}.")
    for failure in done.failures:
        say(f"It keeps its old score: {failure}")
    if done.failures:
        raise typer.Exit(1)


def settings(
    study: Study,
    test: Annotated[str | None, Argument(metavar="[TEST]", help="The test whose settings to change.")] = None,
    time: options.Time = None,
    scales: options.Scales = None,
    review_below: options.ReviewBelow = None,
    method: options.Method = None,
    tolerances: options.Tolerances = None,
    only_new: Annotated[
        bool, Option("--only-new", help="The drawings that the study has keep the time that they were asked.")
    ] = False,
    tests: Annotated[
        str | None, Option(help="The study's tests, with commas between them. No others are looked for.")
    ] = None,
    dates: Annotated[
        Literal["dmy", "mdy"] | None,
        Option(help="Whether a visit such as 03/04/2024 has the day or the month first."),
    ] = None,
    rescore: Annotated[
        bool, Option("--rescore", help="Score again whatever another version or other settings scored.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Show a study's settings, or change them and score its drawings again. Ratings stand."""
    from cogdraw.study import rescoring
    from cogdraw.study import settings as stored
    from cogdraw.study.database import open_study

    given = {
        "time": time,
        "scales": scales,
        "review_below": review_below,
        "method": method,
        "tolerances": tolerances,
    }
    given = {name: one for name, one in given.items() if one is not None}
    if given and test is None:
        raise UsageError("name the test whose settings to change, after the study")
    changes = bool(given or tests or dates)
    if changes and not study.exists():
        say(f"There is no study at {study}, so a new one is made.")
    with open_study(study, create=changes, reading=not (changes or rescore)) as opened:
        if not changes and not rescore:
            return _show(opened)
        kept = None if tests is None else tests.replace(",", " ").lower().split()
        new = {one: stored.of_test(opened, one) for one in kept or ()}
        if test is not None:
            new[test] = stored.with_options(opened, test, given)
        request = rescoring.Request(new, kept is not None, dates, only_new)
        foreseen = rescoring.apply(opened, request, preview=True)
        if foreseen.changes and foreseen.outdated and not yes:
            what = ". ".join(foreseen.changes)
            typer.confirm(
                f"{what}. Pages to score again: {foreseen.outdated:,}. Go on?", abort=True, err=True
            )
        for sentence in rescoring.apply(opened, request).changes or ["No setting is changed"]:
            say(f"{sentence}.")
        return _rescore(opened, version_too=rescore)


def remove(
    study: Study,
    participant: Annotated[
        str | None, Option(help="All the drawings of the one with this identifier.")
    ] = None,
    drawing: Annotated[
        int | None, Option(min=1, max=2**62, help="One drawing, by its number in an export.")
    ] = None,
    readmit: Annotated[
        str | None,
        Option(help="Let this withdrawn participant's files be added again. Nothing is brought back."),
    ] = None,
    yes: Yes = False,
) -> None:
    """Remove a participant or a drawing from a study, with all their scores and ratings."""
    from cogdraw.study import removal
    from cogdraw.study.database import open_study

    if sum(one is not None for one in (participant, drawing, readmit)) != 1:
        raise UsageError("give either --participant or --drawing, or else --readmit")
    with open_study(study) as opened:
        if readmit is not None:
            removal.readmit(opened, readmit)
            say(f"Participant {readmit} is readmitted. Add their files again.")
            return
        if not yes:
            what = f"drawing {drawing}" if participant is None else repr(participant)
            typer.confirm(f"Remove {what} for good?", abort=True, err=True)
        if drawing is not None:
            removal.remove_drawing(opened, drawing)
        count = 1 if participant is None else removal.remove_participant(opened, participant)
    say(f"Removed {count} drawing{'s' * (count != 1)}. Files and earlier exports are not touched.")
