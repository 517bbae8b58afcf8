"""`python -m benchmarks.scale DATA` prints the command's time and peak memory as a batch grows. Linux only."""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import cycle
from pathlib import Path

from PIL import Image

from benchmarks.timing import pictures_in


def _peaks_mb(pid: int) -> list[float]:
    """Of a process, and then of each of its workers."""
    with suppress(OSError, IndexError):
        peak = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        children = [
            child
            for task in Path(f"/proc/{pid}/task").glob("*/children")
            for child in task.read_text().split()
        ]
        return [peak, *(mb for child in children for mb in _peaks_mb(int(child)))]
    return []


def _score(name: str, path: Path, jobs: int, test: str = "clock") -> float:
    command = ["score", test, str(path), "--jobs", str(jobs), "--out", f"{path}.csv"]
    started, peaks = time.perf_counter(), [0.0]
    with subprocess.Popen([sys.executable, "-m", "cogdraw", *command], stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peaks = max(peaks, _peaks_mb(process.pid), key=sum)
            time.sleep(0.05)
    elapsed = time.perf_counter() - started
    assert process.returncode == 0
    print(
        f"{name:<18}{jobs} core(s){elapsed:8.1f} s  main {peaks[0]:4.0f} MB, a worker {max(peaks[1:]):4.0f} MB",
        flush=True,
    )
    return elapsed


def _growing(test: str, files: Sequence[Path], sizes: Sequence[int], scratch: Path) -> None:
    """The middle size runs on one core as well as on two."""
    for count, cores in zip(sizes, ([2], [1, 2], [2]), strict=True):
        folder = Path(tempfile.mkdtemp(dir=scratch))
        for number, file in zip(range(count), cycle(files)):
            (folder / f"{number}{file.suffix}").symlink_to(file)
        times = [_score(f"{count:,} files", folder, jobs, test) for jobs in cores]
        if len(times) == 2:
            print(f"Two cores give {times[0] / times[1]:.2f} times one  target 1.8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--files", type=int, default=100_000, help="in the largest batch")
    parser.add_argument("--packets", type=int, help="instead, score up to this many whole packets")
    arguments = parser.parse_args()
    data = arguments.data.resolve()
    clocks = pictures_in(data / "clocks")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.packets:
            packets = sorted((data / "packets").glob("*.pdf"))
            _growing("packet", packets, (100, 1000, arguments.packets), Path(scratch))
            return
        _growing("clock", clocks, (1000, 4000, arguments.files), Path(scratch))
        pages = [Image.open(clock).convert("L").resize((1000, 1000)) for clock in clocks]
        for suffix, options in (("pdf", {"resolution": 200}), ("tiff", {"compression": "tiff_lzw"})):
            for count in (50, 500):
                path = Path(scratch, f"{count}.{suffix}")
                first, *rest = (page.copy() for page in (pages * 10)[:count])
                first.save(path, save_all=True, append_images=rest, **options)
                for jobs in (1, 2) if count == 500 else (2,):
                    _score(f"{count}-page {suffix.upper()}", path, jobs)


if __name__ == "__main__":
    main()
