"""All that a tablet can do: learn its tasks and hand in their drawings. It is told no score and no name."""

import json
from collections.abc import Sequence
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Points, xy
from cogdraw.pen.formats import load as pen
from cogdraw.registry import tablet_tasks
from cogdraw.study import invitations, uploads, wordings
from cogdraw.study.database import open_study
from cogdraw.study.invitations import Sitting
from cogdraw.study.sql import Study, changing
from cogdraw.web.guard import bearer
from cogdraw.web.scorers import scorer_of
from cogdraw.web.shapes import Content

STATIC = Path(__file__).with_name("static")
#: For one task, from all the devices that opened its link.
_MOST_DRAWINGS = 5


class Exemplar(BaseModel):
    lines: list[list[tuple[float, float]]]
    #: Each with the x and y of its middle.
    texts: list[tuple[float, float, str]]


class Task(BaseModel):
    #: Under which its drawing is handed in.
    key: str
    #: Names its draft on a device, whichever of the visit's links was opened.
    draft: str
    test: str
    condition: str | None
    #: Empty if the examiner says it.
    instruction: str
    #: The words of the buttons and the messages.
    phrases: dict[str, str]
    #: A picture to copy, which is shown beside the sheet.
    exemplar: Exemplar | None
    #: Outlines to show on the sheet, which is 1000 units square.
    printed: list[list[tuple[float, float]]]
    #: Lines that only guide the hand, and are not handed in.
    guides: list[list[tuple[float, float]]]
    done: bool


def _lines(lines: Sequence[Points]) -> list[list[tuple[float, float]]]:
    return [xy(line).round(2).tolist() for line in lines]


def _sitting(study: Study, request: Request) -> Sitting:
    sitting = invitations.sitting_of(study, bearer(request) or "")
    if sitting is None:
        raise HTTPException(401, "this link is not valid")
    return sitting


def _task(study: Study, sitting: Sitting, key: str) -> Task:
    test, task = tablet_tasks()[key]
    stated = scorer_of(study, test.name, sitting.asked).settings
    texts = json.loads(sitting.asked.get("texts", "{}"))
    exemplar = None
    if task.exemplar is not None:
        shown = task.exemplar(stated)
        exemplar = Exemplar(
            lines=_lines(shown.lines), texts=[(at.real, at.imag, text) for at, text in shown.texts]
        )
    return Task(
        key=key,
        draft=f"{sitting.key}:{key}",
        test=test.name,
        condition=task.condition,
        instruction=texts.get(key, task.instruction(stated)),
        phrases={name: texts.get(name, own) for name, own in wordings.PHRASES.items()},
        exemplar=exemplar,
        printed=_lines(task.printed()),
        guides=_lines(task.guides()),
        done=key in invitations.handed_in(study, sitting),
    )


def _take(study: Study, sitting: Sitting, key: str, content: bytes) -> None:
    test, task = tablet_tasks()[key]
    scorer = scorer_of(study, test.name, sitting.asked)
    name = f"{sitting.key}-{key}.json"
    upload = uploads.Upload(content, name, sitting.owner, True, task.condition or "", sitting.key, key)
    if invitations.has(study, upload.arrival.path):
        return
    results = uploads.scored(scorer, upload)
    # Asked again within the change, since another device may be handing in at this very moment.
    with changing(study):
        if invitations.has(study, upload.arrival.path):
            return
        if invitations.handed_in(study, sitting).count(key) >= _MOST_DRAWINGS:
            raise HTTPException(409, f"this task has already been handed in {_MOST_DRAWINGS} times")
        uploads.take_in(study, [scorer.layout], upload, results)
        invitations.note_finished(study, sitting)


def tablet_routes(path: Path) -> APIRouter:
    router = APIRouter(prefix="/draw", tags=["tablet"])

    @router.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "draw.html")

    @router.get("/check", include_in_schema=False)
    def check() -> FileResponse:
        return FileResponse(STATIC / "check.html")

    @router.get("/tasks")
    def tasks(request: Request) -> list[Task]:
        """The visit's token goes in the Authorization header."""
        with open_study(path) as study:
            sitting = _sitting(study, request)
            if sitting.expired:
                raise HTTPException(401, "this link has expired")
            return [_task(study, sitting, key) for key in sitting.tasks]

    @router.put("/tasks/{key}", status_code=204)
    def hand_in(request: Request, key: str, content: Content) -> None:
        """Pointer events as JSON. The same ones may be sent again, and are stored once.

        A drawing from a second device is kept too, and staff choose between the two.
        """
        with open_study(path) as study:
            sitting = _sitting(study, request)
            if key not in sitting.tasks:
                raise HTTPException(403, "that is not one of this visit's tasks")
            if pen.kind_of(content[:4096]) != "pointer JSON":
                raise InputError("a tablet hands in pointer events as JSON")
            _take(study, sitting, key, content)

    return router
