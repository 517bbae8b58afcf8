"""The picture classifier, and API-Net's pairwise interaction (Raksasat et al. 2023). Needs the `train` extra."""

import math
from pathlib import Path
from typing import Any

import timm
import torch
from huggingface_hub import hf_hub_download
from timm.models import group_modules
from torch import Tensor, nn
from torch.nn import functional

from cogdraw.core.errors import UsageError
from cogdraw.learning.pictures.settings import Transfer

_MUTUAL_WIDTH, _DROPOUT = 512, 0.1


def _weights_file(settings: Transfer, repository: str | None) -> str:
    """Always safetensors. Left to itself, timm would fall back on a pickle."""
    if settings.weights != "imagenet":
        if not settings.weights.endswith(".safetensors") or not Path(settings.weights).is_file():
            raise UsageError(
                f"weights is imagenet, none or a .safetensors file, and {settings.weights} is not"
            )
        return settings.weights
    try:
        return str(hf_hub_download(repository or settings.backbone, "model.safetensors"))
    except Exception as error:  # The hub's client has no one base for its network errors.
        raise UsageError(
            f"the ImageNet weights of {settings.backbone} could not be fetched from huggingface.co/{repository} "
            f"({type(error).__name__}). Download its model.safetensors and give it with --set weights=FILE"
        ) from error


def _backbone(settings: Transfer) -> Any:
    if not timm.is_model(settings.backbone):
        raise UsageError(
            f"timm has no backbone called {settings.backbone!r}. Try resnet18, resnet50 or densenet121"
        )
    try:
        published: Any = timm.get_pretrained_cfg(settings.backbone)
    except RuntimeError as error:
        raise UsageError(str(error)) from None
    options: dict[str, Any] = {"img_size": settings.size} if published and published.fixed_input_size else {}
    if settings.weights != "none":
        file = _weights_file(settings, published and published.hf_hub_id)
        options |= {"pretrained": True, "pretrained_cfg_overlay": {"file": file, "custom_load": False}}
    return timm.create_model(settings.backbone, num_classes=0, **options)


class Classifier(nn.Module):
    """The backbone and the classifier, which are all that is used at inference."""

    def __init__(self, settings: Transfer, classes: int) -> None:
        super().__init__()
        self.backbone = _backbone(settings).eval()
        self.mean: tuple[float, ...] = tuple(self.backbone.pretrained_cfg["mean"])
        self.std: tuple[float, ...] = tuple(self.backbone.pretrained_cfg["std"])
        try:
            with torch.no_grad():
                self.width = int(self.backbone(torch.zeros(1, 3, settings.size, settings.size)).shape[1])
        except (RuntimeError, AssertionError) as error:
            raise UsageError(
                f"{settings.backbone} cannot take pictures of size {settings.size} ({error})"
            ) from None
        self.classify = nn.Linear(self.width, classes)

    def standardised(self, grey: Tensor) -> Tensor:
        """8-bit pictures (count, side, side) as the backbone's input."""
        mean, std = (
            torch.tensor(values).to(grey.device, non_blocking=True) for values in (self.mean, self.std)
        )
        return (grey[..., None] * (1 / 255 / std) - mean / std).permute(0, 3, 1, 2)

    def top(self) -> list[nn.Module]:
        """The layers of the backbone's last two blocks, as timm divides it, and whatever follows them."""
        matcher = self.backbone.group_matcher(coarse=True)
        groups = list(group_modules(self.backbone, matcher, return_values=True).values())
        # A last normalisation is a group of its own, and no block.
        blocks = [
            n for n, group in enumerate(groups) if any(p.ndim > 1 for p in nn.ModuleList(group).parameters())
        ]
        return [layer for group in groups[blocks[-2:][0] :] for layer in group]

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """The logits, and the last feature maps as (count, channels, rows, columns), for Score-CAM."""
        features = self.backbone.forward_features(pictures)
        logits = self.classify(self.backbone.forward_head(features))
        if features.ndim == 3:  # A transformer's tokens.
            patches = features[:, self.backbone.num_prefix_tokens :]
            return logits, patches.transpose(1, 2).unflatten(2, (math.isqrt(patches.shape[1]), -1))
        return logits, features.permute(0, 3, 1, 2) if getattr(
            self.backbone, "output_fmt", ""
        ) == "NHWC" else features


class PairwiseInteraction(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        # No ReLU at the end: with one, and embeddings that are never negative, no gate could fall below 0.5.
        self.mutual = nn.Sequential(
            nn.Linear(2 * width, _MUTUAL_WIDTH),
            nn.ReLU(),
            nn.Dropout(_DROPOUT),
            nn.Linear(_MUTUAL_WIDTH, width),
        )
        self.dropout = nn.Dropout(_DROPOUT)

    def gates(self, pairs: Tensor) -> Tensor:
        """Equation 1, for embeddings shaped (pairs, 2, width)."""
        return torch.sigmoid(self.mutual(pairs.flatten(1))[:, None] * pairs)

    def forward(self, pairs: Tensor) -> Tensor:
        """Equation 2: the attentive vectors, shaped (pairs, image, self or other, width)."""
        gates = self.gates(pairs)
        attentive: Tensor = self.dropout(
            torch.stack((pairs + pairs * gates, pairs + pairs * gates.flip(1)), 2)
        )
        return attentive


def pair_loss(logits: Tensor, targets: Tensor, lambda_: float, epsilon: float) -> Tensor:
    """Equations 3 to 6, averaged over the pairs. `logits` is (pairs, 2, 2, classes) and `targets` (pairs, 2)."""
    right = functional.log_softmax(logits.float(), 3).take_along_dim(targets[:, :, None, None], 3)[..., 0]
    cross_entropy = -right.sum((1, 2))
    ranking = functional.relu(right[..., 1].exp() - right[..., 0].exp() + epsilon).sum(1)
    return (cross_entropy + lambda_ * ranking).mean()
