"""All that a tablet can do: learn its tasks and hand in their drawings. It is told no score and no name."""

import hashlib
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel

from cogdraw.clock.time import Time
from cogdraw.core.errors import InputError
from cogdraw.core.geometry import xy
from cogdraw.pen.formats import load as pen
from cogdraw.pentagons.simulation.shapes import model
from cogdraw.study import invitations
from cogdraw.study.database import Study, open_study
from cogdraw.web.api import Readers, Upload
from cogdraw.web.guard import bearer
from cogdraw.web.intake import take_in

STATIC = Path(__file__).with_name("static")
_INSTRUCTIONS = {
    "clock": "Please draw a clock face with all its numbers. Then draw the hands so that it shows {time}.",
    "pentagons": "Please copy this figure in the space below it.",
    "handwriting": "On each of the four lines, please write four joined loops like the example, without lifting the pen.",
}


class Task(BaseModel):
    test: str
    instruction: str
    #: Outlines to show on the sheet, which is 1000 units square.
    printed: list[list[tuple[float, float]]]
    done: bool


def _printed(test: str) -> list[list[tuple[float, float]]]:
    shapes = model() if test == "pentagons" else []
    return [
        xy(shape.moved(500 + 190j, 150).vertices[[0, 1, 2, 3, 4, 0]]).round(2).tolist() for shape in shapes
    ]


def _invited(study: Study, request: Request) -> invitations.Invitation:
    invited = invitations.invitation(study, bearer(request) or "")
    if invited is None:
        raise HTTPException(401, "this link is not valid, or has expired")
    return invited


def tablet_routes(path: Path, readers: Readers) -> APIRouter:
    router = APIRouter(prefix="/draw", tags=["tablet"])

    @router.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "draw.html")

    @router.get("/tasks")
    def tasks(request: Request) -> list[Task]:
        """The visit's token goes in the Authorization header."""
        with open_study(path) as study:
            invited = _invited(study, request)
            return [
                Task(
                    test=test,
                    instruction=_INSTRUCTIONS[test].format(time=Time.parse(invited.time).spoken),
                    printed=_printed(test),
                    done=invitations.handed_in(study, invited, test) is not None,
                )
                for test in invited.tests
            ]

    @router.put("/tasks/{test}", status_code=204)
    def hand_in(request: Request, test: str, content: Upload) -> None:
        """Pointer events as JSON, once for each task. The same ones may be sent again after a dropped connection."""
        with open_study(path) as study:
            invited = _invited(study, request)
            if test not in invited.tests:
                raise HTTPException(403, "that is not one of this visit's tasks")
            earlier = invitations.handed_in(study, invited, test)
            if earlier not in (None, hashlib.sha256(content).hexdigest()):
                raise HTTPException(409, "this task has already been handed in")
            if pen.kind_of(content[:4096]) != "pointer JSON":
                raise InputError("a tablet hands in pointer events as JSON")
            if earlier is None:
                reader = readers(test, invited.time)
                take_in(
                    study,
                    reader,
                    content,
                    invited.key,
                    f"{invited.key}-{test}.json",
                    invited.participant,
                    invited.visit,
                )

    return router
