"""Train the two networks that read a page. Needs the `train` extra.

A page takes far longer to simulate than to learn from, so each is kept, and shown many times in any of its
eight turns and mirror images.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from cogdraw.page.detector.export import as_onnx
from cogdraw.page.detector.optimise import DEVICE, Batch, Length, in_half_precision, optimise
from cogdraw.page.detector.quantise import quantised_on
from cogdraw.page.regions.networks import Finder, Namer
from cogdraw.page.regions.views import CLOSE_CELL_PX, EVEN, GLANCE_BLOCK_PX, as_input
from cogdraw.page.regions.vocabulary import DRAWINGS, KINDS, MAKERS

#: A glance has `glance`, and for each cell `kinds`, `centres` and `edges`, as `Finder` should give them.
#: A close look has `close`, `own` for each cell, and `answers`: its kind, its maker and whether it is crossed out.
Arrays = dict[str, NDArray[Any]]
Simulate = Callable[[Generator], tuple[Arrays, list[Arrays]]]

#: In each step: the glances and the close looks that are learnt from, and the pages that are newly simulated.
_PAGES, _LOOKS, _NEW_PAGES = 16, 64, 3
#: A page takes 170 kB with its close looks.
_FIRST_PAGES, _PAGES_KEPT = 400, 20_000
_PAGES_TO_QUANTISE_ON = 48
#: Two mirrorings and a transposition, each with the new order of the left, top, right and bottom edges.
_MOVES: tuple[tuple[Callable[[Tensor], Tensor], tuple[int, ...]], ...] = (
    (lambda array: array.flip(-1), (2, 1, 0, 3)),
    (lambda array: array.flip(-2), (0, 3, 2, 1)),
    (lambda array: array.transpose(-1, -2).clone(), (1, 0, 3, 2)),
)


class Store:
    """The latest examples, on the device."""

    def __init__(self, size: int) -> None:
        self.size, self.added = size, 0
        self.arrays: Batch = {}

    def add(self, examples: Sequence[Arrays]) -> None:
        count = len(examples)
        rows = torch.arange(self.added, self.added + count, device=DEVICE) % self.size
        for name in examples[0] if examples else ():
            tensor = torch.from_numpy(np.stack([example[name] for example in examples])).to(DEVICE)
            if name not in self.arrays:
                self.arrays[name] = tensor.new_empty((self.size, *tensor.shape[1:]))
            self.arrays[name][rows] = tensor
        self.added += count

    def batch(self, count: int) -> Batch:
        rows = torch.randint(min(self.added, self.size), (count,), device=DEVICE)
        batch = {name: array[rows] for name, array in self.arrays.items()}
        # Each move is made on a different half of the batch, which reaches all eight ways.
        halves = slice(count // 2), slice(count // 4, 3 * count // 4), slice(0, None, 2)
        for half, (move, edges) in zip(halves, _MOVES, strict=True):
            for name in batch.keys() - {"answers"}:
                moved = move(batch[name][half])
                batch[name][half] = torch.stack([moved[:, e] for e in edges], 1) if name == "edges" else moved
        return batch


def _finder_losses(maps: Tensor, batch: Batch) -> Batch:
    centres, edges = batch["centres"].float(), batch["edges"].float()
    found = functional.binary_cross_entropy_with_logits(maps[:, 0], centres, reduction="none")
    width, height = edges[:, 0] + edges[:, 2], edges[:, 1] + edges[:, 3]
    # Every drawing counts alike, however many cells it covers.
    area = (width * height).clamp(min=16)
    near = centres * (centres > 0.2) / area
    sizes = torch.stack((width, height, width, height), 1).clamp(min=2)
    missed = ((maps[:, 1:5].clamp(max=5).exp() - edges).abs() / sizes).mean(1)
    weights = 1 + (centres > 0.05) * (150 / area).clamp(max=6)
    return {
        "centres": 25 * (found * weights).mean(),
        "edges": 8 * (missed * near).sum() / near.sum().clamp(min=1e-6),
        "map": 0.7 * functional.cross_entropy(maps[:, 5:], batch["kinds"].long()),
    }


def _namer_losses(own: Tensor, whole: Tensor, views: Tensor, batch: Batch) -> Batch:
    kind, maker, crossed = batch["answers"].long().unbind(1)
    kinds, makers, crossing = torch.split(whole, [len(KINDS), len(MAKERS), 1], 1)
    drawing = (kind < len(DRAWINGS)).float()
    inked = (functional.max_pool2d(views, CLOSE_CELL_PX) > 0.2)[:, 0] * drawing[:, None, None]
    owned = functional.binary_cross_entropy_with_logits(own[:, 0], batch["own"].float(), reduction="none")
    made = functional.cross_entropy(makers, maker, reduction="none", label_smoothing=0.004)
    struck = functional.binary_cross_entropy_with_logits(crossing[:, 0], crossed.float(), reduction="none")
    return {
        # Smoothing keeps the odds modest, since real pages are harder than simulated ones.
        "kind": functional.cross_entropy(kinds, kind, label_smoothing=0.005),
        "maker": 2.5 * (made * drawing).mean(),
        "crossed": 1.5 * (struck * drawing).mean(),
        "own": 4 * (owned * (inked + 0.03 * drawing[:, None, None])).mean(),
    }


def _varied(views: Tensor) -> Tensor:
    """Fainter or bolder."""
    gain = torch.empty((len(views), 1, 1, 1), device=views.device).uniform_(-0.25, 0.25).exp()
    return (views * gain).clamp_(-1, 1)


def _roughened(views: Tensor) -> Tensor:
    """A two-tone scanner leaves ragged edges, on print too."""
    some = views[::9]
    ragged = (8 * (some + 0.1 * torch.randn_like(some) * (some > 0.05)) - 2.5).clamp(0, 1)
    views[::9] = torch.maximum(ragged, 0.5 * some)
    return views


def _batches(simulate: Simulate, seed: int) -> Iterator[Batch]:
    rng = np.random.default_rng(seed)
    glances, looks = Store(_PAGES_KEPT), Store(3 * _PAGES_KEPT)
    while True:
        pages = [simulate(rng) for _ in range(_NEW_PAGES if glances.added else _FIRST_PAGES)]
        glances.add([glance for glance, _ in pages])
        looks.add([look for _, close in pages for look in close])
        yield glances.batch(_PAGES) | looks.batch(_LOOKS)


def train(
    finder: Finder, namer: Namer, simulate: Simulate, length: Length, seed: int, report: Callable[[str], None]
) -> None:
    def losses_on(batch: Batch) -> Batch:
        maps = in_half_precision(finder, _varied((batch["glance"][:, None].float() - EVEN) / EVEN))
        views = _roughened(_varied(batch["close"][:, None] / 255))
        own, whole = in_half_precision(namer, views)
        return _finder_losses(maps.float(), batch) | _namer_losses(own.float(), whole.float(), views, batch)

    optimise(torch.nn.ModuleList([finder, namer]), _batches(simulate, seed), losses_on, length, report)


def exported(finder: Finder, namer: Namer, simulate: Simulate) -> tuple[bytes, bytes]:
    """Both as ONNX, in 8-bit arithmetic."""
    rng = np.random.default_rng(0)
    pages = [simulate(rng) for _ in range(_PAGES_TO_QUANTISE_ON)]
    glances = [as_input(page["glance"]) for page, _ in pages]
    looks = [look["close"].astype(np.float32) / 255 for _, close in pages for look in close]
    sides = {axis: GLANCE_BLOCK_PX * torch.export.Dim(f"blocks{axis}", min=1, max=8) for axis in (2, 3)}
    finding = as_onnx(finder, "view", torch.from_numpy(glances[0])[None, None], sides, ["maps"])
    naming = as_onnx(namer, "view", torch.from_numpy(looks[0])[None, None], {}, ["maps", "whole"])
    return quantised_on(finding, glances), quantised_on(naming, looks)
