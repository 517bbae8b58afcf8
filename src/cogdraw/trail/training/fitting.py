"""Fit each network to simulated views, and export it."""

import sys
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from cogdraw.core.geometry import Floats
from cogdraw.page.detector.export import as_onnx
from cogdraw.trail.reading.views import LABEL_SIDE_PX, STRIDE_PX
from cogdraw.trail.training.examples import LineExamples, label_example
from cogdraw.trail.training.networks import LineNetwork, label_network

_PATCH_PX = 64


def _batch(views: Sequence[Floats]) -> Tensor:
    return torch.from_numpy(np.stack(views)).contiguous(memory_format=torch.channels_last)


def _fit(network: nn.Module, loss_of_batch: Callable[[], Tensor], steps: int, rate: float) -> None:
    network.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.1)
    losses: deque[float] = deque(maxlen=250)
    for step in range(1, steps + 1):
        loss = loss_of_batch()
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses):.4f}", file=sys.stderr)


def labels(rng: Generator, fonts: Sequence[Path], steps: int) -> bytes:
    network = label_network()
    recent = deque((label_example(rng, fonts) for _ in range(1000)), maxlen=20_000)

    def loss() -> Tensor:
        # Simulating a view takes as long as learning from it, so each is used about twice.
        recent.extend(label_example(rng, fonts) for _ in range(32))
        views, answers = zip(*(recent[index] for index in rng.integers(len(recent), size=64)), strict=True)
        return functional.cross_entropy(
            network(_batch([view[None] for view in views])), torch.tensor(answers)
        )

    _fit(network, loss, steps, 4e-3)
    shown = torch.zeros(2, 1, LABEL_SIDE_PX, LABEL_SIDE_PX)
    return as_onnx(network, "circles", shown, {0: torch.export.Dim("count")}, ["odds"])


def _patch(rng: Generator, trail: Floats) -> Floats:
    """A part of a trail that has some ink in it, turned any way."""
    while True:
        top, left = rng.integers(trail.shape[1] - _PATCH_PX, size=2)
        patch = trail[:, top : top + _PATCH_PX, left : left + _PATCH_PX]
        if patch[0].mean() > rng.uniform(0, 0.06):
            return np.rot90(patch, int(rng.integers(4)), (1, 2))


def line(rng: Generator, fonts: Sequence[Path], steps: int) -> bytes:
    network, simulate = LineNetwork(), LineExamples(rng, fonts)
    recent = deque((simulate() for _ in range(30)), maxlen=150)

    def loss() -> Tensor:
        recent.append(simulate())
        patches = _batch([_patch(rng, recent[index]) for index in rng.integers(len(recent), size=16)])
        # A gap in the line does more harm than a speck beside it.
        return functional.binary_cross_entropy_with_logits(
            network(patches[:, :2]), patches[:, 2:], pos_weight=torch.tensor(2.0)
        )

    _fit(network, loss, steps, 1e-2)
    free = {axis: STRIDE_PX * torch.export.Dim(name, min=2) for axis, name in ((2, "rows"), (3, "columns"))}
    return as_onnx(network, "trail", torch.zeros(1, 2, _PATCH_PX, 2 * _PATCH_PX), free, ["odds"])
