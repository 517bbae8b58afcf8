"""`python -m validation.pentagons DATA` prints the pentagon scorer's accuracy."""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

import cogdraw
from cogdraw.pentagons.result import PentagonsResult
from cogdraw.pentagons.scorer import METHODS
from cogdraw.pentagons.simulation.shapes import model
from cogdraw.simulation import paper
from validation import invariance
from validation.figures import Labels, plain_pentagons, proportion, scored

#: Each area column, whether its error is relative, and the target for the 95th percentile.
_AREAS = {
    "total_area_px": (True, "2%"),
    "intersection_pct": (False, "0.5 points"),
    "balance_pct": (False, "2 points"),
    "area_of_model_pct": (True, "3%"),
}


def _wrong(labels: Labels, result: PentagonsResult) -> bool:
    return result.mmse_pentagons != int(labels["pass"])


def _auroc(rows: list[tuple[Labels, PentagonsResult]]) -> None:
    passes, fails = (np.array([r.pass_probability or 0 for row, r in rows if row["pass"] == p]) for p in "10")

    def area(one: np.ndarray, other: np.ndarray) -> float:
        return float(mannwhitneyu(one, other).statistic / len(one) / len(other))

    rng = np.random.default_rng(0)
    resampled = [area(rng.choice(passes, len(passes)), rng.choice(fails, len(fails))) for _ in range(500)]
    low, high = np.percentile(resampled, [2.5, 97.5])
    print(f"{'AUROC':<46}{area(passes, fails):7.3f}  ({low:.3f} to {high:.3f})  target 0.99")


def _area_error(labels: Labels, result: PentagonsResult, column: str) -> float:
    """A drawing that was not measured counts as wholly wrong."""
    truth, measured = float(labels[column]), getattr(result, column) or 0
    return abs(measured - truth) * (100 / truth if _AREAS[column][0] else 1)


def _regular_intersection_pct(method: str) -> float:
    sheet = paper.cropped([np.append(shape.vertices, shape.vertices[0]) for shape in model()])
    return float(cogdraw.score("pentagons", sheet, method=method).intersection_pct or 0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", choices=METHODS, default=METHODS[0])
    parser.add_argument("--list", action="store_true", help="name each disagreement and review")
    parser.add_argument(
        "--conditions", action="store_true", help="also rescore the scans as faxes, photos and so on"
    )
    arguments = parser.parse_args()
    names = ("pentagons", "hexagons-on-paper", "other-drawings", "clocks")
    rows, hexagons, *others = (
        scored("pentagons", arguments.data / name, method=arguments.method) for name in names
    )

    proportion("Pass or fail", [not _wrong(*pair) for pair in rows], "97%")
    _auroc(rows)
    proportion("Sent to review", [result.status == "review" for _, result in rows], "at most 10%")
    proportion("ok and wrong", [r.status == "ok" and _wrong(row, r) for row, r in rows], "at most 1%")
    for column in ("angles", "overlap_sides"):
        proportion(f"{column} exact", [getattr(r, column) == int(row[column]) for row, r in rows])
    proportion(
        "Model found where printed, and only there", [r.model_found == int(row["form"]) for row, r in rows]
    )
    for column, (relative, target) in _AREAS.items():
        errors = [_area_error(row, result, column) for row, result in rows if row[column]]
        error = f"{np.percentile(errors, 95):7.2f}{'%' if relative else ' points'}"
        print(f"{column + ', 95th-percentile error':<46}{error}  of {len(errors)}  target {target}")
    proportion("Hexagons failed", [result.mmse_pentagons == 0 for _, result in hexagons], "all")
    proportion("Hexagons with two outlines traced", [result.figures == 2 for _, result in hexagons])
    proportion(
        "Cubes, trails and clocks sent to review", [r.status == "review" for part in others for _, r in part]
    )
    print(
        f"{'Regular pair, intersection_pct':<46}{_regular_intersection_pct(arguments.method):7.2f}  target 6.2 within 0.3"
    )

    for row, result in rows + hexagons if arguments.list else ():
        far = [
            f"{c} {getattr(result, c)} for {row[c]}"
            for c in _AREAS
            if row.get(c) and _area_error(row, result, c) > 2
        ]
        if _wrong(row, result) or result.status != "ok" or far:
            verdict = "DISAGREES" if _wrong(row, result) else "agrees"
            print(
                verdict,
                row["file"],
                row.get("kind"),
                result.pass_probability,
                result.status,
                result.message,
                *far,
            )
    if arguments.conditions:
        plain = plain_pentagons(arguments.data)[:50]
        scans = [result for _, result in rows if Path(result.file) in plain]
        neighbours = [Path(result.file) for part in others for _, result in part]
        invariance.report("pentagons", scans, ("mmse_pentagons",), neighbours, arguments.list)


if __name__ == "__main__":
    main()
