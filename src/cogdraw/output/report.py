"""A self-contained HTML report: each drawing with its evidence and reasons, doubtful ones first."""

import base64
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from cogdraw.core.errors import UsageError
from cogdraw.core.picture import COLOURS
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout
from cogdraw.output.atomic import replacing, writing_to
from cogdraw.output.tables import encodable

#: About 10 MB of pictures, which a browser opens at once.
CARDS_PER_PAGE = 250
_OURS = b'<meta name="generator" content="cogdraw'
_PAGE_NAME = re.compile(r"index\.html|page-\d+\.html")
_STATUS_ORDER = {"review": 0, "error": 1, "ok": 2}

_templates = Environment(
    loader=PackageLoader("cogdraw.output"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
)


def significant(value: float, digits: int = 4) -> str:
    return np.format_float_positional(value, digits, fractional=False, trim="-")


_templates.filters["significant"] = significant
_templates.filters["base64"] = lambda content: base64.b64encode(content).decode()


def earlier_pages(folder: Path) -> set[Path]:
    """The pages of the report that this one replaces. Anyone else's file of such a name stops the run."""
    pages = {path for path in folder.iterdir() if _PAGE_NAME.fullmatch(path.name)}
    for path in pages:
        with path.open("rb") as file:
            if _OURS not in file.read(1024):
                raise UsageError(f"{path} is not a cogdraw report, and would be lost. Name another folder")
    return pages


def check_replaceable(folder: Path, names: Sequence[str]) -> None:
    """A report's page and its other files may replace an earlier report's, and nothing else."""
    with writing_to(folder):
        if folder.exists() and not earlier_pages(folder):
            for path in (folder / name for name in names if (folder / name).exists()):
                raise UsageError(f"{path} is not cogdraw's, and would be lost. Give --out another folder")


def render(template: str, layout: Layout, **values: object) -> bytes:
    made = datetime.now().astimezone()
    return encodable(
        _templates.get_template(template).render(layout=layout, made=made, colours=COLOURS, **values)
    ).encode()


def card(result: Result, verdict: str = "") -> str:
    """One drawing's part of a page."""
    measures = {k: v for k, v in result.row().items() if v is not None and k not in Result.columns()}
    values = {
        "result": result,
        "measures": measures,
        "verdict": verdict,
        "colours": COLOURS,
    }
    return encodable(_templates.get_template("card.html").render(values))


@contextmanager
def open_report(folder: Path, layout: Layout) -> Iterator[Callable[[Result], object]]:
    with writing_to(folder), ExitStack() as stack:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stale = earlier_pages(folder)
        # Cards wait on disk until their order is known, so memory does not grow with the pictures.
        spool = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        places: list[tuple[int, int, int, int]] = []
        statuses: Counter[str] = Counter()

        def add(result: Result) -> None:
            statuses[result.status] += 1
            with writing_to(folder):
                start = spool.tell()
                places.append(
                    (
                        _STATUS_ORDER[result.status],
                        -len(result.doubts),
                        start,
                        spool.write(card(result).encode()),
                    )
                )

        def cards(first: int) -> Iterator[Markup]:
            for *_, start, length in places[first : first + CARDS_PER_PAGE]:
                spool.seek(start)
                yield Markup(spool.read(length).decode())

        yield add
        places.sort()
        starts = range(0, max(len(places), 1), CARDS_PER_PAGE)
        names = ["index.html", *(f"page-{number}.html" for number in range(2, len(starts) + 1))]
        # No page replaces an old one until all are written.
        with ExitStack() as pages:
            for name, first in zip(names, starts, strict=True):
                page = render(
                    "report.html", layout, statuses=statuses, names=names, name=name, cards=cards(first)
                )
                pages.enter_context(replacing(folder / name)).write(page)
        for path in stale - {folder / name for name in names}:
            path.unlink()
