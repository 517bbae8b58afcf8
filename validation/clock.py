"""`python -m validation.clock DATA` prints the clock scorer's accuracy."""

import argparse
from pathlib import Path

import numpy as np
from numpy.random import Generator
from PIL import Image
from scipy.stats import mannwhitneyu

import cogdraw
from cogdraw.clock.result import ClockResult
from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan, dial
from cogdraw.simulation import paper
from cogdraw.simulation.digits import Digits
from validation import invariance
from validation.figures import Labels, balanced_accuracy, labels_in, plain_pentagons, proportion, scored

_POINTS = {"contour": "97%", "numbers": "95%", "hands": "92%"}
_SMALL_PX = 64

Scored = list[tuple[Labels, ClockResult]]


def _moca_wrong(labels: Labels, result: ClockResult) -> bool:
    return any(labels.get(p) and int(labels[p]) != getattr(result, f"moca_{p}") for p in _POINTS)


def _shulman_wrong(labels: Labels, result: ClockResult) -> bool:
    """In three classes: 3 or less, 4, and 5."""
    if not labels.get("shulman"):
        return False
    return result.shulman is None or max(3, int(labels["shulman"])) != max(3, result.shulman)


def _slipped(rng: Generator, slip: str) -> list[int]:
    values, place = list(range(1, 13)), int(rng.integers(12))
    return {
        "13 added": [*values, 13],
        "one repeated": values[: place + 1] + values[place:],
        "one skipped": values[:place] + values[place + 1 :],
        "one wrong": [*values[:place], values[place - 7], *values[place + 1 :]],
    }[slip]


def _single_slips() -> None:
    """Real clocks with just one such slip are few, and it is the easiest fault to overlook."""
    digits = Digits()
    for slip in ("13 added", "one repeated", "one skipped", "one wrong"):
        passed = []
        for rng in map(np.random.default_rng, range(1000, 1200)):
            plan = Plan(numerals=dial(_slipped(rng, slip)), mess=rng.uniform(0.1, 0.6))
            result = cogdraw.score("clock", paper.cropped(draw_clock(rng, plan, digits).strokes))
            passed.append(result.status == "ok" and result.moca_numbers == 1)
        proportion(f"Simulated, {slip}: ok with the point", passed)


def _shulman_within(points: int, labels: Labels, result: ClockResult) -> bool:
    return result.shulman is not None and abs(result.shulman - int(labels["shulman"])) <= points


def _as_written(labels: Labels, result: ClockResult) -> bool:
    """The same numerals in the same order, wherever the ring is begun."""
    written, read = [int(value) for value in labels["numerals"].split()], list(result.numerals_read or ())
    return any(read[first:] + read[:first] == written for first in range(max(1, len(read))))


def _for_moca_alone(name: str, rows: Scored, target: str) -> None:
    proportion(f"MoCA alone, {name}: review", [result.status == "review" for _, result in rows], target)
    wrong = [result.status == "ok" and _moca_wrong(row, result) for row, result in rows]
    proportion(f"MoCA alone, {name}: ok and wrong", wrong, "at most 2.5%")


def _patients_on_paper(data: Path) -> Scored:
    rows = scored("clock", data / "clocks-alzheimer", time="11:05")
    points = [int(row[p]) == getattr(r, f"moca_{p}") for row, r in rows for p in _POINTS if row[p]]
    proportion("Paper clocks: MoCA points", points, "97%")
    proportion(
        "Paper clocks: Shulman exact", [_shulman_within(0, *p) for p in rows if p[0]["shulman"]], "88%"
    )
    proportion(
        "Paper clocks: numerals as written", [_as_written(*p) for p in rows if p[0]["numerals"]], "93%"
    )
    for kind, target in (("stimulus-bound", "90%"), ("perseveration", "85%")):
        label = kind.replace("-", "_")
        pairs = [(int(row[label]), int(kind in (r.error_types or ()))) for row, r in rows if row[label]]
        balanced_accuracy(f"Paper clocks: {kind}", pairs, target)
    well, ill = ([r.shulman or 0 for row, r in rows if row["alzheimer"] == group] for group in "01")
    auroc = mannwhitneyu(well, ill).statistic / (len(well) * len(ill))
    print(
        f"{'Paper clocks: AUROC of Shulman for Alzheimer':<46}{auroc:7.2f}  {len(ill)} and {len(well)} people"
    )
    proportion("Paper clocks: sent to review", [result.status == "review" for _, result in rows])

    _for_moca_alone("tablet", scored("clock", data / "clocks", scales=["moca_clock"]), "at most 15%")
    alone = scored("clock", data / "clocks-alzheimer", time="11:05", scales=["moca_clock"])
    for name, group, target in (("controls", "0", "at most 20%"), ("patients", "1", "at most 30%")):
        _for_moca_alone(name, [pair for pair in alone if pair[0]["alzheimer"] == group], target)
    return rows


