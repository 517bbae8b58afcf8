"""Train a picture classifier, stage by stage. Needs the `train` extra."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from scipy.special import softmax
from torch import Tensor, nn
from torch.nn import functional

from cogdraw.core.geometry import Floats, Indices, Pixels
from cogdraw.learning.calibration import calibration
from cogdraw.learning.epochs import DEVICE, Stage, mixed_precision, on_device, run_stage, snapshot
from cogdraw.learning.method import Workspace, key_of
from cogdraw.learning.pictures.augment import augmented
from cogdraw.learning.pictures.network import Classifier, PairwiseInteraction, pair_loss
from cogdraw.learning.pictures.pairs import balanced_batches, nearest_pairs, random_pairs
from cogdraw.learning.pictures.settings import ApiNet, Transfer
from cogdraw.learning.samples import Samples
from cogdraw.page.detector.export import as_onnx

#: Gives the embeddings of some training drawings, and the pictures that they came from.
Embedder = Callable[[Generator, Indices], tuple[Tensor, Pixels]]


def _pictures(samples: Samples, settings: Transfer) -> Pixels:
    return np.stack([sample.views[settings.picture] for sample in samples.all])


def _embed(model: Classifier, pictures: Pixels) -> Tensor:
    with mixed_precision():
        embeddings: Tensor = model.backbone(model.standardised(on_device(pictures)))
    return embeddings.float()


@torch.no_grad()
def _embed_all(model: Classifier, pictures: Pixels, batch: int) -> Tensor:
    model.eval()
    return torch.cat(
        [_embed(model, pictures[start : start + batch]) for start in range(0, len(pictures), batch)]
    )


@dataclass(frozen=True)
class FittedPictures:
    model: Classifier
    settings: Transfer

    def logits(self, pictures: Pixels) -> Floats:
        with torch.no_grad():
            return np.asarray(
                self.model.classify(_embed_all(self.model, pictures, self.settings.batch)).cpu(), float
            )

    def predict(self, samples: Samples) -> Floats:
        return np.asarray(softmax(self.logits(_pictures(samples, self.settings)), axis=1))

    def export(self) -> tuple[str, bytes, dict[str, Any]]:
        size, model = self.settings.size, self.model
        content = as_onnx(
            model,
            "pictures",
            torch.zeros(2, 3, size, size),
            {0: torch.export.Dim("count")},
            ["logits", "features"],
        )
        model.to(DEVICE)
        return (
            ".onnx",
            content,
            {"view": self.settings.view, "size": size, "mean": model.mean, "std": model.std},
        )


class Trainer:
    def __init__(self, settings: Transfer, train: Samples, validation: Samples, work: Workspace) -> None:
        self.settings, self.work, self.train, self.validation = settings, work, train, validation
        self.pictures, self.validation_pictures = _pictures(train, settings), _pictures(validation, settings)
        self.key = key_of(
            settings.before_pairing, train.fingerprint, validation.fingerprint, work.seed, work.scorer.model
        )
        torch.manual_seed(work.seed)
        self.model = Classifier(settings, len(train.classes)).to(DEVICE)
        self.model.to(memory_format=torch.channels_last)
        self.free: list[nn.Module] = []

    def unfreeze(self, blocks: list[nn.Module]) -> None:
        """Only these parts of the backbone learn; the rest keep their weights and their batch statistics."""
        self.free = blocks
        self.model.backbone.requires_grad_(False)
        for block in blocks:
            block.requires_grad_(True)

    def live(self, rng: Generator, chosen: Indices) -> tuple[Tensor, Pixels]:
        for block in self.free:
            block.train()
        pictures = augmented(rng, self.pictures[chosen], self.settings.variation)
        return _embed(self.model, pictures), pictures

    def _frozen(self, key: str) -> tuple[Embedder, Callable[[], Tensor]]:
        """With the backbone frozen, each embedding is worked out once, for all the methods of a split."""
        self.unfreeze([])
        settings = self.settings
        if key not in self.work.shared:
            rng = np.random.default_rng(self.work.seed)
            views = [augmented(rng, self.pictures, settings.variation) for _ in range(settings.frozen_views)]
            embeddings = [
                _embed_all(self.model, p, settings.batch) for p in (self.validation_pictures, *views)
            ]
            self.work.shared[key] = views, embeddings
        views, (checked, *embeddings) = self.work.shared[key]
        self.model.eval()

        def stored(rng: Generator, chosen: Indices) -> tuple[Tensor, Pixels]:
            view = int(rng.integers(len(views)))
            return embeddings[view][on_device(chosen)], views[view][chosen]

        return stored if views else self.live, lambda: checked

    def plain_losses(self, embed: Embedder, rng: Generator) -> Iterator[Tensor]:
        # Batches of nearly equal size: a last batch of one would have no statistics.
        for chosen in np.array_split(
            rng.permutation(len(self.train)), max(1, round(len(self.train) / self.settings.batch))
        ):
            yield functional.cross_entropy(
                self.model.classify(embed(rng, chosen)[0]), on_device(self.train.targets[chosen])
            )

    def pair_losses(
        self, settings: ApiNet, interaction: PairwiseInteraction, embed: Embedder, rng: Generator
    ) -> Iterator[Tensor]:
        for chosen in balanced_batches(rng, self.train.targets, settings.batch):
            (embeddings, pictures), targets = embed(rng, chosen), self.train.targets[chosen]
            if settings.pairs == "random":
                pairs = random_pairs(len(chosen), DEVICE)
            else:
                raw = settings.pairs == "raw"
                vectors = on_device(pictures).flatten(1) if raw else embeddings.detach()
                pairs = nearest_pairs(vectors, targets, settings.intra_class)
            logits = self.model.classify(interaction(embeddings[pairs]))
            yield pair_loss(logits, on_device(targets)[pairs], settings.lambda_, settings.epsilon)

    def _embed_validation(self) -> Tensor:
        return _embed_all(self.model, self.validation_pictures, self.settings.batch)

    def _calibration(self, embeddings: Tensor) -> tuple[float, Floats, float]:
        logits = self.model.classify(embeddings).detach().cpu().double().numpy()
        return (
            calibration(logits, self.validation.targets)
            if np.isfinite(logits).all()
            else (1, logits[0], np.nan)
        )

    def _run(
        self,
        module: nn.Module,
        stage: Stage,
        losses: Callable[[Generator], Iterator[Tensor]],
        checked: Callable[[], Tensor],
        key: str,
    ) -> None:
        run_stage(
            module,
            stage,
            losses,
            lambda: self._calibration(checked())[2],
            self.work,
            f"{key}-{stage.name.split()[0]}",
        )

    def transfer(self) -> None:
        """The plain classifier, which is also API-Net's fine-tuned backbone."""
        settings, model, shared = self.settings, self.model, self.work.shared
        if self.key in shared:
            model.load_state_dict(shared[self.key])
            return
        if settings.head_epochs:
            embed, checked = self._frozen(f"{self.key} pretrained")
            stage = Stage("classifier", settings.head_epochs, settings.head_learning_rate, settings.patience)
            self._run(model.classify, stage, lambda rng: self.plain_losses(embed, rng), checked, self.key)
        self.unfreeze([model.backbone] if settings.finetune == "all" else model.top())
        stage = Stage(
            "fine-tuning", settings.finetune_epochs, settings.finetune_learning_rate, settings.patience
        )
        self._run(
            model, stage, lambda rng: self.plain_losses(self.live, rng), self._embed_validation, self.key
        )
        shared[self.key] = snapshot(model)

    def pairwise(self, settings: ApiNet) -> None:
        torch.manual_seed(self.work.seed)
        interaction = PairwiseInteraction(self.model.width).to(DEVICE)
        key = key_of(self.key, settings)
        frozen = (
            settings.epochs
            if settings.unfreezing == "frozen"
            else min(settings.epochs, settings.frozen_epochs)
        )
        embed, checked = self._frozen(f"{self.key} fine-tuned")
        self._run(
            nn.ModuleList([self.model.classify, interaction]),
            Stage("frozen pairs", frozen, settings.learning_rate, settings.patience),
            lambda rng: self.pair_losses(settings, interaction, embed, rng),
            checked,
            key,
        )
        self.unfreeze([self.model.backbone])
        self._run(
            nn.ModuleList([self.model, interaction]),
            Stage("unfrozen pairs", settings.epochs - frozen, settings.learning_rate, settings.patience),
            lambda rng: self.pair_losses(settings, interaction, self.live, rng),
            self._embed_validation,
            key,
        )

    def calibrated(self) -> FittedPictures:
        """Balanced batches and the missing gates both leave API-Net's raw probabilities off."""
        scale, shifts, _ = self._calibration(self._embed_validation())
        with torch.no_grad():
            self.model.classify.weight.mul_(scale)
            self.model.classify.bias.mul_(scale).add_(torch.from_numpy(shifts).to(DEVICE, torch.float32))
        return FittedPictures(self.model, self.settings)


def fit(settings: Transfer, train: Samples, validation: Samples, work: Workspace) -> FittedPictures:
    trainer = Trainer(settings, train, validation, work)
    trainer.transfer()
    if isinstance(settings, ApiNet):
        trainer.pairwise(settings)
    return trainer.calibrated()
