"""Add drawings, look at them and at their pages, and put them right."""

from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Query, Response
from pydantic import BaseModel, Field

from cogdraw.core.errors import UsageError
from cogdraw.study import choices, drawings, figures, owners, removal, rescoring, sheets, visits
from cogdraw.study.database import open_study
from cogdraw.study.intake import Notice
from cogdraw.study.items import Item
from cogdraw.study.names import Owner, clean_owner
from cogdraw.study.sql import Study, changing
from cogdraw.study.uploads import Upload
from cogdraw.web import shapes
from cogdraw.web.scorers import take_in
from cogdraw.web.shapes import Content, Name, Number

Share = Annotated[float, Field(ge=0, le=1)]


class Added(BaseModel):
    drawings: list[shapes.Drawing]
    notices: list[Notice] = Field(description="what else became of its pages")


class Assignment(BaseModel):
    """What is left out stays as it is, and null clears it."""

    participant: Name | None = None
    visit: Name | None = None
    condition: Name | None = None
    whole_file: bool = Field(False, description="whether the pages that came with it go too")


class Choice(BaseModel):
    keep_all: bool = Field(False, description="the visit's other drawings of this item are repeated trials")


class Page(BaseModel):
    id: int
    number: int
    #: The title of each drawing on it.
    drawings: list[str]


class Boxed(BaseModel):
    test: str
    condition: str | None = None
    box: tuple[Share, Share, Share, Share] = Field(
        description="left, top, right and bottom, as shares of the page"
    )
    instead_of: shapes.Identifier | None = Field(
        None, description="the drawing that the machine had taken for it"
    )


def shown(study: Study, number: int, blind: bool = False) -> shapes.Drawing:
    found = drawings.drawing(study, number)
    if found is None:
        raise HTTPException(404, f"the study has no drawing {number}")
    return shapes.Drawing.of(study, found, blind)


def _owner(name: str, participant: str | None, visit: str | None, pattern: str | None) -> Owner:
    given = clean_owner(participant, visit)
    if not pattern:
        return given
    # From the root, so that none of the server's own folders can be taken for a participant.
    path = f"/{name.lstrip('/')}"
    try:
        named = visits.by_pattern(pattern, [path], lambda _: None)(path, 1) or Owner()
    except visits.NoFit:
        raise UsageError(f"its name does not fit the pattern {pattern}") from None
    return Owner(named.participant, named.visit or given.visit)


def adding_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["drawings"])

    def added(
        content: Content = b"",
        test: Annotated[
            str | None, Query(description="If left out, the study's picture tests are looked for.")
        ] = None,
        name: Annotated[str, Query(max_length=255)] = "upload",
        participant: str | None = None,
        visit: str | None = None,
        pattern: Annotated[str | None, Query(max_length=100, description="As --pattern, for `name`.")] = None,
        condition: str | None = None,
        time: str | None = None,
        blind: bool = False,
    ) -> Added:
        if condition and test is None:
            raise UsageError("a condition is of one test, so name the test too")
        upload = Upload(content, name, _owner(name, participant, visit, pattern), condition=condition or None)
        with open_study(path) as study:
            taken = take_in(study, upload, test, {"time": time})
            found = {
                one.id: one for page in taken for one in drawings.on_page(study, page.page or 0)
            }.values()
            return Added(
                drawings=[shapes.Drawing.of(study, one, blind) for one in found if test in (None, one.test)],
                notices=sorted({notice for page in taken for notice in page.notices}),
            )

    @router.post("/drawings", status_code=201)
    def add(result: Annotated[Added, Depends(added)]) -> list[shapes.Drawing]:
        """Score a picture, a PDF or a recording, sent as the body. Sending it again adds nothing."""
        return result.drawings

    @router.post("/uploads", status_code=201)
    def add_and_tell(result: Annotated[Added, Depends(added)]) -> Added:
        """The same, and says whether the file was known or replaces an earlier scan."""
        return result

    return router


