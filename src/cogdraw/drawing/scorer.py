"""The skeleton of every picture test: survey the page, claim the test's drawings, and score each."""

import os
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from cogdraw.core.doubt import Doubt
from cogdraw.core.page import Page
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.recording import Recording
from cogdraw.core.reporting import Reporting
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.core.tolerances import SiteTolerances
from cogdraw.drawing.places import with_doubts_marked
from cogdraw.drawing.result import DrawingResult, timed
from cogdraw.drawing.weighing import weighed
from cogdraw.page.survey import Survey, survey, survey_cleaned
from cogdraw.pen.drawn import Drawn
from cogdraw.pen.strokes import PenOptions, strokes_of

#: Whatever a test needs to remember of a drawing between finding it and scoring it.
Claim = TypeVar("Claim")
Row = TypeVar("Row", bound=DrawingResult)
Limits = TypeVar("Limits", bound=SiteTolerances)

#: In the unit of `legibility`.
_PLAINLY_MORE_LEGIBLE = 2


def not_scored(code: str, wording: str, what: str = "") -> Doubt:
    """Why a row has no score, which a person must then give."""
    return Doubt(code, wording, what, 1.0)


_BLANK = not_scored("blank", "the page is blank, so the test may not have been given")
_MIRRORED = Doubt("mirrored", "the drawing may be mirrored. Give --axes")


@dataclass(frozen=True, kw_only=True)
class DrawingScorer(Scorer, Generic[Claim, Row, Limits]):
    """A test gives `claim`, `score`, `empty_row` and `lowest_row`. Their rows carry `every_score`,
    `every_doubt` and a picture; the status, the confidence and the message are worked out here."""

    tolerances_type: ClassVar[type[SiteTolerances]]
    #: For messages: "no clock was found", and "the drawing does not resemble a clock".
    noun: ClassVar[str]
    likeness: ClassVar[str]
    #: Whether a mirror image scores otherwise, so that a recording's unknown axes must be worked out.
    mirror_matters: ClassVar[bool] = False

    tolerances: Limits
    pen: PenOptions

    @abstractmethod
    def claim(self, page: Survey) -> Sequence[Claim]:
        """The test's drawings on the page, each of which gets a row. Attempts at one task are one claim."""

    @abstractmethod
    def score(self, claim: Claim, page: Survey) -> Row: ...

    @abstractmethod
    def empty_row(self) -> Row:
        """Of a page with no drawing."""

    @abstractmethod
    def lowest_row(self) -> Row:
        """The suggestion for a drawing that is nothing like the test's."""

    def legibility(self, row: Row) -> float:
        """Where `mirror_matters`: about how many symbols could be read."""
        return 0

    @classmethod
    def configured(
        cls,
        reporting: Reporting,
        *,
        tolerances: str | os.PathLike[str] | None = None,
        pen: PenOptions | None = None,
        **own: Any,
    ) -> Self:
        limits: Any = cls.tolerances_type.of(cls.test.name, tolerances)
        return cls(reporting=reporting, tolerances=limits, pen=pen or PenOptions(), **own)

    @property
    def settings(self) -> dict[str, object]:
        return self.pen.given | asdict(self.tolerances)

    @property
    def model(self) -> str:
        return super().model + self.tolerances.suffix

    def __call__(self, sheet: Sheet) -> Row:
        return self.results(sheet)[0]

    def results(self, sheet: Sheet) -> tuple[Row, ...]:
        if isinstance(sheet, Page):
            return self.on_page(survey(sheet))
        rows = self._of_recording(sheet)
        if sheet.condition not in self.test.conditions:
            return rows
        return tuple(replace(row, condition=sheet.condition) for row in rows)

    def on_page(self, page: Survey) -> tuple[Row, ...]:
        """The results of a page that has been surveyed, perhaps for several tests."""
        rows = weighed(self._rows(page), page.cleaned, lambda rival: self._rows(survey_cleaned(rival)))
        return tuple(with_doubts_marked(self.concluded(row)) for row in rows)

    def _rows(self, page: Survey) -> list[Row]:
        if page.figures.blank:
            return [replace(self.empty_row(), every_doubt=(_BLANK,))]
        rows = [self.score(claim, page) for claim in self.claim(page)] or [self._unclaimed(page)]
        if page.drawn is not None:
            rows = [timed(row, page.drawn) for row in rows]
        return rows

    def _unclaimed(self, page: Survey) -> Row:
        lone = page.figures.lone
        if lone is None:
            why = not_scored("not-found", "no {what} was found on the page", self.noun)
            return replace(self.empty_row(), every_doubt=(why,))
        # Something was drawn, so the suggestion is the lowest score.
        unlike = Doubt("unrecognised", "the drawing does not resemble {what}", self.likeness)
        # On paper it may as well be a name or a signature, which a report must not show.
        picture = None if page.drawn is None else Picture(page.ink.grey, [lone.corners], [Panel()])
        return replace(self.lowest_row(), every_doubt=(unlike,), picture=picture)

    def _of_recording(self, recording: Recording) -> tuple[Row, ...]:
        strokes, stated = strokes_of(recording, self.pen), self.pen.axes or recording.axes
        # Unknown axes leave the drawing or its mirror image, in some turn.
        ways = [stated] if stated else ["x,y", "x,-y"] if self.mirror_matters else ["x,y"]
        *others, best = sorted(
            (self.on_page(survey(Drawn.of(recording, strokes, axes, self.pen))) for axes in ways),
            key=lambda rows: self.legibility(rows[0]),
        )
        if not others or not best[0].measured:
            return best
        if self.legibility(best[0]) >= self.legibility(others[0][0]) + _PLAINLY_MORE_LEGIBLE:
            return best
        return tuple(self.concluded(replace(row, every_doubt=(_MIRRORED, *row.every_doubt))) for row in best)
