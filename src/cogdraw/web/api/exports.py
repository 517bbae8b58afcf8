"""Downloads: the tables, and the pictures and recordings."""

import json
import zipfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from cogdraw.core.errors import UsageError
from cogdraw.output.scratch import scratch_folder
from cogdraw.study.database import open_study
from cogdraw.study.exports import originals
from cogdraw.study.exports.export import Shape, export
from cogdraw.study.exports.redcap import Project, event_names
from cogdraw.web.shapes import Content, Number

Suffix = Literal["csv", "xlsx", "jsonl", "sav", "dta"]


def _download(file: Path, scratch: ExitStack, left_out: Iterable[str] = ()) -> Response:
    """It takes the scratch folder over, and clears it once the file has been sent."""
    return FileResponse(
        file,
        headers={"Cogdraw-Left-Out": json.dumps(list(left_out))},
        media_type="application/octet-stream",
        background=BackgroundTask(scratch.pop_all().close),
        filename=file.name,
    )


def _zipped(file: Path, contents: Iterable[tuple[str, bytes]]) -> Path:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents:
            archive.writestr(name, content)
    return file


def export_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["exports"])

    @router.get("/export.{suffix}", response_class=Response)
    def table(
        suffix: Suffix,
        test: str | None = None,
        by_visit: bool = False,
        measures: bool = False,
        codebook: Annotated[bool, Query(description="The table's codebook, in place of the table.")] = False,
    ) -> Response:
        """The header `Cogdraw-Left-Out` has a JSON list of sentences about what is not in it."""
        with open_study(path) as study, ExitStack() as scratch:
            name = "codebook" if codebook else "visits" if by_visit else "scores"
            file = scratch.enter_context(scratch_folder()) / f"{name}.{suffix}"
            outs = (None, file) if codebook else (file, None)
            return _download(
                file, scratch, export(study, path, Shape(test, by_visit, measures), *outs).left_out
            )

    @router.post("/redcap.zip", response_class=Response)
    def redcap(
        fields: Content = b"",
        by_visit: bool = False,
        measures: bool = False,
        record_field: str = "record_id",
        events: bool = False,
        event: Annotated[list[str], Query(description="Each as VISIT=EVENT.")] = [],  # noqa: B006
    ) -> Response:
        """The import file and its instruments. The body may be a table of the site's own field names."""
        with open_study(path) as study, ExitStack() as scratch:
            folder = scratch.enter_context(scratch_folder())
            names, out = folder / "the table of fields", folder / "import.csv"
            names.write_bytes(fields)
            project = Project(record_field, events, event_names(event))
            try:
                done = export(
                    study, path, Shape(None, by_visit, measures, names if fields else None, project), out
                )
            except UsageError as error:
                raise UsageError(str(error).replace(str(names), names.name)) from None
            written = ((file.name, file.read_bytes()) for file in (out, *done.instruments))
            return _download(_zipped(folder / "redcap.zip", written), scratch, done.left_out)

    @router.get("/originals.zip", response_class=Response)
    def every_original(participant: str | None = None) -> Response:
        with open_study(path) as study, ExitStack() as scratch:
            file = scratch.enter_context(scratch_folder()) / "originals.zip"
            return _download(_zipped(file, originals.originals(study, participant)), scratch)

    @router.get("/pages/{number}/original", response_class=Response)
    def original(number: Number) -> Response:
        with open_study(path) as study, ExitStack() as scratch:
            name, content, _ = originals.original(study, number)
            (file := scratch.enter_context(scratch_folder()) / name).write_bytes(originals.bytes_of(content))
            return _download(file, scratch)

    return router
