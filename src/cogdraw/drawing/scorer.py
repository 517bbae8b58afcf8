"""The skeleton of every picture test: survey the page, claim the test's drawings, and score each."""

import os
from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar, cast

from cogdraw.core.doubt import Doubt
from cogdraw.core.page import Page
from cogdraw.core.picture import Panel, Picture
from cogdraw.core.recording import Recording
from cogdraw.core.reporting import Reporting
from cogdraw.core.scorer import Scorer
from cogdraw.core.sheet import Sheet
from cogdraw.core.tolerances import SiteTolerances
from cogdraw.drawing.places import with_doubts_marked
from cogdraw.drawing.recognition import as_recognised, may_be_shown, shows
from cogdraw.drawing.result import DrawingResult, timed
from cogdraw.drawing.weighing import weighed
from cogdraw.page.regions.holding import Holding
from cogdraw.page.regions.region import Region
from cogdraw.page.regions.vocabulary import TESTS, Kind
from cogdraw.page.survey import Survey, survey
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


_BLANK = "the page is blank"
_MODEL_ALONE = not_scored("model-alone", "the printed figure is on the page, but no copy of it was found")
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
        """The test's drawings on the page, each of which gets a row. Attempts at one task are one claim.

        `page.holding(self.kind)` says where they are. It is not asked about a page without drawings, unless
        the page reader was not trained on this test, which must then search `page.ink` itself.
        """

    @abstractmethod
    def score(self, claim: Claim, page: Survey) -> Row: ...

    @abstractmethod
    def empty_row(self) -> Row:
        """Of a page with no drawing."""

    @abstractmethod
    def lowest_row(self) -> Row:
        """The suggestion for a drawing that is nothing like the test's."""

    def settled(self, row: Row) -> Collection[str]:
        """Which of the page reader's doubts the test's own, closer reading has ruled out or weighed itself.

        Their codes are `unrecognised`, `printed` and `crossed-out`.
        """
        return ()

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
        rows = self._rows(page)
        # However the page is cleaned, what has been recognised as something else stays so.
        if rows[0].status != "absent" or page.may_have_lost_a_drawing:
            rows = weighed(rows, page.cleaned, lambda rival: self._rows(page.otherwise(rival)))
        return tuple(map(self._finished, rows))

    def _finished(self, row: Row) -> Row:
        concluded = with_doubts_marked(self.concluded(row))
        if row.status == "absent" and not row.every_doubt:
            return replace(concluded, status="absent", confidence=row.confidence)
        return concluded

    @property
    def kind(self) -> Kind:
        """What the page reader calls this test's drawings."""
        return cast(Kind, self.test.name)

    def _rows(self, page: Survey) -> list[Row]:
        held = page.holding(self.kind)
        claims = self.claim(page) if page.drawings or self.kind not in TESTS else []
        scored = (self.score(claim, page) for claim in claims)
        rows = [as_recognised(row, page, self.kind, self.likeness, self.settled(row)) for row in scored]
        by_hand = [attempt for attempt in held.attempts if attempt.printed < 0.5]
        if not rows and by_hand:
            rows = [self.unreadable(by_hand[0], page)]
        elif not rows and (held.models or held.attempts):
            copied = "copy" if "copy" in self.test.conditions else None
            rows = [replace(self.empty_row(), condition=copied, every_doubt=(_MODEL_ALONE,))]
        # A scrawl may be the test in its usual condition, whatever is on the page in another.
        scrawls = [scrawl for scrawl in held.scrawls if not any(shows(row, scrawl) for row in rows)]
        if scrawls and all(row.condition in self.test.conditions[1:] for row in rows):
            wording = "a drawing on the page could not be recognised, and may be an attempt at {what}"
            rows.insert(
                0,
                replace(self.empty_row(), every_doubt=(not_scored("unrecognised", wording, self.likeness),)),
            )
        rows = rows or [self._absent(held, page)]
        return rows if page.drawn is None else [timed(row, page.drawn) for row in rows]

    def unreadable(self, attempt: Region, page: Survey) -> Row:
        """The row of an attempt in which the test's parts cannot be made out.

        The lowest score is suggested only if its look or its place shows that it is the test.
        """
        unlike = Doubt("unrecognised", "the drawing does not resemble {what}", self.likeness)
        if may_be_shown(attempt.box, page):
            picture = Picture(page.ink.grey, [attempt.outline], [Panel()]).hiding(page.stickers)
            return replace(self.lowest_row(), every_doubt=(unlike,), picture=picture)
        in_its_place = page.alone or page.holding(self.kind).models
        return replace(self.lowest_row() if in_its_place else self.empty_row(), every_doubt=(unlike,))

    def _absent(self, held: Holding, page: Survey) -> Row:
        if page.blank:
            return replace(self.empty_row(), status="absent", confidence=1.0, notes=(_BLANK,))
        row = replace(self.empty_row(), status="absent", notes=(f"no {self.noun} was found on the page",))
        if page.drawn is not None:
            # A recording bears no name, and a person will want to see what it holds instead.
            drawn = page.drawn.to_page(page.drawn.strokes.points)
            row = replace(row, picture=Picture(page.ink.grey, [drawn], [Panel()]))
        # Less than a blank page's, which is the last that a person should be shown.
        return replace(row, confidence=min(round(held.absent, 3), 0.999))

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
