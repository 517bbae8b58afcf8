"""`python -m validation.cohort` plants effects in simulated cohorts and recovers them.

One is in the pictures of pentagons, which are scored. The other is in many tables of passes and fails, which show
whether the logistic model's intervals hold the truth as often as they claim.
"""

import argparse
import csv
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy.special import expit, ndtr

from cogdraw.cohort.analysis import analyse
from cogdraw.cohort.fit import Fit
from cogdraw.pentagons.simulation.drawing import Manner, draw_figure
from cogdraw.pentagons.simulation.shapes import model
from cogdraw.simulation import paper

#: In points of balance: for each year of age at baseline, and for each year since.
PLANTED = {"age": -0.6, "sex": 0.0, "education": 0.0, "lag": -0.8}
#: In log odds of a pass, for the same terms.
PLANTED_LOG_ODDS = {"age": -0.08, "sex": 0.0, "education": 0.1, "lag": -0.25, "age:lag": 0.0}


def passes_and_fails(seed: int, people: int) -> pd.DataFrame:
    """One table of scores and participants. A person's visits are alike, and the share who pass is just as planted."""
    rng, planted = np.random.default_rng(seed), PLANTED_LOG_ODDS
    person = np.repeat(np.arange(people), rng.integers(2, 7, people))
    lag = np.arange(len(person)) - np.searchsorted(person, person)
    age, education = rng.uniform(66, 94, people)[person], rng.integers(8, 22, people)[person]
    log_odds = (
        1.2 + planted["age"] * (age - 80) + planted["education"] * (education - 15) + planted["lag"] * lag
    )
    luck = ndtr((rng.normal(size=people)[person] + rng.normal(size=len(person))) / np.sqrt(2))
    return pd.DataFrame(
        {
            "file": [f"{number}.png" for number in range(len(person))],
            "participant": person,
            "years": lag,
            "age": age + lag,
            "sex": rng.choice(["F", "M"], people)[person],
            "education": education,
            "status": "ok",
            "mmse_pentagons": (luck < expit(log_odds)).astype(int),
        }
    )


def show_coverage(cohorts: int, people: int) -> None:
    tables = (passes_and_fails(seed, people) for seed in range(cohorts))
    found = pd.concat(analyse(table, table).to_frame() for table in tables)
    print(
        f"Passes and fails, in {len(found[found.term == 'lag'])} fits of {cohorts} cohorts of {people} people"
    )
    for term, planted in PLANTED_LOG_ODDS.items():
        own = found[found.term == term]
        held = ((own.ci_low <= planted) & (planted <= own.ci_high)).mean()
        print(
            f"{term:<10} planted {planted:6.3f}  mean found {own.estimate.mean():6.3f}  held by {held:.1%} of intervals"
        )


def simulate(folder: Path, seed: int, people: int = 84, noise: float = 1) -> None:
    """The pictures, and `people.csv`. `noise` scales how much people and their visits vary by chance."""
    rng, rows = np.random.default_rng(seed), []
    (folder / "scans").mkdir(parents=True, exist_ok=True)
    for person in range(people):
        age, sex, education = rng.uniform(66, 94), rng.choice(["F", "M"]), rng.integers(8, 22)
        level, slope = (
            78 + PLANTED["age"] * (age - 80) + rng.normal(0, 3 * noise),
            PLANTED["lag"] + rng.normal(0, 0.4 * noise),
        )
        first = date(2010, 1, 1) + timedelta(int(rng.integers(700)))
        for visit in range(rng.integers(3, 8)):
            lag = visit and visit + rng.uniform(-0.2, 0.2)
            balance = min(100, level + slope * lag + rng.normal(0, 2.5 * noise))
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
    parser.add_argument(
        "--cohorts", type=int, default=200, help="how many tables of passes and fails to simulate"
    )
    arguments = parser.parse_args()
    show_coverage(arguments.cohorts, people=100)
    fit, counts = recovered(arguments.work, seed=0)
    print("; ".join(f"{what}: {count}" for what, count in counts.items()))
    for found in (found for found in fit.coefficients if found.term in PLANTED):
        interval = f"{found.ci_low:.2f} to {found.ci_high:.2f}"
        print(
            f"{found.term:<10} planted {PLANTED[found.term]:5.2f}  found {found.estimate:5.2f} ({interval})"
        )


if __name__ == "__main__":
    main()
