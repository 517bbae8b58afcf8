"""The queues, ratings, and the study's open questions."""

from pathlib import Path
from typing import Annotated, get_args

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field, StrictInt

from cogdraw.study import drawings, owners, questions, queue, ratings
from cogdraw.study.database import open_study
from cogdraw.study.sql import changing
from cogdraw.web import shapes
from cogdraw.web.api.drawings import shown
from cogdraw.web.shapes import Identifier, Name, Number

#: Of each kind. Answering these brings the next.
_QUESTIONS_AT_A_TIME = 10


class Waiting(shapes.Drawing):
    disputed: list[str] = Field(
        description="the scales to settle. Only the queue `disputed` names them in blind mode"
    )


class NewRating(BaseModel):
    rater: Name
    scores: dict[str, StrictInt | None] = Field(
        description="null says that there is nothing to score on that scale"
    )
    note: Annotated[str, Field(max_length=ratings.MAX_NOTE)] = ""
    blind: bool = False
    settles: bool = Field(False, description="decides between raters, on the scales on which they disagree")
    key: Name | None = Field(None, description="any text. A rating that is sent again with it is stored once")


class Created(BaseModel):
    id: int


class Dismissal(BaseModel):
    rater: Name
    drawings: Annotated[list[Identifier], Field(max_length=500)]
    blind: bool = False


class Claim(BaseModel):
    participant: str | None
    visit: str | None
    file: str


class Contest(BaseModel):
    drawing: shapes.Drawing
    claims: list[Claim]


class Questions(BaseModel):
    lookalikes: list[questions.Lookalike]
    contests: list[Contest]
    choices: list[list[shapes.Drawing]]


class Answer(BaseModel):
    participant: Name
    same: bool = Field(description="whether they are the participant whom their identifier resembles")


def _in_dispute(found: drawings.Drawing) -> list[str]:
    return [name for name, score in found.finals.items() if score.source == "disputed" and score.scale.rated]


def review_routes(path: Path) -> APIRouter:
    router = APIRouter(tags=["review"])

    @router.get("/queues")
    def lengths(rater: str = "", test: str | None = None) -> dict[queue.Scope, int]:
        with open_study(path) as study:
            return {scope: queue.length(study, scope, rater, test) for scope in get_args(queue.Scope)}

    @router.get("/queue")
    def next_to_rate(
        scope: queue.Scope = "review",
        rater: str = "",
        blind: bool = False,
        test: str | None = None,
        skip: Annotated[list[Identifier], Query()] = [],  # noqa: B006
    ) -> Waiting | None:
        """The next drawing that waits: for review, for a settlement, or (`all`) for this rater."""
        with open_study(path) as study:
            for found in queue.waiting(study, scope, rater, test, skip):
                disputed = _in_dispute(found) if scope == "disputed" or not blind else []
                return Waiting(**dict(shapes.Drawing.of(study, found, blind)), disputed=disputed)
        return None

    @router.get("/drawings/{number}/disputed")
    def disputed(number: Number) -> list[str]:
        """The scales that are to be settled, which even someone who settles blind must know."""
        with open_study(path) as study:
            return _in_dispute(drawings.existing(study, number))

    @router.get("/queue/empty")
    def empty(limit: Annotated[int, Query(ge=1, le=200)] = 24, blind: bool = False) -> list[shapes.Drawing]:
        """The pages that wait for review, and on which the machine found no drawing."""
        with open_study(path) as study:
            return [
                shapes.Drawing.of(study, one, blind) for one in queue.waiting(study, "empty", "", limit=limit)
            ]

    @router.post("/drawings/{number}/ratings", status_code=201)
    def rate(number: Number, rating: NewRating) -> Created:
        with open_study(path) as study:
            return Created(id=ratings.rate(study, number, **rating.model_dump()))

    @router.post("/dismissals", status_code=201)
    def dismiss(dismissal: Dismissal) -> list[int]:
        """Rate each of these as having nothing to score. Gives the ratings' numbers."""
        with open_study(path) as study:
            return ratings.dismiss(study, dismissal.drawings, dismissal.rater, dismissal.blind)

    @router.delete("/ratings/{number}")
    def withdraw(number: Number, rater: str, blind: bool = False) -> shapes.Drawing:
        """Undo one's own rating. It stays on record, marked as withdrawn."""
        with open_study(path) as study:
            return shown(study, ratings.withdraw(study, number, rater), blind)

    @router.delete("/ratings", status_code=204)
    def withdraw_several(id: Annotated[list[Identifier], Query(max_length=500)], rater: str) -> None:
        with open_study(path) as study, changing(study):
            for number in id:
                ratings.withdraw(study, number, rater)

    return router


def question_routes(path: Path) -> APIRouter:
    router = APIRouter(prefix="/questions", tags=["questions"])

    @router.get("")
    def open_questions(blind: bool = False) -> Questions:
        """The first few of each kind. A contest is answered by saying whose the drawing is, and a choice by choosing."""
        with open_study(path) as study:
            contests = [
                Contest(
                    drawing=shapes.Drawing.of(study, drawings.on_page(study, contest.page)[0], blind),
                    claims=[
                        Claim(participant=who.participant, visit=who.visit, file=file)
                        for who, file in contest.claims.items()
                    ],
                )
                for contest in questions.contests(study, _QUESTIONS_AT_A_TIME)
            ]
            choices = questions.choices_to_make(study, _QUESTIONS_AT_A_TIME)
            return Questions(
                lookalikes=questions.lookalikes(study, _QUESTIONS_AT_A_TIME),
                contests=contests,
                choices=[[shapes.Drawing.of(study, one, blind) for one in rivals] for rivals in choices],
            )

    @router.post("/lookalike", status_code=204)
    def answer(answer: Answer) -> None:
        with open_study(path) as study:
            owners.answer_lookalike(study, answer.participant, answer.same)

    return router
