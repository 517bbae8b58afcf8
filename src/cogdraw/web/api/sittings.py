"""Start a visit on a tablet, and see to those that are still open."""

import json
from pathlib import Path

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cogdraw.core.errors import UsageError
from cogdraw.registry import tablet_tasks
from cogdraw.study import invitations, settings, wordings
from cogdraw.study.database import open_study
from cogdraw.study.names import clean_owner
from cogdraw.study.sql import Study
from cogdraw.web.api.instructions import Links, links_to
from cogdraw.web.scorers import scorer_of
from cogdraw.web.shapes import Name


class NewVisit(BaseModel):
    participant: Name
    visit: Name | None = None
    tests: list[str] = Field(description="the keys of its tasks. A test's name is that of its usual task")
    time: str | None = None
    wording: str | None = Field(
        None, description="its name, or empty for cogdraw's own. Null is the study's usual one"
    )
    hide_instructions: bool | None = None


class VisitLinks(Links):
    key: str
    participant: str | None
    visit: str | None


class OpenVisit(BaseModel):
    key: str
    participant: str | None
    visit: str | None
    started_at: str
    expired: bool
    tasks: dict[str, bool] = Field(description="by key, whether its drawing has come in")


def _asked(study: Study, visit: NewVisit) -> dict[str, str]:
    """It is fixed now, so that a change of settings cannot come between the instruction and the score."""
    offered, items = tablet_tasks(), set()
    for key in dict.fromkeys(visit.tests):
        if key not in offered:
            raise UsageError(f"{key} is not offered on the tablet. Choose from: {', '.join(offered)}")
        test, task = offered[key]
        if (test.name, task.condition) in items:
            raise UsageError(
                f"{task.title} takes the place of another task that was chosen. Choose one of them"
            )
        items.add((test.name, task.condition))
    site = wordings.of_study(study)
    wording = site.named(site.usual if visit.wording is None else visit.wording)
    hidden = site.hidden if visit.hide_instructions is None else visit.hide_instructions
    texts = wording.texts | dict.fromkeys(visit.tests, "") if hidden else wording.texts
    # What the words ask for holds even where they are hidden, since the examiner then says them.
    given = wordings.asked_with(wording, visit.tests, {"time": visit.time} if visit.time else {})
    asked: dict[str, str] = {}
    for test_name in sorted({name for name, _ in items}):
        stated = scorer_of(study, test_name, given).settings
        asked |= {name: str(stated[name]) for name in settings.asked_names(test_name)}
    return asked | ({"texts": json.dumps(texts)} if texts else {})


def _in_order(keys: list[str]) -> list[str]:
    """The tests as they were chosen, and each one's tasks as it declares them: a model is shown only after the drawing from memory."""
    offered = tablet_tasks()
    tests = dict.fromkeys(offered[key][0] for key in keys)
    return [key for test in tests for key in test.tasks if key in keys]


def sitting_routes(path: Path, tablet_origin: str | None) -> APIRouter:
    router = APIRouter(prefix="/visits", tags=["visits"])

    def links(study: Study, key: str) -> VisitLinks:
        # After the #, a token is never sent in a request line or kept in a log.
        made = links_to(f"/draw/#{invitations.new_link(study, key)}", tablet_origin)
        owner = invitations.owner_of(study, key)
        return VisitLinks(key=key, participant=owner.participant, visit=owner.visit, **vars(made))

    @router.post("", status_code=201)
    def invite(visit: NewVisit) -> VisitLinks:
        """Make a link that offers this visit's tasks for 12 hours, and can do nothing but hand them in."""
        with open_study(path) as study:
            owner = clean_owner(visit.participant, visit.visit)
            asked = _asked(study, visit)
            return links(study, invitations.invite(study, owner, _in_order(visit.tests), asked))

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
