"""`python -m validation.paper DATA` prints how far scores survive a tilted photo, damage and the examiner's pen.

The drawings are real and the damage is simulated. Each result is compared with that of the same sheet unspoilt.
"""

import argparse
import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

import cogdraw
from validation.figures import labels_in, plain_pentagons, proportion
from validation.spoiling import SPOILT, sheet_of

_FOLDERS = {"clock": "clocks", "cube": "cubes", "trail": "trails"}
#: The result of a sheet when clean, and when spoilt.
Pair = tuple[Any, Any]


def drawings_of(test: str, data: Path, most: int) -> list[np.ndarray]:
    if test == "pentagons":
        files = plain_pentagons(data)
    else:
        files = [data / _FOLDERS[test] / row["file"] for row in labels_in(data / _FOLDERS[test])]
    greys = (np.asarray(Image.open(file).convert("L")) for file in files)
    # Only those in dark ink on white, since the sheet around them will be white.
    return [grey for grey in greys if np.median(grey) > 250 and grey.min() < 100][:most]


def spoilt_sheets(drawings: list[np.ndarray], seed: int) -> Iterator[dict[str, np.ndarray]]:
    for index, drawing in enumerate(drawings):
        rng = np.random.default_rng((seed, index))
        sheet = sheet_of(rng, drawing, drawings[index - 1])
        yield {"clean": sheet.page} | {kind: spoil(rng, sheet) for kind, spoil in SPOILT.items()}


def _scored(test: str, picture: np.ndarray, kind: str) -> Any:
    file = io.BytesIO()
    Image.fromarray(picture).save(file, "PNG" if kind == "dithered" else "JPEG", quality=85)
    return cogdraw.score(test, Image.open(file))


def _points(result: Any) -> list[int | None]:
    return [score.points for score in result.scores]


def _changed_unseen(pairs: list[Pair]) -> list[bool]:
    return [spoilt.status == "ok" and _points(spoilt) != _points(clean) for clean, spoilt in pairs]


def _still_ok(pairs: list[Pair]) -> list[bool]:
    return [spoilt.status == "ok" for clean, spoilt in pairs if clean.status == "ok"]


def _balance(pairs: list[Pair]) -> None:
    measured = [(clean.balance_pct, tilted.balance_pct) for clean, tilted in pairs if clean.balance_pct]
    errors = [abs(tilted - clean) for clean, tilted in measured if tilted is not None]
    proportion("  tilted: balance_pct is given", [tilted is not None for _, tilted in measured])
    proportion("  and is within 3 points", [error <= 3 for error in errors])
    print(f"  largest error {max(errors):.1f} points")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--drawings", type=int, default=50, help="of each test")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    by_kind: dict[str, list[Pair]] = defaultdict(list)
    for test in ("clock", "pentagons", "cube", "trail"):
        own: list[tuple[str, Pair]] = []
        for pictures in spoilt_sheets(drawings_of(test, arguments.data, arguments.drawings), arguments.seed):
            results = {kind: _scored(test, picture, kind) for kind, picture in pictures.items()}
            own += [(kind, (results["clean"], results[kind])) for kind in SPOILT]
        for kind, pair in own:
            by_kind[kind].append(pair)
        proportion(f"{test}: scores that change while ok", _changed_unseen([pair for _, pair in own]))
        proportion("  still ok, glare aside", _still_ok([pair for kind, pair in own if kind != "glare"]))
        if test == "pentagons":
            _balance([pair for kind, pair in own if kind.startswith("tilted")])
    for kind, pairs in by_kind.items():
        proportion(f"{kind}: change while ok", _changed_unseen(pairs))
        proportion("  still ok", _still_ok(pairs))


if __name__ == "__main__":
    main()
