"""`python -m benchmarks.packet DATA` times whole packets on one core, against merely rendering their pages."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import pypdfium2

from benchmarks.timing import file_to_row, seconds, use_one_core

_DPI, _POINTS_PER_INCH = 150, 72


def _render(files: Sequence[Path]) -> None:
    for file in files:
        with pypdfium2.PdfDocument(file) as document:
            for page in document:
                page.render(scale=_DPI / _POINTS_PER_INCH).to_numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=int, help="time only this many of the packets")
    parser.add_argument("--each", action="store_true", help="also time each test by itself")
    arguments = parser.parse_args()
    use_one_core()
    files = sorted((arguments.data / "packets").glob("*.pdf"))[: arguments.files]
    rendering = seconds(lambda: _render(files), 2) / len(files)
    print(f"{'PDFium, at 150 dpi':<20}{rendering * 1000:7.0f} ms a packet")
    for test in ("packet", *(("clock", "cube", "trail", "pentagons") if arguments.each else ())):
        scoring = file_to_row(test, files, 2)
        print(f"{f'score {test}':<20}{scoring * 1000:7.0f} ms a packet, {scoring / rendering:.1f} times that")


if __name__ == "__main__":
    main()