def drawing_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["drawings"])

    @router.get("/drawings")
    def several(
        id: Annotated[list[shapes.Identifier], Query(max_length=500)], blind: bool = False
    ) -> list[shapes.Drawing]:
        """Those of them that the study still has."""
        with open_study(path) as study:
            return [shapes.Drawing.of(study, one, blind) for one in drawings.numbered(study, id)]

    @router.get("/drawings/{number}")
    def drawing(number: Number, blind: bool = False) -> shapes.Drawing:
        with open_study(path) as study:
            return shown(study, number, blind)

    @router.patch("/drawings/{number}")
    def assign(number: Number, to: Assignment, blind: bool = False) -> shapes.Drawing:
        """Say whose drawing it is and from which visit, which holds for its whole page; or give its condition."""
        with open_study(path) as study, changing(study):
            known = shown(study, number).model_copy(
                update=to.model_dump(exclude_unset=True, exclude={"whole_file"})
            )
            if to.model_fields_set & {"participant", "visit"}:
                owners.assign_by_hand(
                    study, known.page_id, clean_owner(known.participant, known.visit), to.whole_file
                )
            choices.set_condition(study, number, known.condition)
            return shown(study, number, blind)

    @router.post("/drawings/{number}/choice", status_code=204)
    def choose(number: Number, choice: Choice) -> None:
        """Make this the drawing that counts for its item at its visit."""
        with open_study(path) as study:
            choices.choose(study, number, choice.keep_all)

    @router.delete("/drawings/{number}", status_code=204)
    def remove_drawing(number: Number) -> None:
        """Remove a drawing with its scores and ratings. This cannot be undone."""
        with open_study(path) as study:
            removal.remove_drawing(study, number)

    @router.get("/drawings/{number}/pictures/{kind}", response_class=Response)
    def picture(number: Number, kind: Literal["plain", "evidence", "page"]) -> Response:
        with open_study(path) as study:
            if kind not in drawings.pictures_of(study, number):
                raise HTTPException(404, f"drawing {number} has no such picture")
            if kind == "page":
                return _page_picture(study, drawings.existing(study, number).page_id)
            return Response(drawings.picture(study, number, kind), media_type="image/jpeg")

    return router


def _page_picture(study: Study, page: int) -> Response:
    sheet = sheets.stored(study, page)
    if not sheets.is_picture(sheet):
        raise HTTPException(404, f"page {page} is a pen recording")
    content, media_type = sheets.to_show(sheet)
    return Response(content, media_type=media_type)


def page_routes(path: Path) -> APIRouter:
    router = APIRouter(prefix="/pages/{number}", tags=["pages"])

    @router.get("/file")
    def of_its_file(number: Number) -> list[Page]:
        """The pages that came with this one and have its owner, itself among them."""
        with open_study(path) as study:
            return [
                Page(
                    id=page,
                    number=place,
                    drawings=[
                        one.item.title for one in drawings.on_page(study, page) if one.state != "absent"
                    ],
                )
                for page, place in figures.pages_with(study, number)
            ]

    @router.get("/picture", response_class=Response)
    def picture(number: Number) -> Response:
        with open_study(path) as study:
            return _page_picture(study, number)

    @router.get("/figures")
    def candidates(number: Number) -> list[tuple[float, ...]]:
        """A box around each thing on the page that is large enough to be a drawing."""
        with open_study(path) as study:
            sheet = sheets.stored(study, number)
        return figures.boxes_on(sheets.grey_of(sheet)) if sheets.is_picture(sheet) else []

    @router.post("/drawings", status_code=201)
    def score_box(number: Number, boxed: Boxed, blind: bool = False) -> shapes.Drawing:
        """Score the drawing that lies within a box."""
        with open_study(path) as study:
            item = Item.of(boxed.test, boxed.condition)
            return shown(study, rescoring.score_box(study, number, item, boxed.box, boxed.instead_of), blind)

    return router
