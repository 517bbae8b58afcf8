"""`python -m benchmarks.pentagons DATA --peer PYTHON` prints the pentagon scorer's speed beside geompct's."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from benchmarks.timing import file_to_row, pictures_in, use_one_core

# geompct installs two other builds of OpenCV over ours, so it runs in an environment of its own.
_PEER = """
import contextlib, sys, time
import cv2
from geompct.combinatorial import comb_opt
cv2.setNumThreads(1)
def score(file):
    with contextlib.suppress(Exception), contextlib.redirect_stdout(None):
        comb_opt(sys.argv[1], (500, 500), fpath=file)
score(sys.argv[2])
started = time.perf_counter()
for file in sys.argv[2:]:
    score(file)
print((time.perf_counter() - started) / len(sys.argv[2:]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", required=True, help="a Python that has geompct installed")
    arguments = parser.parse_args()
    use_one_core()
    files = pictures_in(arguments.data / "pentagons")
    with tempfile.TemporaryDirectory() as scratch:
        command = [arguments.peer, "-c", _PEER, scratch, *map(str, files)]
        peer = float(subprocess.run(command, check=True, capture_output=True).stdout)
    ours, qip = file_to_row("pentagons", files), file_to_row("pentagons", files[::3], 1, method="qip")
    print(f"{'geompct, mean of ' + str(len(files)) + ' files':<36}{1000 * peer:7.1f} ms")
    print(f"{'File to row':<36}{1000 * ours:7.1f} ms  {peer / ours:.1f}x  target 3x")
    print(f"{'File to row, --method qip':<36}{1000 * qip:7.1f} ms  target under 500 ms")


if __name__ == "__main__":
    main()
