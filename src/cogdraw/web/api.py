"""The JSON API behind the page."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

import segno
from fastapi import APIRouter, Body, HTTPException, Query, Response
from fastapi import Path as InPath

from cogdraw.core.errors import UsageError
from cogdraw.core.scorer import Scoring
from cogdraw.output.scratch import scratch_folder
from cogdraw.registry import TESTS, declared
from cogdraw.study import changes, drawings, invitations, owners, removal
from cogdraw.study.database import Study, changing, open_study
from cogdraw.study.export import export_table
from cogdraw.version import __version__
from cogdraw.web import shapes
from cogdraw.web.intake import take_in

#: Gives a test's scorer, for the time asked if the test takes one.
Scorers = Callable[[str, str | None], Scoring]
Number = Annotated[int, InPath(ge=1, lt=2**63)]
Upload = Annotated[bytes, Body(media_type="application/octet-stream")]


def _shown(study: Study, number: int, blind: bool = False) -> shapes.Drawing:
    found = drawings.drawing(study, number)
    if found is None:
        raise HTTPException(404, f"the study has no drawing {number}")
    return shapes.Drawing.of(study, found, blind)


def drawing_routes(path: Path, scorers: Scorers) -> APIRouter:
    router = APIRouter(tags=["drawings"])

    @router.post("/drawings", status_code=201)
    def upload(
        content: Upload,
        test: str,
        name: Annotated[str, Query(max_length=255)] = "upload",
        participant: str | None = None,
        visit: str | None = None,
        time: str | None = None,
    ) -> list[shapes.Drawing]:
        """Score a picture, a PDF or a recording, sent as the body. Sending it again adds nothing."""
        with open_study(path) as study:
            numbers = take_in(study, scorers(test, time), content, f"upload:{name}", name, participant, visit)
            return [_shown(study, number) for number in numbers]

    @router.get("/drawings/{number}")
    def drawing(number: Number, blind: bool = False) -> shapes.Drawing:
        with open_study(path) as study:
            return _shown(study, number, blind)

    @router.patch("/drawings/{number}")
    def assign(number: Number, to: shapes.Assignment) -> shapes.Drawing:
        """Say whose drawing it is, and from which visit. The same page in other tests goes with it."""
        with open_study(path) as study:
            with changing(study):
                known = _shown(study, number).model_copy(update=to.model_dump(exclude_unset=True))
                owners.assign(study, number, (known.participant, known.visit), by_hand=True)
            return _shown(study, number)

    @router.delete("/drawings/{number}", status_code=204)
    def remove_drawing(number: Number) -> None:
        """Remove a drawing with its scores and ratings. This cannot be undone."""
        with open_study(path) as study:
            removal.remove_drawing(study, number)

    @router.get("/drawings/{number}/pictures/{kind}", response_class=Response)
    def picture(number: Number, kind: Literal["plain", "evidence", "page"]) -> Response:
        with open_study(path) as study:
            found = drawings.picture(study, number, kind)
        if found is None:
            raise HTTPException(404, f"drawing {number} has no such picture")
        return Response(found[0], media_type=found[1])

    return router


def review_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["review"])

    @router.get("/queue")
    def next_to_rate(
        scope: drawings.Scope = "review",
        rater: str = "",
        blind: bool = False,
        skip: Annotated[list[int], Query()] = [],  # noqa: B006
    ) -> shapes.Drawing | None:
        """The most doubtful drawing that waits: for review, for a settlement, or (`all`) for this rater."""
        with open_study(path) as study:
            found = drawings.next_to_rate(study, scope, rater.strip(), skip)
            return None if found is None else shapes.Drawing.of(study, found, blind)

    @router.post("/drawings/{number}/ratings", status_code=201)
    def rate(number: Number, rating: shapes.NewRating) -> shapes.Created:
        with open_study(path) as study:
            return shapes.Created(id=changes.rate(study, number, **rating.model_dump()))

    @router.delete("/ratings/{number}")
    def withdraw(number: Number, rater: str, blind: bool = False) -> shapes.Drawing:
        """Undo one's own rating. It stays on record, marked as withdrawn."""
        with open_study(path) as study:
            return _shown(study, changes.withdraw(study, number, rater), blind)

    return router


def study_routes(path: Path, scorers: Scorers, tablet_origin: str | None) -> APIRouter:
    router = APIRouter(tags=["study"])
    tests = {test: shapes.Test.of(declared(test)) for test in TESTS}

    @router.get("/study")
    def overview() -> shapes.Overview:
        with open_study(path) as study:
            return shapes.Overview(
                name=path.name, version=__version__, counts=drawings.counts(study), tests=tests
            )

    @router.get("/participants")
    def participants(
        containing: str = "", limit: Annotated[int, Query(ge=1, le=1000)] = 60
    ) -> list[shapes.Participant]:
        with open_study(path) as study:
            found = drawings.participants(study, containing, limit)
        return [
            shapes.Participant(participant=name, drawings=count, waiting=waiting)
            for name, count, waiting in found
        ]

    @router.get("/participant")
    def participant(name: str) -> list[shapes.Drawing]:
        """A participant's latest 200 drawings."""
        with open_study(path) as study:
            found = drawings.drawings_where(study, "participant = ? ORDER BY d.id DESC LIMIT 200", [name])
            return [shapes.Drawing.of(study, one) for one in reversed(found)]

    @router.delete("/participant", status_code=204)
    def remove(name: str) -> None:
        """Remove a participant with all their drawings, scores and ratings. This cannot be undone."""
        with open_study(path) as study:
            removal.remove_participant(study, name)

    @router.post("/visits", status_code=201)
    def invite(visit: shapes.NewVisit) -> shapes.VisitLinks:
        """Make a link that can hand in this visit's drawings for 12 hours, and do nothing else."""
        for test in visit.tests:
            if scorers(test, visit.time).test.task is None:
                raise UsageError(f"the {test} test is not offered on the tablet")
        with open_study(path) as study:
            token = invitations.invite(study, visit.participant, visit.visit, visit.tests, visit.time or "")
        # After the #, a token is never sent in a request line or kept in a log.
        tablet = tablet_origin and f"{tablet_origin}/draw/#{token}"
        qr_code = tablet and segno.make(tablet, micro=False).svg_data_uri(scale=6, light="white")
        return shapes.VisitLinks(here=f"/draw/#{token}", tablet=tablet, qr_code=qr_code)

    @router.get("/export.{suffix}", response_class=Response)
    def export(suffix: Literal["csv", "xlsx", "jsonl"], test: str | None = None) -> Response:
        with open_study(path) as study, scratch_folder() as folder:
            out = Path(folder, f"scores.{suffix}")
            export_table(study, path, out, test)
            disposition = {"Content-Disposition": f'attachment; filename="{out.name}"'}
            return Response(out.read_bytes(), headers=disposition, media_type="application/octet-stream")

    return router
