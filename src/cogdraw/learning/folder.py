"""A model folder: a JSON manifest, one weights file and a model card. No pickle, and no drawing."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scorer
from cogdraw.learning.choosing import method_named
from cogdraw.learning.dataset import Label
from cogdraw.learning.method import SCRATCH, Model
from cogdraw.output.atomic import replacing
from cogdraw.output.earlier import would_be_lost

FORMAT = 1
MANIFEST, CARD = "manifest.json", "MODEL_CARD.md"


@dataclass(frozen=True)
class Manifest:
    format: int
    cogdraw: str
    test: str
    method: str
    settings: dict[str, Any]
    seed: int
    label: str
    classes: list[Label]
    merge_up_to: int | None
    #: The scorer that read the training drawings, as in the `model` column.
    reader: str
    weights: str
    sha256: str
    #: What the method needs beside its weights, such as its preprocessing.
    details: dict[str, Any]
    counts: dict[str, Any]
    figures: dict[str, Any]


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


def load_model(folder: Path, manifest: Manifest, scorer: Scorer) -> Model:
    path = folder / manifest.weights
    weights = path.read_bytes() if path.is_file() else b""
    if hashlib.sha256(weights).hexdigest() != manifest.sha256:
        raise UsageError(f"{path} is missing or damaged. Copy the folder again, or train again")
    try:
        return method_named(manifest.test, manifest.method).load(weights, manifest.details, scorer)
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
