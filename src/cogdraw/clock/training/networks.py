"""Train the detector and the close reader together, on the same simulated clocks."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from cogdraw.clock.reading.vocabulary import CLOCK, MARK_CLASSES, MARK_SIDE_PX
from cogdraw.clock.simulation.examples import clock_scene, close_views, whole_view
from cogdraw.page.detector import training
from cogdraw.page.detector.network import CloseReader, Network
from cogdraw.page.detector.optimise import Batch, Length, in_half_precision, optimise
from cogdraw.page.detector.stock import from_stock, in_other_ink, warped
from cogdraw.simulation.digits import Digits

#: Each step has this many new clocks, and this many more from a stock of the latest.
FRESH, AGAIN, STOCK = 10, 22, 30_000
#: Close views kept with each clock, of which half are shown at a time.
_MARKS_TO_A_CLOCK = 8
_PICTURES = ("views", "maps", "marks")


class Networks(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.detector, self.close_reader = Network(CLOCK), CloseReader(MARK_SIDE_PX, MARK_CLASSES)

    def losses(self, batch: Batch) -> dict[str, Tensor]:
        logits = in_half_precision(self.close_reader, batch["marks"]).float()
        marks = functional.cross_entropy(logits, batch["classes"].flatten(), label_smoothing=0.004)
        outputs = in_half_precision(self.detector, batch["views"])
        return {**training.losses(CLOCK, outputs, batch), "marks": marks}


class _Simulated(Dataset[Batch]):
    """Each batch has a seed of its own, and a row for each clock. Pictures are packed into bytes."""

    def __init__(self, digits: Digits, seed: int) -> None:
        self.digits, self.seed = digits, seed

    def __getitem__(self, step: int) -> Batch:
        cv2.setNumThreads(1)
        rng = np.random.default_rng((self.seed, step))
        scenes = [clock_scene(rng, self.digits) for _ in range(FRESH)]
        marks = [mark for scene in scenes for mark in close_views(rng, scene)]
        while not marks:
            marks = close_views(rng, clock_scene(rng, self.digits))
        chosen = np.resize(rng.permutation(len(marks)), (FRESH, _MARKS_TO_A_CLOCK))
        views, classes = (np.array(column)[chosen] for column in zip(*marks, strict=True))
        batch = training.collate([whole_view(scene) for scene in scenes])
        batch |= {"marks": torch.from_numpy(views[:, :, None]), "classes": torch.from_numpy(classes)}
        batch |= {
            trait.name: torch.unflatten(batch[trait.name], 0, (FRESH, -1)) for trait in CLOCK.point_traits
        }
        return batch | {name: (255 * batch[name] + 0.5).to(torch.uint8) for name in _PICTURES}


def _varied(drawn: Batch) -> Batch:
    """A batch from the stock, changed so that no picture is seen twice."""
    half = torch.randperm(_MARKS_TO_A_CLOCK)[: _MARKS_TO_A_CLOCK // 2]
    return {
        **drawn,
        **{trait.name: drawn[trait.name].flatten(0, 1) for trait in CLOCK.point_traits},
        "maps": drawn["maps"] / 255,
        "views": in_other_ink(drawn["views"] / 255),
        "marks": in_other_ink(warped(drawn["marks"][:, half].flatten(0, 1) / 255)),
        "classes": drawn["classes"][:, half],
    }


def train(
    networks: Networks,
    digits: Digits,
    length: Length,
    seed: int,
    workers: int,
    report: Callable[[str], None],
    learning_rate: float,
) -> None:
    loader = DataLoader(_Simulated(digits, seed), None, sampler=count(), num_workers=workers)
    batches = map(_varied, from_stock(loader, STOCK, AGAIN))
    optimise(networks, batches, networks.losses, length, report, learning_rate)


def carried_on_from(folder: Path, digits: Digits) -> Networks:
    """The networks that were exported to this folder, ready for more training."""
    networks, simulated = Networks(), _Simulated(digits, 0)
    for name in ("detector", "close_reader"):
        training.load_exported(networks.get_submodule(name), (folder / f"{name}.onnx").read_bytes())
    batches = [simulated[step] for step in range(10)]
    sample = _varied({name: torch.cat([batch[name] for batch in batches]) for name in batches[0]})
    training.renormalise(networks, lambda: networks.losses(sample))
    return networks
