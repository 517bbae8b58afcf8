"""Train the paper's network on single loops. Needs the `train` extra."""

from collections.abc import Iterator

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from cogdraw.core.geometry import Indices
from cogdraw.handwriting.learning.cnn_settings import Settings
from cogdraw.handwriting.learning.network import FILTERS, WIDTH, Network, positions
from cogdraw.handwriting.learning.padding import Loops
from cogdraw.learning.epochs import DEVICE, Stage, on_device, run_stage
from cogdraw.learning.method import Workspace

_DROPOUT = 0.2


def build(steps: int) -> nn.Sequential:
    """It takes (count, Vx and Vy, time). ReLU after pooling gives the same as before it, for half the work."""
    blocks = [
        layer
        for inputs, outputs in zip((2, FILTERS[0]), FILTERS, strict=True)
        for layer in (nn.Conv1d(inputs, outputs, WIDTH), nn.MaxPool1d(2), nn.ReLU(), nn.Dropout(_DROPOUT))
    ]
    return nn.Sequential(*blocks, nn.Flatten(), nn.Linear(positions(steps) * FILTERS[1], 1))


def as_numpy(module: nn.Sequential) -> Network:
    kernel_1, bias_1, kernel_2, bias_2, dense, dense_bias = (
        p.detach().cpu().numpy() for p in module.parameters()
    )
    return Network(
        kernel_1.T.copy(),
        bias_1,
        kernel_2.T.copy(),
        bias_2,
        dense.reshape(FILTERS[1], -1).T.copy(),
        dense_bias,
    )


def trained(
    settings: Settings,
    train: tuple[Loops, Indices],
    validation: tuple[Loops, Indices],
    work: Workspace,
    key: str,
) -> Network:
    """Each part is its loops, and the class of each of its recordings."""
    torch.manual_seed(work.seed)
    module = build(train[0].values.shape[1]).to(DEVICE)

    def loss(loops: Loops, classes: Indices, chosen: Indices) -> Tensor:
        inputs = on_device(loops.values[chosen]).transpose(1, 2)
        targets = on_device(classes[loops.owner[chosen]]).float()
        return functional.binary_cross_entropy_with_logits(module(inputs)[:, 0], targets)

    def batches(chosen: Indices) -> list[Indices]:
        return np.array_split(chosen, max(1, round(len(chosen) / settings.batch)))

    def losses(rng: Generator) -> Iterator[Tensor]:
        module.train()
        return (loss(*train, batch) for batch in batches(train[0].at_most(settings.loops_per_recording, rng)))

    checked = batches(validation[0].at_most(2 * settings.loops_per_recording, np.random.default_rng(0)))

    @torch.no_grad()
    def validation_loss() -> float:
        module.eval()
        return float(np.mean([loss(*validation, batch).item() for batch in checked]))

    stage = Stage("network", settings.epochs, settings.learning_rate, settings.patience)
    run_stage(module, stage, losses, validation_loss, work, key)
    return as_numpy(module)
