"""A visit's scores in a few sentences, which can be copied into a chart."""

from collections.abc import Sequence

from cogdraw.core.scale import Score
from cogdraw.registry import declared
from cogdraw.study.drawings import Drawing
from cogdraw.study.final import standing
from cogdraw.study.history import Occasion
from cogdraw.study.items import Item
from cogdraw.version import __version__

_WITHHELD = {"unreviewed": "awaits review", "disputed": "is disputed"}


def summary_scores(drawing: Drawing) -> list[Score]:
    """Its final scores, without those that are only parts of another."""
    parts = {part.column for score in drawing.finals.values() for part in score.scale.parts}
    return [score for name, score in drawing.finals.items() if name not in parts]


def raters_of(drawing: Drawing, columns: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(rating.rater for name in columns for rating in standing(drawing.ratings, name)))


def reasons_for(drawing: Drawing, final: Score) -> list[str]:
    """The machine's reasons stand only for points that nobody has overruled, and that are not in doubt."""
    finals, whole = drawing.finals, drawing.fields.get(final.scale.column) == final.points
    kept = [
        score
        for score in drawing.scores
        if score.scale.column in final.scale.columns
        and (finals[score.scale.column].points == score.points if score.scale.column in finals else whole)
    ]
    return (
        []
        if final.points is None
        else list(dict.fromkeys(reason for score in kept for reason in score.reasons))
    )


def _points(score: Score) -> str:
    if score.points is not None:
        if score.scale.vouched_by:
            return f"measures {'' if score.points else 'not '}{score.scale.title.lower()}"
        return f"{score.scale.title} {score.points}/{score.out_of}"
    return f"{score.scale.title} {_WITHHELD.get(score.source, 'could not be scored')}"


def _scored(drawing: Drawing, scores: Sequence[Score]) -> str:
    if drawing.state == "error":
        return "the file could not be read"
    if drawing.state == "rated" and not drawing.drawn:
        return "nothing to score"
    if all(score.source == "unreviewed" for score in scores):
        return _WITHHELD["unreviewed"]
    return ", ".join(map(_points, scores))


def _of_drawing(drawing: Drawing) -> str:
    scores, test = summary_scores(drawing), declared(drawing.test)
    asked = "".join(
        f", {option.title.lower()} {drawing.fields[option.column]}"
        for option in test.asked
        if drawing.fields.get(option.column)
    )
    said = _scored(drawing, scores)
    reasons = "; ".join(dict.fromkeys(reason for score in scores for reason in reasons_for(drawing, score)))
    return f"{drawing.item.title}{asked}: {said}{f' ({reasons})' if reasons else ''}."


def _who(drawing: Drawing) -> str | None:
    raters = " and ".join(raters_of(drawing, list(drawing.finals)))
    by_machine = any(score.source == "machine" for score in drawing.finals.values())
    if raters:
        return f"Rated by {raters}{', and in part by the machine' if by_machine else ''}"
    return "Scored by the machine, and not checked by a person" if by_machine else None


def chart_note(occasion: Occasion, items: Sequence[Item]) -> str:
    when = "" if occasion.visit is None else f", visit {occasion.visit}"
    lines = [f"Drawing tests of participant {occasion.participant}{when}."]
    lines += [
        f"{_points(s)}." for s in occasion.totals().values() if isinstance(s, Score) and s.points is not None
    ]
    titles_by_who: dict[str, list[str]] = {}
    for item in items:
        found = occasion.counting(item)
        if isinstance(found, Drawing):
            lines.append(_of_drawing(found))
            if who := _who(found):
                titles_by_who.setdefault(who, []).append(item.title.lower())
        elif found == "question":
            lines.append(f"{item.title}: not scored, since a question about the drawing is open.")
    lines += [f"{who}: {', '.join(titles)}." for who, titles in titles_by_who.items()]
    return "\n".join(
        [*lines, f"Scored with cogdraw {__version__}, which is a scoring aid and gives no diagnosis."]
    )
