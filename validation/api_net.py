"""`python -m validation.api_net DATA` reruns Tables 1 to 3 of Raksasat et al. (2023).

By default on simulated clocks with a small backbone, each model being also tested on the real clocks in
DATA. With `--archive`, on the authors' clocks with their three backbones and settings, which needs a GPU.
"""

import argparse
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from loky import ProcessPoolExecutor
from PIL import Image

from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.graded import graded_plan
from cogdraw.learning.choosing import parse_methods
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes
from cogdraw.learning.evaluation import outcomes
from cogdraw.learning.evaluation.comparison import compare
from cogdraw.learning.evaluation.harness import BUILT_IN, Tested, cross_validate
from cogdraw.learning.labels import load_dataset
from cogdraw.learning.method import Workspace
from cogdraw.learning.samples import read_samples
from cogdraw.learning.splits import Split, make_splits
from cogdraw.registry import scorer_for
from cogdraw.simulation import paper
from cogdraw.simulation.digits import Digits

#: The class counts of the authors' archive.
_COUNTS = (13, 20, 53, 352, 1047, 1623)
_SMALL = ("size=96", "batch=60", "finetune_epochs=5", "finetune_learning_rate=0.001", "frozen_views=2")
_SMALL += ("patience=0", "epochs=6", "frozen_epochs=4", "learning_rate=0.0002")
_FROZEN, _IMAGENET = "api-net:unfreezing=frozen", ",finetune_epochs=0"
_TABLE_1 = {
    "Embedding, fine-tuned": _FROZEN,
    "Embedding, fine-tuned, no intra-class pairs": f"{_FROZEN},intra_class=no",
    "Embedding, ImageNet": _FROZEN + _IMAGENET,
    "Raw, fine-tuned": f"{_FROZEN},pairs=raw",
    "Raw, ImageNet": f"{_FROZEN},pairs=raw{_IMAGENET}",
    "Random, fine-tuned": f"{_FROZEN},pairs=random",
    "Random, ImageNet": f"{_FROZEN},pairs=random{_IMAGENET}",
}
_TABLE_2 = {"API-Net, gradual unfreezing": "api-net:unfreezing=gradual", "API-Net, frozen": _FROZEN}
_TABLE_2 |= {"Plain classifier": "transfer:finetune=all"}


def _draw(paths: list[Path], pen_digits: Path) -> None:
    digits = Digits(pen_digits)
    for path in paths:
        score = int(path.parent.name)
        rng = np.random.default_rng((1, score, int(path.stem)))
        strokes = draw_clock(rng, graded_plan(rng, score), digits).strokes
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(paper.cropped(strokes, 288, rng.uniform(1.2, 2.6))).save(path)


def simulate(folder: Path, pen_digits: Path, processes: int) -> None:
    paths = [folder / str(score) / f"{n}.png" for score, count in enumerate(_COUNTS) for n in range(count)]
    missing = [path for path in paths if not path.exists()]
    with ProcessPoolExecutor(processes) as pool:
        for job in [pool.submit(_draw, missing[start::processes], pen_digits) for start in range(processes)]:
            job.result()


