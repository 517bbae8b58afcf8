"""A model folder: a JSON manifest, one weights file and a model card. No pickle, and no drawing."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cogdraw.core.errors import UsageError
from cogdraw.core.summary import Section, Summarised
from cogdraw.learning.dataset import Label
from cogdraw.learning.estimate import Estimate, figure_rows, figures_frame
from cogdraw.learning.method import SCRATCH
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import would_be_lost

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 1
MANIFEST, CARD = "manifest.json", "MODEL_CARD.md"


@dataclass(frozen=True, repr=False)
class Manifest(Summarised):
    """What `train` made: the model's description, as `manifest.json` holds it, and how well it did when tested."""

    format: int
    cogdraw: str
    #: The test that the model is for.
    test: str
    #: The method that trained it.
    method: str
    settings: dict[str, Any]
    seed: int
    #: The name of the column of labels.
    label: str
    #: The classes that it can predict, from the lowest. A model that predicts a number has none.
    classes: list[Label]
    merge_up_to: int | None
    # The scorer that read the training drawings, as in the `model` column.
    reader: str
    weights: str
    sha256: str
    # What the method needs beside its weights, such as its preprocessing.
    details: dict[str, Any]
    #: How many drawings it was given (`drawings`), was tested on (`tested`) and could not use (`left_out`).
    counts: dict[str, Any]
    #: Each measure of how well it did on drawings that it had not seen, as `value`, `low` and `high`.
    figures: dict[str, Any]

    @property
    def estimates(self) -> dict[str, Estimate]:
        """How well it did on drawings that it had not seen, as an `Estimate` for each figure."""
        return {name: Estimate(**figure) for name, figure in self.figures.items()}

    def to_frame(self) -> "DataFrame":
        """Give the figures as a DataFrame, with the columns of `Evaluation.to_frame`."""
        return figures_frame([(self.method, self.counts.get("tested"), self.estimates)])

    def _sections(self) -> list[Section]:
        counts = self.counts
        title = (
            f"{self.method} for {self.label}, tested on {counts.get('tested', 'some')} of "
            f"{counts['drawings']} drawings by {counts['tested_by']}"
        )
        return [Section(title, figure_rows(self.estimates), counts.get("notes", ()))]


def read_manifest(folder: Path) -> Manifest:
    try:
        content = json.loads((folder / MANIFEST).read_bytes())
        if content["format"] > FORMAT:
            raise UsageError(
                f"{folder} was written by a newer cogdraw ({content['cogdraw']}). Upgrade to use it"
            )
        manifest = Manifest(**content)
        if Path(manifest.weights).name != manifest.weights:
            raise ValueError("its weights are not in the folder")
    except OSError as error:
        unfinished = (
            " Its training was interrupted: run the same command again."
            if (folder / SCRATCH).is_dir()
            else ""
        )
        raise UsageError(
            f"{folder} is not a model folder ({MANIFEST}: {error.strerror}).{unfinished}"
        ) from None
    except (ValueError, TypeError, KeyError) as error:
        raise UsageError(
            f"{folder / MANIFEST} is damaged ({error}). Copy the folder again, or train again"
        ) from None
    return manifest


@contextmanager
def weights_of(folder: Path, manifest: Manifest) -> Iterator[bytes]:
    """For loading a model, during which whatever the manifest lacks is reported as damage."""
    path = folder / manifest.weights
    weights = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(weights).hexdigest() != manifest.sha256:
        raise UsageError(f"{path} is missing or damaged. Copy the folder again, or train again")
    try:
        yield weights
    except (KeyError, TypeError) as error:
        raise UsageError(
            f"{folder / MANIFEST} is damaged ({error!r}). Copy the folder again, or train again"
        ) from None


def check_replaceable(folder: Path, test: str, overwrite: bool) -> None:
    """A model may replace a model of the same test, and nothing else."""
    if (folder / MANIFEST).exists():
        if (theirs := read_manifest(folder).test) != test and not overwrite:
            raise would_be_lost(folder, f"holds a model for the {theirs} test")
    elif (folder / CARD).exists() and not overwrite:
        raise would_be_lost(folder / CARD, "is not cogdraw's")


def save_model(folder: Path, manifest: Manifest, weights: bytes, card: str) -> None:
    """Weights are named by their content and the manifest goes last, so an older model stays whole until then."""
    older = read_manifest(folder).weights if (folder / MANIFEST).exists() else manifest.weights
    text = json.dumps(asdict(manifest), indent=2) + "\n"
    for name, content in ((manifest.weights, weights), (CARD, card.encode()), (MANIFEST, text.encode())):
        with replacing(folder / name) as file:
            file.write(content)
    if older != manifest.weights:
        (folder / older).unlink(missing_ok=True)
