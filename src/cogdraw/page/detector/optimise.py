"""The loop that trains a convolutional network. Needs the `train` extra."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_LEARNING_RATE = 4e-3
_REPORT_EVERY = 200

Batch = dict[str, Tensor]


@dataclass(frozen=True)
class Length:
    """A run ends at whichever comes first, and its learning rate falls to 0 by then."""

    steps: int
    seconds: float = math.inf


def in_half_precision(network: nn.Module, views: Tensor) -> Any:
    with torch.autocast(DEVICE.type, torch.bfloat16):
        return network(views.contiguous(memory_format=torch.channels_last))


def _as_matrix(kernel: Tensor) -> Tensor:
    """A channels-last kernel as a matrix over the same memory, which is what Muon optimises."""
    return kernel.permute(0, 2, 3, 1).view(len(kernel), -1)


def optimise(
    network: nn.Module,
    batches: Iterable[Batch],
    losses_on: Callable[[Batch], dict[str, Tensor]],
    length: Length,
    report: Callable[[str], None],
    learning_rate: float = _LEARNING_RATE,
) -> None:
    """Train the network in place, and leave it on the processor, ready to be used."""
    network.train().to(DEVICE).to(memory_format=torch.channels_last)
    # The layers that give the outputs are those with a bias.
    kernels = [m.weight for m in network.modules() if isinstance(m, nn.Conv2d) and m.bias is None]
    matrices = [_as_matrix(kernel.detach()) for kernel in kernels]
    others = [p for p in network.parameters() if not any(p is kernel for kernel in kernels)]
    optimisers = (
        torch.optim.Muon(matrices, learning_rate, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, learning_rate, weight_decay=0),
    )
    recent: list[Tensor] = []
    started = time.monotonic()
    for step, batch in enumerate(batches):
        seconds = time.monotonic() - started
        left = 1 - max(step / length.steps, seconds / length.seconds)
        if left <= 0:
            break
        parts = losses_on(batch)
        stacked = torch.stack(list(parts.values()))
        network.zero_grad()
        stacked.sum().backward()  # type: ignore[no-untyped-call]
        for matrix, kernel in zip(matrices, kernels, strict=True):
            matrix.grad = None if kernel.grad is None else _as_matrix(kernel.grad)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = learning_rate * min((step + 1) / 50, 1, left / 0.7)
            optimiser.step()  # type: ignore[no-untyped-call]
        recent.append(stacked.detach())
        if len(recent) == _REPORT_EVERY:
            means = zip(parts, torch.stack(recent).mean(0).tolist(), strict=True)
            report(f"step {step + 1}, {seconds / 60:.1f} min: " + " ".join(f"{n} {m:.3f}" for n, m in means))
            recent = []
    network.cpu().eval()
