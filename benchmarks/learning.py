"""`python -m benchmarks.learning DATA` times training and Score-CAM. Needs the `train` extra and `grad-cam`."""

import argparse
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
from pytorch_grad_cam import ScoreCAM
from pytorch_grad_cam.utils.model_targets import ClassifierOutputTarget

from benchmarks.timing import seconds, use_one_core
from cogdraw.learning.columns import Columns
from cogdraw.learning.dataset import Classes
from cogdraw.learning.epochs import Stage, mixed_precision, run_stage
from cogdraw.learning.labels import load_dataset
from cogdraw.learning.method import Workspace
from cogdraw.learning.pictures import method
from cogdraw.learning.pictures.fitting import Trainer
from cogdraw.learning.pictures.network import PairwiseInteraction
from cogdraw.learning.pictures.settings import ApiNet
from cogdraw.learning.samples import read_samples
from cogdraw.registry import scorer_for

_BATCHES = 8


def _training(trainer: Trainer, settings: ApiNet) -> None:
    """Whole steps of API-Net (loading, augmenting, pairing, loss, optimiser) against the backbone's passes alone."""
    model, interaction = trainer.model, PairwiseInteraction(trainer.model.width)
    trainer.unfreeze([model.backbone])
    batch = model.standardised(torch.randint(256, (settings.batch, settings.size, settings.size)))
    bare, whole = [], []

    def bare_step() -> None:
        model.train().zero_grad()
        with mixed_precision():
            logits = model.classify(model.backbone(batch))
        logits.float().sum().backward()

    def timed(rng: np.random.Generator) -> Iterator[torch.Tensor]:
        for _ in range(_BATCHES):  # In turns, so that both meet the same load.
            started = time.perf_counter()
            bare_step()
            middle = time.perf_counter()
            yield next(trainer.pair_losses(settings, interaction, trainer.live, rng))
            bare.append(middle - started)
            whole.append(time.perf_counter() - middle)

    both = torch.nn.ModuleList([model, interaction])
    run_stage(both, Stage("timing", 1, 1e-5, 0), timed, lambda: 0, trainer.work, "timing")
    alone, ours = (settings.batch / np.median(times[1:]) for times in (bare, whole))
    print(f"Training: {ours:.1f} images/s, bare passes {alone:.1f}: {ours / alone:.1%}  target 90%")


class _Logits(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, pictures: torch.Tensor) -> torch.Tensor:
        return self.model(pictures)[0]


def _score_cam(trainer: Trainer, pictures: np.ndarray) -> None:
    _, weights, details = trainer.calibrated().export()
    ours = method.load(weights, details, trainer.work.scorer)
    backbone = trainer.model.backbone
    last_stage = backbone.get_submodule(backbone.feature_info[-1]["module"])
    peer = ScoreCAM(_Logits(trainer.model.requires_grad_(True)).eval(), [last_stage])
    times, correlations = [], []
    for grey in pictures:
        picture = ours.standardised(grey)
        target = int(trainer.model(torch.from_numpy(picture)[None])[0].argmax())
        started = time.perf_counter()
        theirs = peer(torch.from_numpy(picture)[None], [ClassifierOutputTarget(target)])[0]
        times.append((time.perf_counter() - started, seconds(lambda p=picture, t=target: ours.heat(p, t), 1)))
        correlations.append(
            np.corrcoef(cv2.resize(ours.heat(picture, target), theirs.shape).ravel(), theirs.ravel())[0, 1]
        )
    slow, fast = np.mean(times, axis=0)
    print(f"Score-CAM: {fast:.2f} s, grad-cam {slow:.2f} s: {slow / fast:.1f}x  target 4x")
    print(
        f"Correlation, {len(pictures)} clocks: mean {np.mean(correlations):.4f}, min {min(correlations):.4f}  target 0.98"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--backbone", default=ApiNet.backbone)
    arguments = parser.parse_args()
    use_one_core()
    torch.set_num_threads(1)
    scorer, settings = (
        scorer_for("clock"),
        ApiNet(backbone=arguments.backbone, augmentation="clock", finetune_epochs=15, patience=0),
    )
    dataset = load_dataset(arguments.data / "clocks", Columns(), scorer, Classes(merge_up_to=3))
    samples = read_samples(dataset, scorer, [settings.picture], 1, print)
    with tempfile.TemporaryDirectory() as scratch:
        trainer = Trainer(
            settings, samples, samples, Workspace(scorer, "shulman", 0, Path(scratch), lambda _: None)
        )
        trainer.transfer()
        _training(trainer, settings)
        _score_cam(trainer, trainer.pictures[::4])


if __name__ == "__main__":
    main()
