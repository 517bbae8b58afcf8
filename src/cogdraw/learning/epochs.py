"""The training loop that every network shares: progress, early stopping, and resuming. Needs the `train` extra."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import safetensors.torch
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from safetensors import safe_open
from torch import Tensor, nn

from cogdraw.core.errors import UsageError
from cogdraw.learning.method import Workspace
from cogdraw.output.atomic import replacing

#: An interruption costs at most this much work, or one epoch.
CHECKPOINT_EVERY_S = 60.0
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")


def mixed_precision() -> AbstractContextManager[Any]:
    """On CUDA, and on CPUs that compute in bfloat16; elsewhere it would only be slower."""
    if DEVICE.type == "cuda":
        return torch.autocast(
            "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(False) else torch.float16
        )
    abilities = torch.cpu.get_capabilities()
    return torch.autocast(
        "cpu", torch.bfloat16, bool(abilities.get("avx512_bf16") or abilities.get("amx_bf16"))
    )


def on_device(array: NDArray[Any]) -> Tensor:
    """Without waiting for the GPU, so that the next batch is made while it works on the last."""
    return torch.from_numpy(array).to(DEVICE, non_blocking=True)


def snapshot(module: nn.Module) -> dict[str, Tensor]:
    return {
        name: tensor.detach().cpu().clone(memory_format=torch.contiguous_format)
        for name, tensor in module.state_dict().items()
    }


@dataclass(frozen=True)
class Stage:
    name: str
    epochs: int
    learning_rate: float
    #: Epochs without a better validation loss before stopping. 0 never stops early.
    patience: int


@dataclass
class _Record:
    epoch: int = 0
    best_epoch: int = 0
    best_loss: float = float("inf")
    finished: bool = False


def _part(tensors: dict[str, Tensor], prefix: str) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}


def run_stage(
    module: nn.Module,
    stage: Stage,
    losses: Callable[[Generator], Iterator[Tensor]],
    validation_loss: Callable[[], float],
    work: Workspace,
    key: str,
) -> None:
    """Train the parameters that require a gradient, and leave `module` as it was at its best epoch.

    `losses` yields the loss of each batch of an epoch. Each epoch has a seed of its own, so a resumed
    run ends exactly as an unbroken one would.
    """
    if not stage.epochs:
        return
    optimiser = torch.optim.Adam(
        [p for p in module.parameters() if p.requires_grad], stage.learning_rate, fused=True
    )
    half = DEVICE.type == "cuda" and not torch.cuda.is_bf16_supported(False)
    scaler = torch.GradScaler(DEVICE.type, enabled=half)
    path, record, best = work.scratch / f"{key}.safetensors", _Record(), {}
    if path.exists():
        with safe_open(path, "pt") as file:
            record = _Record(**json.loads(file.metadata()["record"]))
        tensors = safetensors.torch.load(path.read_bytes())
        best = _part(tensors, "best.")
        if not record.finished:
            module.load_state_dict(_part(tensors, "now."))
            for index, parameter in enumerate(optimiser.param_groups[0]["params"]):
                for name, tensor in _part(tensors, f"adam.{index}.").items():
                    # Fused Adam takes its state to be laid out in memory as the parameter is.
                    laid_out = torch.empty_like(parameter).copy_(tensor) if tensor.ndim else tensor.to(DEVICE)
                    optimiser.state[parameter][name] = laid_out
        work.progress(f"{stage.name}: resumed after epoch {record.epoch}")

    saved_at = time.monotonic()
    while not record.finished:
        record.epoch += 1
        rng = np.random.default_rng((work.seed, record.epoch, *stage.name.encode()))
        torch.manual_seed(int(rng.integers(2**31)))
        seen = []
        for loss in losses(rng):
            optimiser.zero_grad()
            scaler.scale(loss).backward()  # type: ignore[no-untyped-call]
            scaler.step(optimiser)
            scaler.update()
            seen.append(loss.detach())
        checked = validation_loss()
        if not np.isfinite(checked):
            raise UsageError(f"{stage.name} diverged in epoch {record.epoch}. Lower the learning rate")
        if checked < record.best_loss:
            record.best_epoch, record.best_loss, best = record.epoch, checked, snapshot(module)
        stalled = 0 < stage.patience <= record.epoch - record.best_epoch
        record.finished = stalled or record.epoch == stage.epochs
        why = f"; no better since epoch {record.best_epoch}" if stalled else ""
        work.progress(
            f"{stage.name}, epoch {record.epoch}/{stage.epochs}: loss {torch.stack(seen).mean():.3f}, "
            f"validation {checked:.3f}{why}"
        )
        if record.finished or time.monotonic() - saved_at >= CHECKPOINT_EVERY_S:
            tensors = {f"best.{name}": tensor for name, tensor in best.items()}
            if not record.finished:
                tensors |= {f"now.{name}": tensor for name, tensor in snapshot(module).items()}
                for index, state in optimiser.state_dict()["state"].items():
                    tensors |= {
                        f"adam.{index}.{name}": tensor.cpu().contiguous() for name, tensor in state.items()
                    }
            with replacing(path) as checkpoint:
                checkpoint.write(safetensors.torch.save(tensors, {"record": json.dumps(asdict(record))}))
            saved_at = time.monotonic()
    module.load_state_dict(best)
