"""A study's human ratings as DATA."""

from dataclasses import replace
from pathlib import Path

from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scorer
from cogdraw.learning.dataset import Dataset, Item
from cogdraw.study.database import open_study
from cogdraw.study.drawings import Drawing, every_drawing
from cogdraw.study.final import by_people, final_scales
from cogdraw.study.sheets import StoredSheet


def _human(drawing: Drawing, scorer: Scorer, scale: str, rater: str | None) -> int | None:
    """One rater's score, or else the one that the raters agreed on or settled. Never the machine's."""
    ratings = [
        rating for rating in drawing.ratings if rater is None or rating.rater.casefold() == rater.casefold()
    ]
    score = by_people(scorer.test.scale(scale), ratings)
    return None if score is None else score.points


def from_study(
    path: Path, scorer: Scorer, label: str | None, rater: str | None, against: str | None
) -> Dataset:
    """With `against`, only the drawings that this second rater has rated too."""
    test, asked = scorer.test.name, {option: scorer.settings[option.name] for option in scorer.test.asked}
    scales = [scale.column for scale in final_scales(scorer.test)]
    scale = next((name for name in scales if label is None or f"_{label}_" in f"_{name}_"), None)
    if scale is None:
        raise UsageError(f"a study has no ratings called {label}. Choose from: {', '.join(scales)}")
    items, raters, sighted, otherwise = [], set(), 0, 0
    with open_study(path, reading=True) as study:
        for drawing in every_drawing(study, test):
            raters |= {rating.rater for rating in drawing.ratings}
            score = _human(drawing, scorer, scale, rater)
            second = None if against is None else _human(drawing, scorer, scale, against)
            if drawing.replaced_by or score is None or (against is not None and second is None):
                continue
            if any(
                drawing.fields.get(option.column, option.default) != value for option, value in asked.items()
            ):
                otherwise += 1
                continue
            sighted += any(not rating.blind for rating in drawing.ratings)
            stored = StoredSheet(path, drawing.page_id, f"{drawing.content}:{drawing.page}", drawing.box)
            item = Item(
                drawing.file, drawing.page, score, drawing.participant, stored=stored, second_label=second
            )
            condition = drawing.columns.get("condition")
            items.append(replace(item, condition=str(condition)) if condition else item)
    options = " ".join(f"--{option.name} {value}" for option, value in asked.items())
    if not items:
        who = " and ".join(filter(None, (rater, against))) or "anyone"
        asking = f" for {options}" if otherwise else ""
        raise UsageError(
            f"{path} has no {test} drawing{asking} rated by {who}. Its raters are: {', '.join(sorted(raters)) or 'none'}"
        )
    notes = []
    if sighted:
        notes.append(f"Drawings rated with the machine's score in view, which flatters agreement: {sighted}.")
    if otherwise:
        notes.append(
            f"Drawings that were not asked for as {options}, left out: {otherwise}. Run again with their own settings."
        )
    return Dataset(tuple(items), scale, notes=tuple(notes))