class _Experiment:
    """Methods tested on the test parts of `clocks`, and on the real clocks, which are never trained on."""

    def __init__(
        self,
        clocks: Path,
        real: Path,
        rule: Classes,
        rows: dict[str, str],
        settings: list[str],
        scratch: Path,
    ) -> None:
        self.rule, self.rows, self.settings, self.scratch = rule, rows, settings, scratch
        self.specs, scorer = list(dict.fromkeys([*rows.values(), "ordinal"])), scorer_for("clock")
        own, others = (load_dataset(data, Columns(), scorer, rule) for data in (clocks, real))
        views = [method.view for method in parse_methods("clock", self.specs, settings)]
        self.samples = read_samples(replace(own, items=own.items + others.items), scorer, views, None, print)
        self.is_real = np.array([sample.item in others.items for sample in self.samples.all])
        splits = make_splits(self.samples[np.flatnonzero(~self.is_real)], "50/25/25", None, 0)
        self.splits = [
            replace(split, test=np.append(split.test, np.flatnonzero(self.is_real))) for split in splits
        ]

    def _tested(self, splits: list[Split], seed: int) -> list[Tested]:
        work = Workspace(scorer_for("clock"), "shulman", seed, self.scratch, partial(print, file=sys.stderr))
        return cross_validate(parse_methods("clock", self.specs, self.settings), self.samples, splits, work)

    def train(self, index: int) -> None:
        """One split, with the seed that it has among them all. Its predictions are kept in the scratch folder."""
        self._tested([self.splits[index]], seed=index)

    def results(self) -> dict[str, tuple[Tested, Tested]]:
        found = {
            spec: one.outcomes for spec, one in zip(self.specs, self._tested(self.splits, 0), strict=True)
        }
        tests = [split.test for split in self.splits]
        found[BUILT_IN] = outcomes.of_rubric(self.samples, tests, scorer_for("clock"), "shulman", self.rule)
        named = self.rows | {"Default method (ordinal)": "ordinal", "Built-in reader, untrained": BUILT_IN}
        return {
            name: (
                Tested(name, found[spec][~self.is_real[found[spec].sample]], {}),
                Tested(name, found[spec][self.is_real[found[spec].sample]], {}),
            )
            for name, spec in named.items()
        }


def _print(title: str, names: list[str], results: dict[str, tuple[Tested, Tested]]) -> None:
    comparison = compare({name: results[name][0].by_split["accuracy"] for name in names})
    assert comparison is not None
    contrasts = {
        contrast.against: contrast for contrast in comparison.contrasts if contrast.method == names[0]
    }
    print(
        f"\n{title} (ANOVA p = {comparison.anova_p:.2g}; t and F: the first row is more accurate, less variable)\n"
    )
    print("| Method | Accuracy | F1 | Precision | Recall | p (t) | p (F) | Accuracy on real clocks |")
    print("|---" * 8 + "|")
    for name in [*names, *list(results)[-2:]] if "Table 1" not in title else names:
        own, real = results[name]
        figures = [own.by_split[measure] for measure in ("accuracy", "f1", "precision", "recall")] + [
            real.by_split["accuracy"]
        ]
        cells = [f"{values.mean():.3f} ± {values.std(ddof=1):.3f}" for values in figures]
        contrast = contrasts.get(name)
        tests = (contrast.p_more_accurate, contrast.p_more_consistent) if contrast else (None, None)
        row = [name, *cells[:4], *("" if p is None else f"{p:.3f}" for p in tests), cells[4]]
        print(f"| {' | '.join(row)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--archive", type=Path, help="the authors' clock_shulman folder")
    parser.add_argument(
        "--work", type=Path, default=Path("build/api-net"), help="for simulated clocks and checkpoints"
    )
    parser.add_argument(
        "--set", action="append", default=[], help="a setting of the picture methods, as name=value"
    )
    parser.add_argument(
        "--processes", type=int, default=1, help="splits to train at once; a GPU has room for all ten"
    )
    arguments = parser.parse_args()
    clocks, settings, table_2 = arguments.archive, ("preset=resnet152",), _TABLE_2
    if clocks is None:
        clocks, settings = arguments.work / "simulated", _SMALL
        simulate(clocks, arguments.data / "pen-digits", arguments.processes)
    else:
        table_2 = table_2 | {
            f"{n}, {p}": f"{spec},preset={p}"
            for p in ("vgg16", "densenet121")
            for n, spec in _TABLE_2.items()
        }
    real, changed = arguments.data / "clocks", [*settings, *arguments.set]
    three = _Experiment(clocks, real, Classes(merge_up_to=3), _TABLE_1 | table_2, changed, arguments.work)
    two = _Experiment(clocks, real, Classes(only=(4, 5)), _TABLE_2, changed, arguments.work)
    with ProcessPoolExecutor(arguments.processes) as pool:
        for job in [
            pool.submit(one.train, index) for one in (three, two) for index in range(len(one.splits))
        ]:
            job.result()
    results = three.results()
    _print("Table 1: pairing and backbone", list(_TABLE_1), results)
    _print("Table 2: three classes", list(table_2), results)
    _print("Table 3: 4 against 5", list(_TABLE_2), two.results())


if __name__ == "__main__":
    main()
