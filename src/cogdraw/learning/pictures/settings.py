"""The settings of the picture methods. The defaults suit a CPU; the presets are the papers' own."""

from dataclasses import dataclass, fields
from typing import Any, Literal

from cogdraw.core.errors import UsageError
from cogdraw.learning.pictures.augment import Variation
from cogdraw.learning.pictures.views import View, ViewKind
from cogdraw.registry import TESTS, declared


@dataclass(frozen=True)
class Transfer:
    """A pretrained backbone with a plain classifier."""

    backbone: str = "resnet18"
    #: `imagenet` to download them, `none`, or a safetensors file.
    weights: str = "imagenet"
    view: ViewKind = "found"
    size: int = 160
    #: A test's name, for what that test allows; `figure`, to turn and flip; or `none`.
    augmentation: str = "none"
    batch: int = 30
    patience: int = 6
    #: First the classifier alone, with the backbone frozen.
    head_epochs: int = 0
    head_learning_rate: float = 1e-3
    #: Then fine-tuning, of the whole backbone or of its top two blocks.
    finetune_epochs: int = 20
    finetune_learning_rate: float = 3e-4
    finetune: Literal["all", "top"] = "all"
    #: A frozen backbone sees this many augmented copies once, and not a new one each epoch, as it does at 0.
    frozen_views: int = 4

    def __post_init__(self) -> None:
        if not 32 <= self.size <= 1024 or self.batch < 2:
            raise UsageError("size must be from 32 to 1024, and batch at least 2")
        if self.augmentation not in (known := [*TESTS, "figure", "none"]):
            raise UsageError(f"augmentation is one of {', '.join(known)}, not {self.augmentation!r}")

    @property
    def variation(self) -> Variation:
        if self.augmentation in TESTS:
            return declared(self.augmentation).augmentation
        return "any-way-up" if self.augmentation == "figure" else "none"

    @property
    def picture(self) -> View:
        return View(self.view, self.size)

    @property
    def before_pairing(self) -> "Transfer":
        return Transfer(**{field.name: getattr(self, field.name) for field in fields(Transfer)})


@dataclass(frozen=True)
class ApiNet(Transfer):
    """The stages of `Transfer`, and then training on pairs."""

    pairs: Literal["embedding", "raw", "random"] = "embedding"
    intra_class: bool = True
    #: `gradual` frees the backbone after `frozen_epochs` of the `epochs`.
    unfreezing: Literal["frozen", "gradual"] = "gradual"
    epochs: int = 20
    frozen_epochs: int = 10
    learning_rate: float = 1e-4
    #: The weight and the margin of the ranking loss.
    lambda_: float = 1.0
    epsilon: float = 0.005


#: Raksasat et al. (2023).
_API_NET_PAPER = {
    "view": "whole",
    "size": 256,
    "batch": 60,
    "patience": 0,
    "frozen_views": 0,
    "finetune_epochs": 40,
    "finetune_learning_rate": 5e-5,
    "epochs": 100,
    "frozen_epochs": 10,
    "learning_rate": 5e-5,
}
PRESETS: dict[str, dict[str, Any]] = {
    **{name: {"backbone": name, **_API_NET_PAPER} for name in ("resnet152", "vgg16", "densenet121")},
    "inception-v3": {
        "backbone": "inception_v3",
        "view": "standardised",
        "size": 299,
        "batch": 32,
        "patience": 15,
        "frozen_views": 0,
        "head_epochs": 200,
        "head_learning_rate": 1e-4,
        "finetune": "top",
        "finetune_epochs": 200,
        "finetune_learning_rate": 1e-5,
    },
}
