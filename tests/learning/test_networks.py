"""The methods that need PyTorch to train, and what works without it."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import cogdraw
from cogdraw.learning.choosing import parse_methods
from cogdraw.learning.columns import Columns
from cogdraw.pentagons.simulation.gallery import pair, strokes_of
from cogdraw.simulation import paper
from tests.drawings import clock, save

TINY = ["backbone=test_resnet", "weights=none", "size=64", "batch=6", "finetune_learning_rate=0.003"]


def _without_torch(*commands):
    program = """
import json, sys
class Absent:
    def find_spec(name, *_):
        if name in ("torch", "timm"):
            raise ModuleNotFoundError(name=name)
sys.meta_path.insert(0, Absent)
from cogdraw.cli import main
for command in json.loads(sys.argv[1]):
    sys.argv[1:] = command
    try:
        main()
    except SystemExit as ended:
        print("status", ended.code, file=sys.stderr)
"""
    return subprocess.run(
        [sys.executable, "-c", program, json.dumps(commands, default=str)], capture_output=True, text=True
    )


def test_without_pytorch_the_default_trains_and_the_others_say_what_to_install(rated, tmp_path):
    data = ("clock", rated, "--only", "3,5", "--out")
    done = _without_torch(
        ("train", *data, tmp_path / "a"),
        ("evaluate", *data, tmp_path / "b"),
        ("train", *data, tmp_path / "c", "--method", "api-net"),
    )
    assert re.findall(r"^status (\d)", done.stderr, re.MULTILINE) == ["0", "0", "2"]
    assert '-m pip install "cogdraw[train]"' in done.stderr


class TestWithPyTorch:
    @pytest.fixture(autouse=True)
    def torch(self):
        return pytest.importorskip("torch")

    def test_settings_are_swept_and_presets_are_the_papers(self):
        methods = parse_methods(
            "clock", ["transfer", "api-net"], ["preset=resnet152", "lambda=0,1", "epsilon=0.05"]
        )
        assert [method.title for method in methods] == ["transfer", "api-net:lambda=0", "api-net:lambda=1"]
        paper_ = methods[2].settings
        assert (paper_.size, paper_.batch, paper_.finetune_epochs, paper_.epochs, paper_.learning_rate) == (
            256,
            60,
            40,
            100,
            5e-5,
        )

    def test_api_net_learns_and_is_scored_and_explained_without_pytorch(self, rated, tmp_path, ordinal):
        settings = [*TINY, "finetune_epochs=40", "patience=0", "epochs=4", "frozen_epochs=2"]
        cogdraw.train("clock", rated, tmp_path / "model", "api-net", only=[4, 5], settings=settings)
        assert sorted(path.suffix for path in (tmp_path / "model").iterdir()) == [".json", ".md", ".onnx"]
        for seed in range(6):  # On their sides, to show that the model's own preprocessing is applied.
            save(np.rot90(clock(90 + seed, spokes=8 * (seed % 2))), tmp_path / "new" / f"{seed}.png")
        done = _without_torch(("score", "clock", tmp_path / "new", "--model", tmp_path / "model"))
        predictions = [row["prediction"] for row in csv.DictReader(done.stdout.splitlines())]
        assert "status 0" in done.stderr
        assert sum(said == label for said, label in zip(predictions, "545454", strict=True)) >= 5
        (result,) = cogdraw.explain(
            tmp_path / "new" / "1.png", [tmp_path / "model", ordinal, tmp_path / "model"]
        )
        assert result.picture.image().size == (1560, 520)
        assert result.row()["model2_probability_3"] == round(result.predictions[1].by_class[3], 4)
        assert result.predictions[0].explanation.heat.values.max() == pytest.approx(1)

    def test_an_interrupted_run_ends_as_an_unbroken_one(self, rated, tmp_path, monkeypatch):
        from cogdraw.learning import epochs

        monkeypatch.setattr(epochs, "CHECKPOINT_EVERY_S", 0)
        lines = []

        def run(out, stop_at=None):
            def progress(line):
                lines.append(line)
                if stop_at and line.startswith(stop_at):
                    raise KeyboardInterrupt

            settings = [*TINY, "finetune_epochs=4", "epochs=5", "frozen_epochs=2"]
            cogdraw.evaluate(
                "clock",
                rated,
                ["api-net"],
                out=tmp_path / out,
                repeats=1,
                settings=settings,
                progress=progress,
            )
            return (tmp_path / out / "predictions.csv").read_text()

        unbroken = run("unbroken")
        for place in ("fine-tuning, epoch 3", "unfrozen pairs, epoch 2"):
            with pytest.raises(KeyboardInterrupt):
                run("broken", place)
        assert run("broken") == unbroken
        assert {"fine-tuning: resumed after epoch 2", "unfrozen pairs: resumed after epoch 1"} <= set(lines)
        assert not (tmp_path / "broken" / ".unfinished").exists()

    def test_training_stops_early_and_keeps_the_best_epoch(self, torch, tmp_path):
        from cogdraw.learning.epochs import Stage, run_stage
        from cogdraw.learning.method import Workspace

        module, seen, validation = torch.nn.Linear(1, 1), [], iter([3, 1, 2, 2, 0])

        def check():
            seen.append(module.bias.item())
            return next(validation)

        run_stage(
            module,
            Stage("s", 9, 0.1, 2),
            lambda _: iter([module.bias.sum()]),
            check,
            Workspace(None, "", 0, tmp_path, print),
            "k",
        )
        assert len(seen) == 4
        assert module.bias.item() == seen[1] != seen[3]

    def test_a_frozen_backbone_does_not_change_and_the_top_stage_frees_two_blocks(
        self, torch, rated, tmp_path
    ):
        from cogdraw.learning.dataset import Classes
        from cogdraw.learning.labels import load_dataset
        from cogdraw.learning.method import Workspace
        from cogdraw.learning.pictures.fitting import Trainer
        from cogdraw.learning.samples import read_samples
        from cogdraw.registry import scorer_for

        (method,) = parse_methods("clock", ["api-net:unfreezing=frozen,finetune=top,view=standardised"], TINY)
        settings, scorer = (
            replace(method.settings, head_epochs=1, finetune_epochs=1, epochs=2),
            scorer_for("clock"),
        )
        samples = read_samples(
            load_dataset(rated, Columns(), scorer, Classes()), scorer, [method.view], 1, print
        )
        trainer = Trainer(settings, samples, samples, Workspace(scorer, "shulman", 0, tmp_path, print))

        def changed_by(stage):
            before = {name: tensor.clone() for name, tensor in trainer.model.state_dict().items()}
            stage()
            names = (
                name
                for name, tensor in trainer.model.state_dict().items()
                if not torch.equal(tensor, before[name])
            )
            return {name.removeprefix("backbone.").split(".")[0] for name in names}

        assert changed_by(trainer.transfer) == {"classify", "layer3", "layer4"}
        assert changed_by(lambda: trainer.pairwise(settings)) == {"classify"}

    @pytest.mark.parametrize(
        ("backbone", "first"),
        [("densenet121", "features.denseblock3."), ("vgg11", "features.18."), ("inception_v3", "Mixed_7b.")],
    )
    def test_the_top_of_a_backbone_leaves_its_early_layers_frozen(self, torch, backbone, first):
        from cogdraw.learning.pictures.network import Classifier
        from cogdraw.learning.pictures.settings import Transfer

        with torch.device("meta"):
            model = Classifier(Transfer(backbone, "none", size=96), 2).requires_grad_(False)
        for layer in model.top():
            layer.requires_grad_(True)
        names, free = zip(
            *((name, p.requires_grad) for name, p in model.backbone.named_parameters()), strict=True
        )
        assert names[free.index(True)].startswith(first)
        assert all(free[free.index(True) :])

    @pytest.mark.parametrize("start", ["shipped", "scratch"])
    def test_the_detector_trains_on_labelimg_boxes(self, tmp_path, monkeypatch, start):
        from cogdraw.pentagons.learning import site_training

        monkeypatch.setattr(site_training, "BATCHES_PER_EPOCH", 2)
        for seed in range(8):
            _boxed_copy(tmp_path / "data", seed, sides=5 + seed % 2, voc=seed < 4)
        manifest = cogdraw.train(
            "pentagons", tmp_path / "data", tmp_path / "model", f"detector:epochs=1,start={start}"
        )
        assert manifest.counts["train"] == {"0": 2, "1": 2}
        results = [
            cogdraw.score("pentagons", tmp_path / "data" / f"{n}.png", model=tmp_path / "model")
            for n in (0, 1)
        ]
        assert [result.mmse_pentagons for result in results] == [1, 0]
        # Two batches keep what the shipped weights know, and teach a new network nothing.
        assert [result.prediction for result in results] == [start == "shipped", 0]


def _boxed_copy(folder, seed, sides, voc):
    rng = np.random.default_rng(seed)
    shapes = [shape.moved(250 + 200j, 110) for shape in pair(rng, (5, sides))]
    save(paper.inked(strokes_of(rng, shapes), 500, 400, 2), folder / f"{seed}.png")
    one, other = (shape.polygon for shape in shapes)
    names = ["Pentagon", "hexagon", "quadrilateral"]
    boxes = [(0, one.bounds), (sides - 5, other.bounds), (2, one.intersection(other).bounds)]
    if voc:
        edges = "<xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax>"
        things = "".join(
            f"<object><name>{names[n]}</name><bndbox>{edges.format(*box)}</bndbox></object>"
            for n, box in boxes
        )
        size = "<size><width>500</width><height>400</height></size>"
        (folder / f"{seed}.xml").write_text(f"<annotation>{size}{things}</annotation>")
    else:
        (folder / "classes.txt").write_text("\n".join(names))
        lines = [
            f"{n} {(a + c) / 1000} {(b + d) / 800} {(c - a) / 500} {(d - b) / 400}"
            for n, (a, b, c, d) in boxes
        ]
        (folder / f"{seed}.txt").write_text("\n".join(lines))
