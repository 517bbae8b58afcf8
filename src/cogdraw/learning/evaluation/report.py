"""An evaluation as files: a self-contained page, its figures as JSON, and a row for each drawing."""

import json
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from cogdraw.core.scorer import Scoring
from cogdraw.learning.evaluation.harness import Evaluation, Tested
from cogdraw.learning.evaluation.metrics import NAMES
from cogdraw.learning.evaluation.plots import plots
from cogdraw.learning.reading import read_each
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import TableKind
from cogdraw.output.report import card, render
from cogdraw.output.tables import write_csv_row

PAGE, FIGURES, ROWS = "index.html", "evaluation.json", "predictions.csv"
TABLE = TableKind(
    "a table of predictions",
    (
        "file",
        "page",
        "participant",
        "method",
        "split",
        "label",
        "prediction",
        "probability",
        "agrees",
        "status",
        "confidence",
        "condition",
    ),
    ("file", "method", "split", "prediction", "agrees"),
)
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
        "cogdraw": reader.layout.version,
        "test": evaluation.test,
        "reader": reader.layout.model,
        "label": samples.dataset.label_name,
        "drawings": len(samples),
        "groups": len(np.unique(samples.groups)),
        "counts": samples.counts,
        "splits": evaluation.scheme,
        "seed": evaluation.seed,
        "left_out": samples.dataset.problems,
        "shortcuts": samples.dataset.shortcuts,
        "duplicates": samples.dataset.duplicates,
        "notes": evaluation.notes,
        "methods": {
            tested.title: {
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


def _rows(evaluation: Evaluation) -> list[list[Any]]:
    rows: list[list[Any]] = [list(TABLE.columns)]
    for tested in evaluation.tested:
        found = tested.outcomes
        for entry, index in enumerate(found.sample):
            item, probability = evaluation.samples.all[index].item, found.probability[entry]
            rows.append(
                [
                    *(
                        item.file,
                        item.page,
                        item.participant,
                        tested.title,
                        int(found.split[entry]) + 1,
                        item.label,
                    ),
                    (*found.classes, None)[found.predicted[entry]],
                    None if np.isnan(probability) else round(float(probability), 4),
                    int(found.truth[entry] == found.predicted[entry]),
                    "review" if found.reviewed[entry] else "ok",
                    None if np.isnan(found.confidence[entry]) else round(float(found.confidence[entry]), 3),
                    item.condition,
                ]
            )
    return rows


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
    with ExitStack() as files:
        files.enter_context(replacing(folder / PAGE)).write(page)
        files.enter_context(replacing(folder / FIGURES)).write(
            json.dumps(figures, indent=2, allow_nan=False).encode()
        )
        table = files.enter_context(replacing(folder / ROWS))
        for row in _rows(evaluation):
            write_csv_row(table, row)
