"""The evaluation of scores or classes as files, with a gallery of the disagreements."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from cogdraw.core.scorer import Scoring
from cogdraw.learning.evaluation.evaluation import Evaluation, prediction_rows
from cogdraw.learning.evaluation.files import about_the_data, write_files
from cogdraw.learning.evaluation.harness import Tested
from cogdraw.learning.evaluation.metrics import NAMES
from cogdraw.learning.evaluation.plots import plots
from cogdraw.learning.reading import read_each
from cogdraw.output.report import card, render

_GALLERY = 60


def _spread(tested: Tested) -> dict[str, dict[str, Any]]:
    spread = {}
    for name, values in tested.by_split.items():
        known = values[~np.isnan(values)]
        if len(known) > 1:
            each = [None if np.isnan(value) else value for value in values.tolist()]
            spread[name] = {"mean": float(known.mean()), "sd": float(known.std(ddof=1)), "values": each}
    return spread


def summary(evaluation: Evaluation, reader: Scoring) -> dict[str, Any]:
    """What `evaluation.json` holds."""
    samples, comparison = evaluation.samples, evaluation.comparison
    return {
        **about_the_data(samples, reader.layout, evaluation.scheme, evaluation.seed, evaluation.notes),
        "counts": samples.counts,
        "methods": {
            tested.title: {
                "drawings": tested.outcomes.drawings,
                **{name: asdict(estimate) for name, estimate in tested.estimates.items()},
                "sent_to_review": tested.review_share,
                "ok_and_wrong": tested.ok_and_wrong_share,
                "review": tested.review and asdict(tested.review),
                "classes": tested.outcomes.classes,
                "confusion": tested.outcomes.confusion().astype(int).tolist(),
                "by_split": _spread(tested),
                "settings": tested.settings,
                **(
                    {"table": tested.supplement.table, **tested.supplement.values}
                    if tested.supplement
                    else {}
                ),
            }
            for tested in evaluation.tested
        },
        "comparison": comparison and asdict(comparison),
    }


def _gallery(evaluation: Evaluation, reader: Scoring, jobs: int | None) -> tuple[list[Markup], int]:
    """The drawings that were got wrong: most often, most confidently and by the most first."""
    gravity: dict[int, float] = {}
    verdicts: dict[int, dict[str, None]] = {}
    for tested in evaluation.tested:
        wrong = tested.outcomes[~tested.outcomes.right]
        for index, truth, predicted, reviewed in zip(
            wrong.sample, wrong.truth, wrong.predicted, wrong.reviewed, strict=True
        ):
            gravity[index] = gravity.get(index, 0) + (0 if reviewed else 10) + abs(truth - predicted)
            verdicts.setdefault(index, {})[f"{tested.title}: {(*wrong.classes, 'no score')[predicted]}"] = (
                None
            )
    shown = sorted(gravity, key=lambda index: -gravity[index])[:_GALLERY]
    items = [evaluation.samples.all[index].item for index in shown]
    results = dict(read_each(items, reader, jobs))
    cards = [
        Markup(card(results[item], f"Label: {item.label}. {'; '.join(verdicts[index])}"))
        for index, item in zip(shown, items, strict=True)
    ]
    return cards, len(gravity)


def _pictures(tested: Tested) -> list[bytes]:
    return [plots(tested.outcomes, tested.review), *([tested.supplement.png] if tested.supplement else [])]


def write(evaluation: Evaluation, reader: Scoring, folder: Path, jobs: int | None) -> None:
    figures = summary(evaluation, reader)
    cards, disagreements = _gallery(evaluation, reader, jobs)
    page = render(
        "evaluation.html",
        reader.layout,
        summary=figures,
        names=NAMES,
        splits=evaluation.splits,
        plots={tested.title: _pictures(tested) for tested in evaluation.tested},
        cards=cards,
        disagreements=disagreements,
    )
    write_files(folder, page, figures, prediction_rows(evaluation))
