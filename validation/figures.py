"""Labelled folders, and proportions printed with their counts and 95% intervals."""

import csv
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cogdraw

Labels = dict[str, str]
_Z = 1.96


def labels_in(folder: Path) -> list[Labels]:
    with (folder / "labels.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def plain_pentagons(data: Path) -> list[Path]:
    """The copies that are clean scans, with no printed model."""
    folder = data / "pentagons"
    return [
        folder / row["file"] for row in labels_in(folder) if (row["medium"], row["form"]) == ("scan", "0")
    ]


def scored(test: str, folder: Path, **options: Any) -> list[tuple[Labels, Any]]:
    """Each row of the folder's labels with its result."""
    labels = labels_in(folder)
    results = cogdraw.score_files(test, [folder / row["file"] for row in labels], **options)
    return list(zip(labels, results, strict=True))


def wilson(hits: int, count: int) -> tuple[float, float]:
    centre = (hits + _Z**2 / 2) / (count + _Z**2)
    half = _Z / (count + _Z**2) * math.sqrt(hits * (count - hits) / count + _Z**2 / 4)
    return max(0, centre - half), min(1, centre + half)


def _line(name: str, share: float, low: float, high: float, counts: str, target: str) -> None:
    goal = f"  target {target}" if target else ""
    print(f"{name:<46}{share:7.1%}  ({low:.1%} to {high:.1%})  {counts}{goal}")


def proportion(name: str, outcomes: Sequence[bool], target: str = "") -> None:
    hits, count = sum(outcomes), len(outcomes)
    if count:
        _line(name, hits / count, *wilson(hits, count), f"{hits}/{count}", target)


def balanced_accuracy(name: str, truths_and_scores: Sequence[tuple[int, int | None]], target: str) -> None:
    """No score counts as wrong. The interval joins each class's Wilson interval by Newcombe's method."""
    classes = [[score == label for truth, score in truths_and_scores if truth == label] for label in (1, 0)]
    shares = [sum(outcomes) / len(outcomes) for outcomes in classes]
    bounds = [wilson(sum(outcomes), len(outcomes)) for outcomes in classes]
    below, above = (math.dist(shares, side) / 2 for side in zip(*bounds, strict=True))
    counts = "passes {}, fails {}".format(*(f"{sum(outcomes)}/{len(outcomes)}" for outcomes in classes))
    mean = sum(shares) / 2
    _line(name, mean, mean - below, mean + above, counts, target)
