"""All that a tablet can do: learn its tasks and hand in their drawings. It is told no score and no name."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel

from cogdraw.core.errors import InputError
from cogdraw.core.geometry import Points, xy
from cogdraw.pen.formats import load as pen
from cogdraw.study import invitations
from cogdraw.study.database import Study, open_study
from cogdraw.web.api import Scorers, Upload
from cogdraw.web.guard import bearer
from cogdraw.web.intake import take_in

STATIC = Path(__file__).with_name("static")


class Task(BaseModel):
    test: str
    instruction: str
    #: Outlines to show on the sheet, which is 1000 units square.
    printed: list[list[tuple[float, float]]]
    #: Lines that only guide the hand, and are not handed in.
    guides: list[list[tuple[float, float]]]
    done: bool


def _lines(lines: Sequence[Points]) -> list[list[tuple[float, float]]]:
    return [xy(line).round(2).tolist() for line in lines]


def _invited(study: Study, request: Request) -> invitations.Invitation:
    invited = invitations.invitation(study, bearer(request) or "")
    if invited is None:
        raise HTTPException(401, "this link is not valid, or has expired")
    return invited


def tablet_routes(path: Path, scorers: Scorers) -> APIRouter:
    router = APIRouter(prefix="/draw", tags=["tablet"])

    @router.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "draw.html")

    @router.get("/tasks")
    def tasks(request: Request) -> list[Task]:
        """The visit's token goes in the Authorization header."""
        with open_study(path) as study:
            invited = _invited(study, request)
            asked = [scorers(test, invited.time or None) for test in invited.tests]
            return [
                Task(
                    test=scorer.test.name,
                    instruction=task.instruction(scorer.layout.settings),
                    printed=_lines(task.printed()),
                    guides=_lines(task.guides()),
                    done=invitations.handed_in(study, invited, scorer.test.name) is not None,
                )
                for scorer in asked
                if (task := scorer.test.task) is not None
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
                scorer = scorers(test, invited.time or None)
                take_in(
                    study,
                    scorer,
                    content,
                    invited.key,
                    f"{invited.key}-{test}.json",
                    invited.participant,
                    invited.visit,
                )

    return router
