"""`python -m validation.cohort` plants an age effect in simulated pentagons, scores the pictures and recovers it."""

import argparse
import csv
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from PIL import Image

from cogdraw.cohort.analysis import analyse
from cogdraw.cohort.model import Fit
from cogdraw.pentagons.simulation.drawing import Manner, draw_figure
from cogdraw.pentagons.simulation.shapes import model
from cogdraw.simulation import paper

#: In points of balance: for each year of age at baseline, and for each year since.
PLANTED = {"age": -0.6, "sex": 0.0, "education": 0.0, "lag": -0.8}


def simulate(folder: Path, seed: int, people: int = 84) -> None:
    """The pictures, and `people.csv`."""
    rng, rows = np.random.default_rng(seed), []
    (folder / "scans").mkdir(parents=True, exist_ok=True)
    for person in range(people):
        age, sex, education = rng.uniform(66, 94), rng.choice(["F", "M"]), rng.integers(8, 22)
        level, slope = (
            78 + PLANTED["age"] * (age - 80) + rng.normal(0, 3),
            PLANTED["lag"] + rng.normal(0, 0.4),
        )
        first = date(2010, 1, 1) + timedelta(int(rng.integers(700)))
        for visit in range(rng.integers(3, 8)):
            lag = visit and visit + rng.uniform(-0.2, 0.2)
            balance = min(100, level + slope * lag + rng.normal(0, 2.5))
            left, right = model()
            tip = right.vertices[right.vertices.real.argmin()]
            shapes = left, right.moved(-tip).moved(tip, np.sqrt(balance / 100))
            manner = Manner.random(rng, rng.uniform(0.1, 0.5))
            strokes = [stroke for shape in shapes for stroke in draw_figure(rng, shape, manner).strokes]
            name = f"{person:03}_{visit}.png"
            Image.fromarray(paper.cropped(strokes, 500, 2.5)).save(folder / "scans" / name)
            rows.append(
                (name, f"{person:03}", first + timedelta(365.25 * lag), f"{age + lag:.2f}", sex, education)
            )
    with (folder / "people.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("file", "participant", "visit_date", "age", "sex", "education"), *rows])


def recovered(folder: Path, seed: int) -> tuple[Fit, dict[str, int]]:
    """The fit, and how many drawings were used and left out."""
    simulate(folder, seed)
    command = ["score", "pentagons", str(folder / "scans"), "--out", str(folder / "scores.csv")]
    subprocess.run([sys.executable, "-m", "cogdraw", *command], check=True)
    analyses = analyse(folder / "scores.csv", folder / "people.csv", folder / "report")
    (balance,) = (analysis for analysis in analyses if analysis.observations.measure == "balance_pct")
    assert isinstance(balance.fit, Fit), balance.fit
    return balance.fit, {"used": len(balance.observations.values), **balance.observations.left_out}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--work", type=Path, default=Path("build/cohort"), help="for the pictures and the report"
    )
    fit, counts = recovered(parser.parse_args().work, seed=0)
    print("; ".join(f"{what}: {count}" for what, count in counts.items()))
    for found in (found for found in fit.coefficients if found.term in PLANTED):
        interval = f"{found.ci_low:.2f} to {found.ci_high:.2f}"
        print(
            f"{found.term:<10} planted {PLANTED[found.term]:5.2f}  found {found.estimate:5.2f} ({interval})"
        )


if __name__ == "__main__":
    main()