def _small(name: str, rows: Scored, target: str = "") -> None:
    """Each is reduced in two ways, since a picture so small shows how it was made."""
    near = []
    for row, result in rows:
        for resampling in (Image.Resampling.BOX, Image.Resampling.LANCZOS) if row["shulman"] else ():
            small = Image.open(result.file).convert("L").resize((_SMALL_PX, _SMALL_PX), resampling)
            near.append(
                _shulman_within(1, row, cogdraw.score("clock", np.asarray(small), time=result.time_asked))
            )
    proportion(f"At 64 pixels, {name}: within one", near, target)


def _ace3(folder: Path) -> None:
    errors = []
    for row in labels_in(folder):
        if row["test"] == "clock":
            points = cogdraw.score(
                "clock", folder / row["file"], time="5:10", scales=["ace3_clock"]
            ).ace3_clock
            errors.append(np.inf if points is None else abs(points - int(row["ace3"])))
    proportion("The ACE-III guide's clocks: within one point", [error <= 1 for error in errors], "all")
    proportion("The ACE-III guide's clocks: exact", [error == 0 for error in errors], "70%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--list", action="store_true", help="name each disagreement and review")
    parser.add_argument(
        "--conditions", action="store_true", help="also rescore the clocks as faxes, photos and so on"
    )
    arguments = parser.parse_args()
    names = ("clocks", "clocks-edited", "clocks-on-paper", "clocks-shulman", "other-drawings")
    real, edited, on_paper, graded, others = (scored("clock", arguments.data / name) for name in names)
    pooled = real + edited + on_paper

    for point, target in _POINTS.items():
        pairs = [(int(row[point]), getattr(result, f"moca_{point}")) for row, result in pooled if row[point]]
        balanced_accuracy(f"MoCA {point}, balanced accuracy", pairs, target)
    named = [result.numerals_missing == (int(row["missing"]),) for row, result in pooled if row["missing"]]
    proportion("The missing numeral, and no other, named", named, "90%")
    proportion(
        "Shulman as <=3 / 4 / 5", [not _shulman_wrong(*pair) for pair in real if pair[0]["shulman"]], "85%"
    )
    proportion("Clinicians' Shulman within one point", [_shulman_within(1, *pair) for pair in graded], "all")
    proportion("Clinicians' Shulman exact", [_shulman_within(0, *pair) for pair in graded])
    for name, rows in (("Real clocks", real), ("All three sets", pooled)):
        targets = ("at most 20%", "at most 3%") if rows is real else ("", "")
        proportion(f"{name}: sent to review", [r.status == "review" for _, r in rows], targets[0])
        wrong = [r.status == "ok" and _moca_wrong(row, r) for row, r in rows]
        proportion(f"{name}: ok with a MoCA point wrong", wrong, targets[1])
    wrong = [r.status == "ok" and (_moca_wrong(row, r) or _shulman_wrong(row, r)) for row, r in real]
    proportion("Real clocks: ok with MoCA or Shulman wrong", wrong, "at most 3%")
    proportion("Other drawings sent to review", [result.status == "review" for _, result in others], "all")
    formats = list(cogdraw.score_files("clock", arguments.data / "image-formats"))
    proportion(
        "Format samples read, and never ok", [r.status in ("review", "absent") for r in formats], "all"
    )
    patients = _patients_on_paper(arguments.data)
    _small("clinicians' Shulman", graded, "85%")
    _small("labelled Shulman", real + patients)
    _ace3(arguments.data / "ace3-guide")
    _single_slips()

    for row, result in pooled + graded + patients if arguments.list else ():
        wrong_ = _moca_wrong(row, result) or _shulman_wrong(row, result)
        if wrong_ or result.status != "ok":
            verdict = "DISAGREES" if wrong_ else "agrees"
            print(
                f"{verdict} {' '.join(v or '-' for v in row.values())} | {result.shulman} {result.status} {result.message}"
            )
    if arguments.conditions:
        columns = ("shulman", "moca_contour", "moca_numbers", "moca_hands")
        neighbours = [Path(result.file) for _, result in others] + plain_pentagons(arguments.data)[:30]
        invariance.report("clock", [r for _, r in real], columns, neighbours, arguments.list)


if __name__ == "__main__":
    main()
