"""`python -m benchmarks.study DATA` times the page's requests with 50,000 drawings in the study."""

import argparse
import itertools
import tempfile
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
from cogdraw.study.identity import Identity
from PIL import Image

from benchmarks.timing import pictures_in, seconds
from cogdraw import batch
from cogdraw.registry import scorer_for
from cogdraw.study import changes, owners
from cogdraw.study.database import changing, open_study
from cogdraw.study.sheets import Encoding
from cogdraw.web.server import serve
from validation.conditions import photographed

_DRAWINGS = 50_000


def _fill(path: Path, clocks: list[Path]) -> None:
    """The same clocks over and over, five to a participant. One rater has rated the most doubtful half."""
    scorer = scorer_for("clock")
    layout, results = scorer.layout, list(batch.run(Encoding(scorer), map(str, clocks), batch.Cores(1), True))
    with open_study(path, create=True) as study, changing(study):
        for count, result in zip(range(_DRAWINGS), itertools.cycle(results)):
            identity = Identity("clock", str(count), 1, str(count))
            number = changes.add_score(study, identity, replace(result, file=f"{count}.png"), layout)
            owners.assign(study, number, (f"{count // 5:05}", str(count % 5)))
        study.execute(
            "INSERT INTO rating (drawing, rater, rated_at, scores, note, blind, settles) "
            """SELECT id, 'Ann', '', '{"shulman": 5}', '', 0, 0 FROM drawing ORDER BY doubts DESC, id LIMIT ?""",
            [_DRAWINGS // 2],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    clocks, names = pictures_in(data / "clocks"), itertools.count()
    with tempfile.TemporaryDirectory() as folder:
        study, photo = Path(folder, "study.cogdraw"), Path(folder, "photo.jpg")
        _fill(study, clocks)
        others = [Image.open(path).convert("L") for path in pictures_in(data / "other-drawings")]
        photographed(Image.open(clocks[0]).convert("L"), photo, np.random.default_rng(0), others)
        with serve(study) as running:
            headers = {"Authorization": f"Bearer {running.token}"}
            client = httpx.Client(
                base_url=f"{running.origin}/api", headers=headers, trust_env=False, timeout=600
            )

            def timed(
                name: str, target: str, method: str, path: str, repeats: int = 9, **request: object
            ) -> None:
                def send() -> None:
                    client.request(method, path.format(next(names)), **request).raise_for_status()

                print(f"{name:<46}{1000 * seconds(send, repeats):8.1f} ms  {target}")

            views = {
                "Overview": "/study",
                "Next drawing to review": "/queue",
                "Next that this rater has not rated": "/queue?scope=all&rater=Ann&blind=true",
                "Its picture": "/drawings/25000/pictures/evidence",
                "Participants": "/participants",
                "Search for a participant": "/participants?containing=09999",
                "A participant's visits": "/participant?name=05000",
            }
            for name, path in views.items():
                timed(name, "target 100", "GET", path)
            timed(
                "Save a rating",
                "target 100",
                "POST",
                "/drawings/7/ratings",
                json={"rater": "Bo", "scores": {"shulman": 4}},
            )
            for name, file in (("Upload a scan", clocks[0]), ("Upload a 12-megapixel photo", photo)):
                upload = {
                    "content": file.read_bytes(),
                    "headers": {"Content-Type": "application/octet-stream"},
                }
                timed(name, "target 200", "POST", "/drawings?test=clock&participant=1&name={}", **upload)
            timed("Export it all as CSV", "", "GET", "/export.csv", repeats=1)
        print(f"The study takes {study.stat().st_size / _DRAWINGS / 1000:.0f} kB a drawing")


if __name__ == "__main__":
    main()
