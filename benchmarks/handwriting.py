"""`python -m benchmarks.handwriting DATA --features PYTHON --tsinterpret PYTHON` times the handwriting test.

Each peer pins old libraries, so it runs in an environment of its own. Needs the `train` extra.
"""

import argparse
import json
import subprocess
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import cogdraw
from benchmarks.timing import file_to_row, seconds, use_one_core
from cogdraw.handwriting.learning.explanations.comte import comte, distractors
from cogdraw.handwriting.learning.explanations.tsr import tsr
from cogdraw.handwriting.simulation import Hand, save_svc, write_rows
from cogdraw.learning.with_model import with_models

_FEATURES = """
import json, logging, sys, time
from handwriting_features.features import HandwritingFeatures
logging.disable()
started, rows = time.perf_counter(), []
for file in sys.argv[1:]:
    page = HandwritingFeatures.from_svc(file, validate=False)
    rows.append({
        "on_paper_s": page.writing_duration()[0] / 1000,
        "length_units": sum(page.stroke_length()),  # Its writing_length counts the jumps between strokes.
        "strokes": len(page.stroke_duration()),
        "mean_speed_units_per_s": page.velocity(statistics=["mean"])[0] * 1000,
    })
    page.writing_duration(in_air=True), page.pressure(), page.jerk(), page.writing_stops(), page.stroke_height()
print(json.dumps([(time.perf_counter() - started) / len(rows), rows], default=float))
"""

_TSINTERPRET = """
import json, sys, time, warnings
import numpy as np, torch
from torch import nn
from TSInterpret.InterpretabilityModels.counterfactual.COMTECF import COMTECF
from TSInterpret.InterpretabilityModels.Saliency.SaliencyMethods_PTY import Saliency_PTY
warnings.simplefilter("ignore")
torch.set_num_threads(1)
saved = np.load(sys.argv[1])
reference, loops = (saved[name].transpose(0, 2, 1).copy() for name in ("reference", "loops"))
blocks = [m for i, o in ((2, 128), (128, 64)) for m in (nn.Conv1d(i, o, 4), nn.ReLU(), nn.MaxPool1d(2))]
network = nn.Sequential(*blocks, nn.Flatten(), nn.Linear(saved["dense"].size, 2)).eval()
dense, bias = saved["dense"].T.ravel(), saved["dense_bias"]
weights = [saved["kernel_1"].T, saved["bias_1"], saved["kernel_2"].T, saved["bias_2"], [0 * dense, dense], [0, *bias]]
for parameter, values in zip(network.parameters(), weights):
    parameter.data = torch.tensor(np.array(values), dtype=torch.float32).contiguous()
def timed(work):
    work(loops[:1])
    started = time.perf_counter()
    for loop in loops:
        work(loop[None])
    return (time.perf_counter() - started) / len(loops)
saliency = Saliency_PTY(network, loops.shape[2], 2, method="GRAD", mode="feat")
swaps = COMTECF(network, (reference, saved["classes"]), backend="PYT", mode="feat", silent=True)
print(json.dumps([timed(lambda x: saliency.explain(x, labels=1, TSR=True)), timed(swaps.explain)]))
"""


def _peer(python: str, program: str, *arguments: Path) -> list:
    done = subprocess.run([python, "-c", program, *arguments], check=True, stdout=subprocess.PIPE, text=True)
    return json.loads(done.stdout.splitlines()[-1])


def _pages(data: Path, python: str, scratch: Path) -> None:
    files = [scratch / file.name for file in sorted((data / "handwriting-pages").glob("*.svc"))[::8]]
    for file in files:  # The peer shifts its columns when a line ends in a space.
        file.write_text((data / "handwriting-pages" / file.name).read_text().replace(" \n", "\n"))
    (theirs, rows), ours = _peer(python, _FEATURES, *files), file_to_row("handwriting", files)
    print(
        f"A page: {1000 * ours:.1f} ms, handwriting-features {1000 * theirs:.0f} ms: {theirs / ours:.1f}x  target 10x"
    )
    results = list(cogdraw.score_files("handwriting", files))
    for column in rows[0]:
        ratios = [getattr(result, column) / row[column] for result, row in zip(results, rows, strict=True)]
        print(f"    {column}, ours over theirs: {min(ratios):.3f} to {max(ratios):.3f}")


def _cohort(folder: Path) -> None:
    """54 people and 866 loops. The classes overlap, so that training does not end at once."""
    rng = np.random.default_rng(0)
    for person in range(54):
        hand = Hand(
            rng.uniform(7, 14), rng.uniform(0.5, 0.9) + 0.15 * (person % 2), stops=0.1 + 0.5 * (person % 2)
        )
        written = write_rows(rng, hand, *((3, 6) if person == 0 else (4, 4)))
        save_svc(written.recording, folder / ("patient" if person % 2 else "control") / f"{person}.svc")


def _explanations(folder: Path, python: str, scratch: Path) -> None:
    reader = with_models("handwriting", [scratch / "model"])
    model, results = (
        reader.saved[0].load(),
        list(cogdraw.score_files("handwriting", folder, jobs=1)),
    )
    loops = model.padding.loops_of(results)
    classes = np.array(["patient" in result.file for result in results], int)[loops.owner]
    some = loops[np.flatnonzero(classes)[::43]]
    np.savez(
        scratch / "peer.npz",
        reference=loops.values,
        classes=classes,
        loops=some.values,
        **asdict(model.network),
    )
    candidates, pairs = (
        distractors(model.network, loops.values, classes),
        list(zip(some.values, some.spans, strict=True)),
    )
    others = (model.network.logits(some.values) <= 0).astype(int)
    ours = (
        seconds(lambda: [tsr(model.network, *pair) for pair in pairs]),
        seconds(
            lambda: [
                comte(model.network, *pair, o, candidates[o], 1)
                for pair, o in zip(pairs, others, strict=True)
            ]
        ),
    )
    for name, fast, slow in zip(
        ("TSR", "CoMTE"), ours, _peer(python, _TSINTERPRET, scratch / "peer.npz"), strict=True
    ):
        fast /= len(pairs)
        print(
            f"{name}: {1000 * fast:.1f} ms a loop, TSInterpret {1000 * slow:.0f} ms: {slow / fast:.0f}x  target 20x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--features", required=True, help="a Python that has handwriting-features installed")
    parser.add_argument("--tsinterpret", required=True, help="a Python that has TSInterpret installed")
    parser.add_argument("--skip-loo", action="store_true", help="leave out the slowest part")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        _cohort(scratch / "cohort")
        if not arguments.skip_loo:
            started = time.perf_counter()
            evaluation = cogdraw.evaluate("handwriting", scratch / "cohort", ["cnn"], out=scratch / "report")
            loops = sum(sample.result.loops for sample in evaluation.samples.all)
            minutes = (time.perf_counter() - started) / 60
            print(
                f"Leave-one-out, {len(evaluation.splits)} simulated people, {loops} loops: {minutes:.1f} min  target 5"
            )
        cogdraw.train("handwriting", scratch / "cohort", scratch / "model", "cnn")
        use_one_core()
        with threadpool_limits(1):
            _pages(arguments.data, arguments.features, scratch)
            _explanations(scratch / "cohort", arguments.tsinterpret, scratch)


if __name__ == "__main__":
    main()
