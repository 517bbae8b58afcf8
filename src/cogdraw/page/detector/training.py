"""Train the detector on simulated examples and export it as ONNX. Needs the `train` extra."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import cv2
import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from cogdraw.page.detector.example import Answer, Example
from cogdraw.page.detector.export import as_onnx
from cogdraw.page.detector.network import Network
from cogdraw.page.detector.optimise import DEVICE, Batch, Length, in_half_precision, optimise
from cogdraw.page.detector.vocabulary import Trait, Vocabulary, channels

BATCH_SIZE = 24
_MAX_POINTS = 32
#: The size of weights for which the learning rates were chosen.
_KERNEL_RMS = 0.05


class _Batches(Dataset[Batch]):
    """Each batch has a seed of its own, so a run does not depend on the number of workers."""

    def __init__(self, simulate: Callable[[Generator], Example], steps: int, seed: int) -> None:
        self.simulate, self.steps, self.seed = simulate, steps, seed

    def __len__(self) -> int:
        return self.steps

    def __getitem__(self, step: int) -> Batch:
        cv2.setNumThreads(1)
        rng = np.random.default_rng((self.seed, step))
        return collate([self.simulate(rng) for _ in range(BATCH_SIZE)])


def _answers(trait: Trait, given: Sequence[dict[str, Answer]]) -> Tensor:
    """One row per subject, NaN where the trait has no answer."""
    rows = np.full((len(given), 1 if trait.kind == "class" else trait.size), np.nan, np.float32)
    for row, answers in enumerate(given):
        if trait.name in answers:
            answer = answers[trait.name] / trait.unit_px
            rows[row] = (answer.real, answer.imag) if trait.kind == "step" else answer
    return torch.from_numpy(rows)


def collate(examples: Sequence[Example]) -> Batch:
    vocabulary = examples[0].vocabulary
    points = [point for e in examples for point in (e.points + [(0j, {})] * _MAX_POINTS)[:_MAX_POINTS]]
    places = np.array([place for place, _ in points], np.complex64).view(np.float32)
    return {
        "views": torch.from_numpy(np.stack([e.view for e in examples])[:, None]),
        "maps": torch.from_numpy(np.stack([e.maps for e in examples])),
        "places": torch.from_numpy(places.reshape(-1, _MAX_POINTS, 1, 2) * 2 / vocabulary.side_px - 1),
        **{t.name: _answers(t, [answers for _, answers in points]) for t in vocabulary.point_traits},
        **{t.name: _answers(t, [e.whole for e in examples]) for t in vocabulary.view_traits},
    }


def _trait_losses(traits: tuple[Trait, ...], predicted: Tensor, batch: Batch) -> dict[str, Tensor]:
    losses = {}
    for trait, where in zip(traits, channels(traits).values(), strict=True):
        known = ~batch[trait.name][:, 0].isnan()
        # Masked and not selected, since to select would make the processor wait for a GPU.
        said, answers = predicted[:, where], batch[trait.name].nan_to_num()
        if trait.kind == "class":
            # Smoothing keeps the odds modest, since real writing is harder than simulated.
            loss = functional.cross_entropy(
                said, answers[:, 0].long(), reduction="none", label_smoothing=0.01
            )
        else:
            loss = functional.smooth_l1_loss(said, answers, reduction="none", beta=0.1).sum(1)
        losses[trait.name] = trait.weight * (loss * known).sum() / known.sum().clamp(min=1)
    return losses


def losses(vocabulary: Vocabulary, outputs: Sequence[Tensor], batch: Batch) -> dict[str, Tensor]:
    """The weighted loss of each map and trait."""
    maps, traits, whole = (output.float() for output in outputs)
    # NaN marks cells whose answer is not known.
    known, answers = ~batch["maps"].isnan(), batch["maps"].nan_to_num()
    per_map = (functional.binary_cross_entropy_with_logits(maps, answers, reduction="none") * known).mean(
        (0, 2, 3)
    )
    # A point is found only to within a pixel or two, so its traits are read as loosely.
    places = batch["places"] + torch.randn_like(batch["places"]) * 2 / vocabulary.side_px
    at_points = functional.grid_sample(traits, places, padding_mode="border", align_corners=False)
    weighted = zip(vocabulary.maps, vocabulary.map_weights, per_map, strict=True)
    return {
        **{name: 40 * weight * loss for name, weight, loss in weighted},
        **_trait_losses(vocabulary.point_traits, at_points[..., 0].transpose(1, 2).flatten(0, 1), batch),
        **_trait_losses(vocabulary.view_traits, whole, batch),
    }


def train(
    vocabulary: Vocabulary,
    simulate: Callable[[Generator], Example],
    steps: int,
    seed: int,
    workers: int,
    report: Callable[[str], None],
) -> Network:
    """Train from scratch on `steps` batches, never showing an example twice."""
    torch.manual_seed(seed)
    network = Network(vocabulary)
    loader = DataLoader(_Batches(simulate, steps, seed), None, num_workers=workers)
    batches = ({name: tensor.to(DEVICE) for name, tensor in batch.items()} for batch in loader)

    def losses_on(batch: Batch) -> dict[str, Tensor]:
        return losses(vocabulary, in_half_precision(network, batch["views"]), batch)

    optimise(network, batches, losses_on, Length(steps), report)
    return network


def export(network: Network, vocabulary: Vocabulary) -> bytes:
    """An ONNX file that takes a view of any side that is a multiple of 32."""
    view = torch.zeros(1, 1, vocabulary.side_px, vocabulary.side_px)
    side = 32 * torch.export.Dim("blocks", min=2, max=32)
    return as_onnx(network, "view", view, {2: side, 3: side}, ["maps", "traits", "whole"])


def load_exported(network: nn.Module, exported: bytes) -> None:
    """Undo `export`, which folds each normalisation into the convolution before it, and any quantising."""
    graph = onnx.load_from_string(exported).graph
    stored = {tensor.name: torch.tensor(onnx.numpy_helper.to_array(tensor)) for tensor in graph.initializer}
    for name in [name.removesuffix("_quantized") for name in stored if name.endswith("_quantized")]:
        whole = stored[f"{name}_quantized"]
        scales = stored[f"{name}_quantized_scale" if name.endswith("bias") else f"{name}_scale"]
        stored[name] = (whole.movedim(0, -1) * scales).movedim(-1, 0)
    state = network.state_dict()
    state |= {name: stored[name] for name in state.keys() & stored.keys()}
    for name, module in network.named_modules():
        if isinstance(module, nn.BatchNorm2d):
            parent, _, index = name.rpartition(".")
            state[f"{name}.bias"] = stored[f"{parent}.{int(index) - 1}.weight_bias"]
            state[f"{name}.running_var"] = torch.full((module.num_features,), 1 - module.eps)
    network.load_state_dict(state)


@torch.no_grad()
def renormalise(network: nn.Module, run_a_sample: Callable[[], object]) -> None:
    """After `load_exported`, give each normalisation the statistics of a sample, and change no output."""
    inputs: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def note(norm: nn.Module, given: tuple[Tensor]) -> None:
        inputs[norm] = torch.std_mean(given[0].float(), (0, 2, 3))

    pairs = [(a, b) for a, b in pairwise(network.eval().modules()) if isinstance(b, nn.BatchNorm2d)]
    hooks = [norm.register_forward_pre_hook(note) for _, norm in pairs]
    run_a_sample()
    for hook, (convolution, norm) in zip(hooks, pairs, strict=True):
        hook.remove()
        kernel, (spread, mean) = convolution.get_parameter("weight"), inputs[norm]
        spread, scale = (
            spread.clamp(min=1e-3),
            _KERNEL_RMS / kernel.square().mean((1, 2, 3)).sqrt().clamp(min=1e-5),
        )
        kernel.mul_(scale[:, None, None, None])
        norm.bias.add_(mean)
        norm.weight.copy_(spread)
        norm.get_buffer("running_mean").copy_(mean * scale)
        norm.get_buffer("running_var").copy_((spread * scale) ** 2)
