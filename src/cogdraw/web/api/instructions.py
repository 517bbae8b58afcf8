"""A site's own words for the drawing page, and the check of a device."""

from pathlib import Path

import segno
from fastapi import APIRouter
from pydantic import BaseModel, Field

from cogdraw.registry import tablet_tasks
from cogdraw.study import wordings
from cogdraw.study.database import open_study
from cogdraw.study.wordings import Instructions
from cogdraw.web.scorers import scorer_of


class Text(BaseModel):
    key: str
    title: str | None = Field(description="the task's. Null for a button or a message")
    own: str = Field(description="cogdraw's words")


class Asked(BaseModel):
    name: str
    title: str
    usual: str


class Blank(BaseModel):
    """What a wording can hold."""

    texts: list[Text]
    asked: list[Asked]


class Links(BaseModel):
    here: str = Field(description="for a touch screen on this computer")
    tablet: str | None = Field(description="null unless the server was started with --tablet")
    qr_code: str | None = Field(description="the tablet's link, as a data URI")


class Devices(BaseModel):
    check: Links = Field(description="to the check that finds dropped strokes")
    held: Links = Field(description="to the page that sends what a device still holds")


def links_to(here: str, tablet_origin: str | None) -> Links:
    tablet = tablet_origin and tablet_origin + here
    qr_code = tablet and segno.make(tablet, micro=False).svg_data_uri(scale=6, light="white")
    return Links(here=here, tablet=tablet, qr_code=qr_code)


def instruction_routes(path: Path, tablet_origin: str | None) -> APIRouter:
    router = APIRouter(tags=["visits"])

    @router.get("/instructions")
    def instructions() -> Instructions:
        with open_study(path) as study:
            return wordings.of_study(study)

    @router.put("/instructions", status_code=204)
    def change(new: Instructions) -> None:
        """Visits that have already been started keep the words that they were started with."""
        with open_study(path) as study:
            wordings.store(study, new)

    @router.get("/instructions/blank")
    def blank() -> Blank:
        texts: list[Text] = []
        asked: dict[str, Asked] = {}
        with open_study(path) as study:
            for key, (test, task) in tablet_tasks().items():
                stated = scorer_of(study, test.name, {}).settings
                texts.append(Text(key=key, title=task.title, own=task.instruction(stated)))
                asked |= {
                    o.name: Asked(name=o.name, title=o.title, usual=str(stated[o.name])) for o in test.asked
                }
        texts += [Text(key=key, title=None, own=own) for key, own in wordings.PHRASES.items()]
        return Blank(texts=texts, asked=list(asked.values()))

    @router.get("/devices")
    def devices() -> Devices:
        return Devices(check=links_to("/draw/check", tablet_origin), held=links_to("/draw/", tablet_origin))

    return router
