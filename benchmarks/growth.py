"""`python -m benchmarks.growth DATA` times every command at a usual size and at ten times that. Linux only."""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.timing import use_one_core
from cogdraw.handwriting.simulation import Hand, save_svc, write_rows

#: Each command by what it works on at the usual size. They run in this order, in one folder.
_COMMANDS = {
    "100 clocks to xlsx": "score clock clocks --out scores.xlsx",
    "100 clocks to a report": "score clock clocks --out scores.csv --report report",
    "100 clocks to a study": "score clock clocks --study s.cogdraw --participants clocks/labels.csv",
    "The same again": "score clock clocks --study s.cogdraw",
    "Their export": "export s.cogdraw --out final.xlsx",
    "Their export for REDCap": "export s.cogdraw --out import.csv --redcap",
    "Evaluating on them": "evaluate clock clocks --out evaluation",
    "Training on them": "train clock clocks --out model",
    "Explaining them": "explain clocks --model model --out why",
    "100 pentagons": "score pentagons pentagons --out pentagons.csv",
    "A TIFF of 200 blank pages": "score clock pages.tiff --out scores.csv",
    "A PDF of 200 blank pages": "score clock pages.pdf --out scores.csv",
    "A recording of 2 minutes, to a report": "score handwriting long.svc --loops loops.csv --report written",
    "Training on 100 recordings": "train handwriting writers --out screen",
    "A cohort of 200 people": "cohort cohort.csv --participants cohort.csv --out cohort",
}


def _table(path: Path, header: str, rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])


def _drawings(source: Path, folder: Path, count: int, label: str) -> None:
    """Each has its number in a faint corner, so that none is taken for a copy."""
    folder.mkdir()
    with (source / "labels.csv").open() as file:
        labelled = [row for row in csv.DictReader(file) if row[label]]
    rows = []
    for number, row in zip(range(count), cycle(labelled)):
        name = f"{number}-{row['file']}"
        pixels = np.array(Image.open(source / row["file"]).convert("L"))
        pixels[0, :16] = 255 - np.unpackbits(np.array([number], np.uint16).view(np.uint8))
        Image.fromarray(pixels).save(folder / name, compress_level=1, quality=90)
        rows.append((name, max(3, int(row[label])), number))
    _table(folder / "labels.csv", "file label participant", rows)


def _inputs(data: Path, folder: Path, times: int) -> None:
    rng = np.random.default_rng(0)
    _drawings(data / "clocks", folder / "clocks", 100 * times, "shulman")
    _drawings(data / "pentagons", folder / "pentagons", 100 * times, "pass")
    for name in ("pages.tiff", "pages.pdf"):
        first, *rest = (Image.new("L", (64, 64), 255) for _ in range(200 * times))
        first.save(folder / name, save_all=True, append_images=rest)
    save_svc(write_rows(rng, Hand(), 15 * times, 10).recording, folder / "long.svc")
    for person in range(100 * times):
        written = write_rows(rng, replace(Hand.random(rng), stops=0.1 + 0.2 * (person % 2)))
        save_svc(written.recording, folder / "writers" / str(person % 2) / f"{person}.svc")
    visits = (
        (
            f"{person}_{year}.png",
            person,
            year,
            age + year,
            person % 2,
            9 + person % 9,
            level + slope * year + rng.normal(),
        )
        for person, (age, level, slope) in enumerate(rng.normal((80, 70, -1), (6, 5, 1), (200 * times, 3)))
        for year in range(5)
    )
    _table(folder / "cohort.csv", "file participant years age sex education balance_pct", visits)


def _cost(command: str, folder: Path) -> tuple[float, float]:
    """Processor seconds, and the peak megabytes of its largest process."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, "-m", "cogdraw", *command.split()], cwd=folder, **quiet)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"cogdraw {command} failed")
    return used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    use_one_core()
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as tenfold:
        _inputs(data, Path(usual), 1)
        _inputs(data, Path(tenfold), 10)
        for name, command in _COMMANDS.items():
            costs = (_cost(command, Path(folder)) for folder in (usual, tenfold))
            print(
                f"| {name} | " + " | ".join(f"{s:.1f} s, {mb:.0f} MB" for s, mb in costs) + " |", flush=True
            )


if __name__ == "__main__":
    main()
