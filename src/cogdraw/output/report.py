"""A self-contained HTML report: each drawing with its evidence and reasons, doubtful ones first."""

import base64
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from markupsafe import Markup

from cogdraw.core.picture import COLOURS
from cogdraw.core.result import Result
from cogdraw.core.scorer import Layout
from cogdraw.output.atomic import replace_together, writing_to
from cogdraw.output.earlier import (
    TableKind,
    check_table,
    nothing_to_replace_it,
    refuse_to_destroy,
    would_be_lost,
)
from cogdraw.output.tables import encodable

#: About 10 MB of pictures, which a browser opens at once.
CARDS_PER_PAGE = 250
_OURS = b'<meta name="generator" content="cogdraw'
_PAGE_NAME = re.compile(r"index\.html|page-\d+\.html")
_TITLE = re.compile(rb"<title>cogdraw: ([^<]*)</title>")
_SOME_RESULTS = re.compile(rb'class="badge (ok|review)">[1-9]')
_STATUS_ORDER = {"review": 0, "error": 1, "ok": 2, "absent": 3}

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


def _earlier_pages(folder: Path, title: str, overwrite: bool) -> set[Path]:
    """The pages of the report that this one replaces. Another kind of report, or anyone else's page, stops the run."""
    pages = set()
    for path in sorted(path for path in folder.iterdir() if _PAGE_NAME.fullmatch(path.name)):
        refuse_to_destroy(path, ())
        with path.open("rb") as file:
            head = file.read(1024)
        found = _TITLE.search(head) if _OURS in head else None
        if found is not None:
            pages.add(path)
        if overwrite:
            continue
        if found is None:
            raise would_be_lost(path, "is not a cogdraw report")
        if (theirs := found[1].decode(errors="replace")) != title:
            raise would_be_lost(path, f"is another kind of report ({theirs})")
    return pages


def check_replaceable(
    folder: Path,
    title: str,
    files: Mapping[str, TableKind | None],
    inputs: Sequence[str | Path],
    overwrite: bool,
) -> None:
    """A report's page and its other `files` may replace those of an earlier report with this title, and nothing else."""
    with writing_to(folder):
        if not folder.exists():
            return
        pages = _earlier_pages(folder, title, overwrite)
        for name, kind in files.items():
            refuse_to_destroy(folder / name, inputs)
            if overwrite:
                continue
            if kind is not None:
                check_table(folder / name, kind)
            elif (folder / name).exists() and not pages:
                raise would_be_lost(folder / name, "is not cogdraw's")


def render(template: str, layout: Layout, **values: object) -> bytes:
    made = datetime.now().astimezone()
    return encodable(
        _templates.get_template(template).render(layout=layout, made=made, colours=COLOURS, **values)
    ).encode()


def card(result: Result, verdict: str = "") -> str:
    """One drawing's part of a page, or those of one visit side by side."""
    if result.drawings:
        # The total that spans the drawings, if they are all there.
        main = result.scales[0].column
        totals = [result.score(main)] if getattr(result, main) is not None else []
        template = _templates.get_template("packet.html")
        return encodable(template.render(result=result, totals=totals, verdict=verdict, colours=COLOURS))
    scored = {*Result.columns(), *(score.scale.column for score in result.scores)}
    measures = {k: v for k, v in result.row().items() if v is not None and k not in scored}
    values = {
        "result": result,
        "measures": measures,
        "verdict": verdict,
        "colours": COLOURS,
    }
    return encodable(_templates.get_template("card.html").render(values))


@contextmanager
def open_report(
    folder: Path, layout: Layout, overwrite: bool = False
) -> Iterator[Callable[[Result], object]]:
    with writing_to(folder), ExitStack() as stack:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        stale = _earlier_pages(folder, f"{layout.test} scores", overwrite)
        index, first_error = folder / "index.html", ""
        had_results = index in stale and _SOME_RESULTS.search(index.read_bytes()) is not None
        # Cards wait on disk until their order is known, so memory does not grow with the pictures.
        spool = stack.enter_context(tempfile.TemporaryFile(dir=folder))
        places: list[tuple[int, float, int, int]] = []
        statuses: Counter[str] = Counter()

        def add(result: Result) -> None:
            nonlocal first_error
            statuses[result.status] += 1
            first_error = first_error or f"{result.file}: {result.message}"
            with writing_to(folder):
                start = spool.tell()
                places.append(
                    (
                        _STATUS_ORDER[result.status],
                        result.confidence or 0,
                        start,
                        spool.write(card(result).encode()),
                    )
                )

        def cards(first: int) -> Iterator[Markup]:
            for *_, start, length in places[first : first + CARDS_PER_PAGE]:
                spool.seek(start)
                yield Markup(spool.read(length).decode())

        yield add
        if had_results and not overwrite and statuses["error"] == statuses.total():
            raise nothing_to_replace_it(index, first_error)
        places.sort()
        starts = range(0, max(len(places), 1), CARDS_PER_PAGE)
        names = ["index.html", *(f"page-{number}.html" for number in range(2, len(starts) + 1))]
        pages = (
            render("report.html", layout, statuses=statuses, names=names, name=name, cards=cards(first))
            for name, first in zip(names, starts, strict=True)
        )
        replace_together(folder, zip(names, pages, strict=True))
        for path in stale - {folder / name for name in names}:
            path.unlink()
