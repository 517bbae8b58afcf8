"""Start a visit on a tablet, and see to those that are still open."""

from pathlib import Path

import segno
from fastapi import APIRouter
from pydantic import BaseModel, Field

from cogdraw.core.errors import UsageError
from cogdraw.registry import tablet_tasks
from cogdraw.study import invitations, settings
from cogdraw.study.database import open_study
from cogdraw.study.names import clean_owner
from cogdraw.study.sql import Study
from cogdraw.web.scorers import scorer_of
from cogdraw.web.shapes import Name


class NewVisit(BaseModel):
    participant: Name
    visit: Name | None = None
    tests: list[str] = Field(description="the keys of its tasks. A test's name is that of its usual task")
    time: str | None = None


class VisitLinks(BaseModel):
    key: str
    here: str = Field(description="for a touch screen on this computer")
    tablet: str | None = Field(description="null unless the server was started with --tablet")
    qr_code: str | None = Field(description="the tablet's link, as a data URI")


class OpenVisit(BaseModel):
    key: str
    participant: str | None
    visit: str | None
    started_at: str
    expired: bool
    tasks: dict[str, bool] = Field(description="by key, whether its drawing has come in")


def _asked(study: Study, visit: NewVisit) -> dict[str, str]:
    """It is fixed now, so that a change of settings cannot come between the instruction and the score."""
    offered, asked, items = tablet_tasks(), {}, set()
    for key in dict.fromkeys(visit.tests):
        if key not in offered:
            raise UsageError(f"{key} is not offered on the tablet. Choose from: {', '.join(offered)}")
        test, task = offered[key]
        if (test.name, task.condition) in items:
            raise UsageError(
                f"{task.title} takes the place of another task that was chosen. Choose one of them"
            )
        items.add((test.name, task.condition))
        stated = scorer_of(study, test.name, {"time": visit.time}).settings
        asked |= {name: str(stated[name]) for name in settings.asked_names(test.name)}
    return asked


def sitting_routes(path: Path, tablet_origin: str | None) -> APIRouter:
    router = APIRouter(prefix="/visits", tags=["visits"])

    def links(study: Study, key: str) -> VisitLinks:
        # After the #, a token is never sent in a request line or kept in a log.
        here = f"/draw/#{invitations.new_link(study, key)}"
        tablet = tablet_origin and tablet_origin + here
        qr_code = tablet and segno.make(tablet, micro=False).svg_data_uri(scale=6, light="white")
        return VisitLinks(key=key, here=here, tablet=tablet, qr_code=qr_code)

    @router.post("", status_code=201)
    def invite(visit: NewVisit) -> VisitLinks:
        """Make a link that offers this visit's tasks for 12 hours, and can do nothing but hand them in."""
        with open_study(path) as study:
            owner = clean_owner(visit.participant, visit.visit)
            return links(study, invitations.invite(study, owner, visit.tests, _asked(study, visit)))

    @router.get("")
    def open_visits() -> list[OpenVisit]:
        """Those that still lack a drawing."""
        with open_study(path) as study:
            return [
                OpenVisit(
                    key=one.key,
                    participant=one.owner.participant,
                    visit=one.owner.visit,
                    started_at=one.started_at,
                    expired=one.expired,
                    tasks={task: task in invitations.handed_in(study, one) for task in one.tasks},
                )
                for one in invitations.open_sittings(study)
            ]

    @router.post("/{key}/links", status_code=201)
    def link_again(key: str) -> VisitLinks:
        """With it, a device goes on from the draft that it holds."""
        with open_study(path) as study:
            return links(study, key)

    @router.delete("/{key}", status_code=204)
    def close(key: str) -> None:
        """Its other tasks will not be done. A finished drawing that a device still holds is taken all the same."""
        with open_study(path) as study:
            invitations.close(study, key)

    return router
