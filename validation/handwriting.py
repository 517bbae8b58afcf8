"""`python -m validation.handwriting DATA` prints the handwriting figures. `--network` needs the `train` extra."""

import argparse
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

import cogdraw
from cogdraw.handwriting.learning.explanations.loop import ExplainedLoop
from cogdraw.handwriting.reading.motion import RATE_HZ
from cogdraw.handwriting.simulation import Hand, save_svc, write_rows
from cogdraw.learning.evaluation.evaluation import Evaluation
from validation.figures import proportion, scored

#: An explanation has found a stop if it points this near the stop's middle.
_NEAR_S = 0.15
_STOP_S = 0.2
#: Controls take as long as the others. A stop also moves the loop's top from the middle of its time, so a
#: network has to look at the stop itself only if the controls lose their time in the same half.
_CONTROLS: dict[str, Callable[[Hand], Hand]] = {
    "slower throughout": lambda hand: replace(hand, stops=0, loop_s=hand.loop_s + hand.stop_s),
    "slower in the same half": lambda hand: replace(hand, lingering=0.12),
}


def _impaired(rng: Generator) -> Hand:
    changes = {
        "loop_s": rng.uniform(0.5, 1.6),
        "shrink": rng.uniform(0.85, 1.03),
        "tremor": rng.uniform(0.01, 0.06),
    }
    return replace(Hand.random(rng), stops=0.5, stop_s=rng.uniform(0.15, 1), **changes)


def _loop_counts(data: Path, scratch: Path) -> None:
    rows = [
        (result, int(labels["loops"])) for labels, result in scored("handwriting", data / "handwriting-rows")
    ]
    files = sorted((data / "pen-formats").glob("pahaw-*-task10.svc"))
    pahaw = [(cogdraw.score("handwriting", file), 6 if "HC-male" in file.name else 5) for file in files]
    joined, rng = [], np.random.default_rng(0)
    for _ in range(200):
        loops, hz = int(rng.integers(4, 7)), rng.choice([60, 100, 133, 200])
        save_svc(write_rows(rng, _impaired(rng), 1, loops, hz).recording, scratch / "row.svc")
        joined.append((cogdraw.score("handwriting", scratch / "row.svc"), loops))
    for name, found in (
        ("children's rows", rows),
        ("PaHaW rows", pahaw),
        ("simulated, tremor and stops", joined),
    ):
        proportion(f"Loops exact, {name}", [result.loops == loops for result, loops in found], "95%")
    proportion(
        "Of all those, sent to review", [result.status == "review" for result, _ in rows + pahaw + joined]
    )


def _print(evaluation: Evaluation) -> None:
    for tested in evaluation.tested:
        figures = (tested.estimates[name] for name in ("accuracy", "auroc"))
        accuracy, auroc = (f"{f.value:.3f} ({f.low:.2f} to {f.high:.2f})" for f in figures)
        print(f"{tested.title:<20} accuracy {accuracy}, AUROC {auroc}  target 0.85, 0.92")
        for name, row in tested.supplement.table.items() if tested.supplement else ():
            print(f"    {name}: " + ", ".join(f"{measure} {value:.3f}" for measure, value in row.items()))


def _people(folder: Path, count: int, seed: int, control: Callable[[Hand], Hand]) -> dict[Path, np.ndarray]:
    """People who stop in every loop and controls, with when each stop was."""
    planted, rng = {}, np.random.default_rng(seed)
    for person in range(count):
        hand = replace(Hand.random(rng), stops=1, stop_s=_STOP_S)
        written = write_rows(rng, hand if person % 2 else control(hand))
        path = folder / ("stops" if person % 2 else "control") / f"{person}.svc"
        save_svc(written.recording, path)
        planted[path] = written.stops_s
    return planted


def _marks(loop: ExplainedLoop) -> dict[str, np.ndarray]:
    regions = np.zeros(loop.values.shape) if loop.counterfactual is None else loop.counterfactual.regions
    return {
        "DeepSHAP": loop.shap.clip(0),
        "TSR": loop.tsr,
        "CoMTE": regions.astype(float),
        "Chance": np.ones(loop.tsr.shape),
    }


def _planted_stops(scratch: Path, controls: str) -> None:
    _people(scratch / "train", 54, 1, _CONTROLS[controls])
    planted = _people(scratch / "new", 20, 2, _CONTROLS[controls])
    cogdraw.train("handwriting", scratch / "train", scratch / "model", "cnn")
    hits: dict[str, list[float]] = {}
    shares: dict[str, list[float]] = {}
    for result in cogdraw.explain(scratch / "new" / "stops", scratch / "model", reference=scratch / "train"):
        writing, lifts = result.parts, np.append(0, np.cumsum(result.lifts_s))
        for loop in result.predictions[0].explanation.values:
            steps = np.arange(writing.cuts.start[loop.loop - 1], writing.cuts.end[loop.loop - 1])
            seconds = steps / RATE_HZ + lifts[np.searchsorted(writing.motion.bounds, steps[0], "right") - 1]
            near = (np.abs(seconds[:, None] - planted[Path(result.file)]).min(1) <= _NEAR_S).astype(float)
            near = near[max(0, (len(near) - len(loop.values)) // 2) :][: len(loop.values)]
            for name, marks in _marks(loop).items():
                along = marks[slice(*loop.span)].sum(1)
                hits.setdefault(name, []).append(
                    float(near[along == along.max()].mean()) if along.any() else 0
                )
                shares.setdefault(name, []).append(float(along @ near / along.sum()) if along.any() else 0)
    print(
        f"A planted stop, in {len(hits['TSR'])} simulated loops, controls {controls}: top point, and share of weight, within {_NEAR_S} s"
    )
    for name in hits:
        print(f"    {name:<10}{np.mean(hits[name]):6.1%}{np.mean(shares[name]):8.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--network", action="store_true", help="also the paper's network and its explanations"
    )
    arguments = parser.parse_args()
    pages = arguments.data / "handwriting-pages"
    with tempfile.TemporaryDirectory() as scratch:
        _loop_counts(arguments.data, Path(scratch))
        evaluation = cogdraw.evaluate(
            "handwriting",
            pages,
            ["kinematics", "age-adjusted", "kernels", "blend"],
            splits="10-fold",
            repeats=10,
        )
        _print(evaluation)
        for found in (
            evaluation,
            cogdraw.evaluate("handwriting", arguments.data / "spirals", splits="5-fold"),
        ):
            print("", *found.samples.dataset.shortcuts, *found.samples.dataset.duplicates, sep="\n")
        if arguments.network:
            _print(cogdraw.evaluate("handwriting", pages, ["cnn"], splits="10-fold", repeats=2))
            for controls in _CONTROLS:
                _planted_stops(Path(scratch, controls), controls)


if __name__ == "__main__":
    main()
