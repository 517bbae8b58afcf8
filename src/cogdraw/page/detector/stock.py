"""Simulated examples kept to be shown again, each time a little changed. Needs the `train` extra."""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor
from torch.nn import functional

from cogdraw.page.detector.optimise import DEVICE, Batch


def from_stock(supply: Iterable[Batch], size: int, again: int) -> Iterator[Batch]:
    """Each batch of the supply, and with it `again` rows drawn from the latest `size`."""
    stock: Batch = {}
    taken = 0
    for fresh in supply:
        stock = stock or {name: t.new_empty((size, *t.shape[1:]), device=DEVICE) for name, t in fresh.items()}
        new = torch.arange(taken, taken := taken + len(fresh["views"]), device=DEVICE) % size
        for name, tensor in fresh.items():
            stock[name][new] = tensor.to(DEVICE)
        rows = torch.cat((new, torch.randint(min(size, taken), (again,), device=DEVICE)))
        yield {name: tensor[rows] for name, tensor in stock.items()}


def _noise(views: Tensor, *shape: int) -> Tensor:
    return torch.randn(len(views), *shape, device=views.device)


def _smooth_noise(views: Tensor, channels: int, bumps: int) -> Tensor:
    side = views.shape[-1]
    cells, middles = (torch.linspace(0, bumps - 1, count, device=views.device) for count in (side, bumps))
    shapes = functional.normalize((-((cells[:, None] - middles) ** 2)).exp())
    return shapes @ _noise(views, channels, bumps, bumps) @ shapes.T


def in_other_ink(views: Tensor) -> Tensor:
    """Views (N, 1, side, side) with their lines a little bolder or fainter, and unevenly so."""
    gamma = (0.2 * _noise(views, 1, 1, 1)).exp()
    patches = _smooth_noise(views, 1, 7)
    return (views.pow(gamma) * (1 + 0.12 * _noise(views, 1, 1, 1) * patches)).clamp(0, 1)


def warped(views: Tensor) -> Tensor:
    """Views (N, 1, side, side) slanted and bent, as if by another hand."""
    slant = torch.eye(2, 3, device=views.device) + 0.045 * _noise(views, 2, 3) * (_noise(views, 1, 1) > -0.5)
    slant[:, :, 2] *= 0.3
    bends = _smooth_noise(views, 2, 9)
    grid = functional.affine_grid(slant, list(views.shape), align_corners=False)
    grid = grid + (0.024 * _noise(views, 1, 1, 1).clamp(-1.6, 1.6) * bends).permute(0, 2, 3, 1)
    return functional.grid_sample(views, grid, mode="bicubic", align_corners=False).clamp(0, 1)
