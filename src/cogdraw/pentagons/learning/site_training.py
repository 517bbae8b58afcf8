"""Train the pentagon detector on a site's boxes. Needs the `train` extra.

A box gives a figure's place and class, but not its corners or its outline. So half of every batch is
simulated, which teaches those, or keeps them from being forgotten.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from cogdraw.core.errors import UsageError
from cogdraw.core.frame import Frame, full_strength
from cogdraw.core.geometry import Box, Pixels
from cogdraw.core.page import Page
from cogdraw.learning.epochs import DEVICE, Stage, mixed_precision, run_stage
from cogdraw.learning.method import Workspace, key_of
from cogdraw.learning.samples import Sample, Samples
from cogdraw.page.detector import training
from cogdraw.page.detector.example import Example
from cogdraw.page.detector.network import Network
from cogdraw.page.ink.separate import separate
from cogdraw.pentagons.learning.boxes import Marked, annotation_of
from cogdraw.pentagons.learning.site_settings import Settings
from cogdraw.pentagons.reading.vocabulary import PENTAGONS, SIDES
from cogdraw.pentagons.result import PentagonsResult
from cogdraw.pentagons.scorer import SHIPPED
from cogdraw.pentagons.simulation.examples import pentagons_example
from cogdraw.simulation import pen
from cogdraw.simulation.digits import Digits

BATCHES_PER_EPOCH = 50
_KEPT_PX = 448
#: Training from scratch needs this many times the learning rate that adjusts the shipped weights.
_SCRATCH_BOOST = 20


@dataclass(frozen=True)
class _Boxed:
    """The ink around one annotated copy, and everything in the pixels of that."""

    ink: Pixels
    around: Box
    figures: list[tuple[complex, int]]
    overlaps: list[tuple[complex, int]]


def _boxed(sample: Sample) -> _Boxed | None:
    annotation = annotation_of(Path(sample.item.file))
    if annotation is None or not annotation.figures:
        return None
    page = sample.item.read()
    if not isinstance(page, Page):
        return None
    ink = separate(page).strength

    def on_page(marked: Marked) -> Box:
        corners = marked.box.corners
        return Box.around(corners.real * ink.shape[1] + 1j * corners.imag * ink.shape[0])

    around = reduce(Box.union, map(on_page, annotation.figures))
    if isinstance(sample.result, PentagonsResult) and sample.result.parts is not None:
        found = Box.around(sample.result.parts.copy.points)  # It includes a figure that has no box.
        around = around.union(found) if around.overlaps(found) else around
    kept = Frame(around.centre, 1.5 * around.side, 1.5 * around.side, _KEPT_PX)
    figures, overlaps = (
        [(kept.to_view(on_page(m).centre), m.sides) for m in some]
        for some in (annotation.figures, annotation.overlaps)
    )
    return _Boxed(kept.view(ink), Box.around(kept.to_view(around.corners)), figures, overlaps)


def _example(rng: Generator, boxed: _Boxed) -> Example:
    frame = Frame.around(boxed.around, PENTAGONS.side_px).varied(
        90 * rng.integers(4) + rng.normal(0, 6), rng.uniform(0.85, 1.03)
    )
    frame = replace(frame, centre=frame.centre + pen.scatter(rng, 0.01 * frame.width))
    example = Example(PENTAGONS, full_strength(frame.view(boxed.ink)), whole={"is_copy": 1})
    for centre, sides in boxed.figures:
        example.add_point("figure", frame.to_view(centre), 5.0, sides=SIDES.index(sides))
    for centre, sides in boxed.overlaps:
        example.add_point("overlap", frame.to_view(centre), 4.5, overlap_sides=SIDES.index(sides))
    # What has no box may still be there: the paper's labellers boxed only pentagons and quadrilaterals.
    complete = {"figure": len(boxed.figures) > 1, "overlap": bool(boxed.overlaps), "corner": False}
    for layer, kind in zip(example.maps, PENTAGONS.maps, strict=True):
        if not complete[kind]:
            layer[layer < 0.05] = np.nan
    return example


def trained_weights(settings: Settings, train: Samples, validation: Samples, work: Workspace) -> bytes:
    boxed, checked = (
        [found for sample in part.all if (found := _boxed(sample))] for part in (train, validation)
    )
    if not boxed or not checked:
        raise UsageError("too few drawings have a LabelImg file (.xml or .txt) of the same name beside them")
    torch.manual_seed(work.seed)
    network, digits, scratch = Network(PENTAGONS), Digits(), settings.start == "scratch"
    if not scratch:
        training.load_exported(network, SHIPPED.read_bytes())
    network.to(DEVICE).to(memory_format=torch.channels_last)

    def loss(examples: list[Example]) -> Tensor:
        batch = {name: tensor.to(DEVICE) for name, tensor in training.collate(examples).items()}
        with mixed_precision():
            outputs = network(batch["views"].contiguous(memory_format=torch.channels_last))
        return torch.stack(list(training.losses(PENTAGONS, outputs, batch).values())).sum()

    def losses(rng: Generator) -> Iterator[Tensor]:
        # The shipped weights have their batch statistics folded in, and those stay as they are.
        network.train(scratch)
        half = training.BATCH_SIZE // 2
        for _ in range(BATCHES_PER_EPOCH):
            own = [_example(rng, boxed[index]) for index in rng.integers(len(boxed), size=half)]
            yield loss(own + [pentagons_example(rng, digits) for _ in range(half)])

    @torch.no_grad()
    def validation_loss() -> float:
        network.eval()
        rng = np.random.default_rng(0)
        parts = (checked[start : start + 32] for start in range(0, len(checked), 32))
        return sum(loss([_example(rng, one) for one in part]).item() * len(part) for part in parts) / len(
            checked
        )

    stage = Stage(
        "detector",
        settings.epochs,
        settings.learning_rate * (_SCRATCH_BOOST if scratch else 1),
        settings.patience,
    )
    boxes = [(one.figures, one.overlaps) for one in boxed + checked]
    run_stage(
        network, stage, losses, validation_loss, work, key_of(settings, train.fingerprint, boxes, work.seed)
    )
    return training.export(network, PENTAGONS)
