"""What every test gives for a drawing."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, Literal, Protocol

from cogdraw.core.doubt import Doubt
from cogdraw.core.fault import Faults
from cogdraw.core.picture import Illustration
from cogdraw.core.prediction import Prediction, is_prediction_column, prediction_cells
from cogdraw.core.scale import Scale, Score, total
from cogdraw.core.summary import Section, as_html
from cogdraw.core.timeline import Timeline
from cogdraw.version import __version__

Status = Literal["ok", "review", "absent", "error"]
Cell = str | int | float | None
#: Field metadata for what a result carries beyond its row.
NOT_A_COLUMN = {"column": False}
#: Columns only in a run with a trained model.
MODEL_COLUMNS = ("prediction", "probability")


class HasRow(Protocol):
    def row(self, columns: Sequence[str] = ()) -> dict[str, Cell]: ...


@dataclass(frozen=True)
class EncodedSheet:
    """A page or a recording as a study stores it, and its picture without marks."""

    kind: str
    data: bytes
    file_px_per_px: float | None = None
    mm_per_px: float | None = None
    photo: bool = False
    colour: bytes | None = None
    #: A digest of its pixels, which no change to a file's metadata alters.
    pixels: str | None = None
    plain: bytes | None = None


def cell(value: Cell | tuple[int | str, ...]) -> Cell:
    """A list is separated by spaces."""
    return (" ".join(map(str, value)) or None) if isinstance(value, tuple) else value


@dataclass(frozen=True, kw_only=True)
class Result:
    """What was found in one drawing. It cannot be changed, and a notebook shows it with its picture.

    Beside the members that every result has, each column of the test's table is an attribute, as in
    `result.shulman` or `result.probability_5`. A value that was not measured is `None`, and never 0.
    """

    # A test's subclass names its scales, and has a field for each of its measures.
    scales: ClassVar[tuple[Scale, ...]] = ()

    #: The file that was read. It is empty for a drawing that was given in memory.
    file: str = ""
    #: The page of that file, counted from 1.
    page: int = 1
    #: `ok`, `review` if a person should check it, `absent` if the page holds no such drawing, or `error`.
    status: Status = "ok"
    #: Why the row needs review or could not be read, then the faults in the drawing.
    message: str = ""
    #: The scales that a person should check.
    doubtful: tuple[str, ...] = ()
    #: The probability that all the reported scales are right.
    confidence: float | None = None
    #: The version of cogdraw that scored it.
    version: str = __version__
    #: Names the weights, the code and any trained model that scored it.
    model: str = ""
    #: The name of the test.
    test: str = field(default="", metadata=NOT_A_COLUMN, repr=False)
    #: How the test was given, such as `command` or `copy`. A test that has several ways makes this a column.
    condition: str | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
    #: Whose it is, where the run was told.
    participant: str | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
    visit: str | None = field(default=None, metadata=NOT_A_COLUMN, repr=False)
    #: The class or the number that a trained model predicts, if one was given.
    prediction: int | str | float | None = field(default=None, metadata=NOT_A_COLUMN)
    #: The probability of that class.
    probability: float | None = field(default=None, metadata=NOT_A_COLUMN)
    #: A `Prediction` for each trained model.
    predictions: tuple[Prediction, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: On every scale that has a rule, reported or not.
    every_score: tuple[Score, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: The columns of the scales that the run left out.
    unreported: tuple[str, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: All that may be wrong, however unlikely.
    every_doubt: tuple[Doubt, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: A `Doubt` for each reason for review, the gravest first.
    doubts: tuple[Doubt, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: What a clinician would note in the drawing, whether or not it costs a point.
    findings: Faults = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: What the user should know, though it needs no review.
    notes: tuple[str, ...] = field(default=(), metadata=NOT_A_COLUMN, repr=False)
    #: The drawing with what was found drawn over it, as an `Illustration`, or `None`.
    picture: Illustration | None = field(default=None, metadata=NOT_A_COLUMN, repr=False, compare=False)
    #: For a packet, each drawing's own result, under a title such as `Clock`.
    drawings: Mapping[str, "Result"] = field(
        default_factory=dict, metadata=NOT_A_COLUMN, repr=False, compare=False
    )
    timeline: Timeline | None = field(default=None, metadata=NOT_A_COLUMN, repr=False, compare=False)
    encoded: EncodedSheet | None = field(default=None, metadata=NOT_A_COLUMN, repr=False, compare=False)

    @classmethod
    @cache
    def field_columns(cls) -> tuple[str, ...]:
        ordered = sorted(fields(cls), key=lambda f: f.metadata.get("last", False))
        return tuple(f.name for f in ordered if f.metadata.get("column", True))

    @classmethod
    @cache
    def columns(cls, unreported: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Those of every test, then the scales, then the measures."""
        shared = cls.field_columns().index("model") + 1
        scales = (s.column for s in cls.scales if s.column not in unreported and s.vouched_by is None)
        return (*cls.field_columns()[:shared], *scales, *cls.field_columns()[shared:])

    @property
    def scores(self) -> tuple[Score, ...]:
        """A `Score` for each reported scale. Totals are left out, since their parts have the reasons."""
        return tuple(score for score in self.every_score if score.scale.column not in self.unreported)

    def score(self, column: str) -> Score | None:
        """Give the `Score` on any one scale, even a total or an unreported one, or `None` if nothing was scored."""
        scale = next((scale for scale in self.scales if scale.column == column), None)
        if scale is None:
            return None
        found = [score for score in self.every_score if score.scale.column in scale.columns]
        if not found:
            return None
        return total(scale, found) if scale.parts else found[0]

    def __getattr__(self, column: str) -> Any:
        if is_prediction_column(column):
            cells = prediction_cells(self.predictions)
            if column in cells or not cells:
                return cells.get(column)
        if not any(scale.column == column for scale in self.scales):
            raise AttributeError(f"{type(self).__name__} has no column called {column!r}")
        score = None if column in self.unreported else self.score(column)
        return None if score is None else score.points

    @property
    def faults(self) -> Faults:
        """Each `Fault` that cost a point on a reported scale."""
        return tuple({fault.key: fault for score in self.scores for fault in score.faults}.values())

    @property
    def measured(self) -> bool:
        """Whether there was something on the page for a model to predict from."""
        return bool(self.every_score)

    @property
    def recognised(self) -> bool:
        """Whether a drawing of the test was found, and not just something that may be one."""
        return self.measured and all(doubt.code != "unrecognised" for doubt in self.doubts)

    @property
    def details(self) -> Sequence[HasRow]:
        """Rows for its parts, where a test measures each."""
        return ()

    def row(self, columns: Sequence[str] = ()) -> dict[str, Cell]:
        """Give the columns as a dictionary, with the values that a table would hold."""
        predicted = prediction_cells(self.predictions)
        return {
            name: predicted.get(name) if is_prediction_column(name) else cell(getattr(self, name))
            for name in columns or (*self.columns(self.unreported), *predicted)
        }

    def _repr_html_(self) -> str:
        scales = [scale for scale in self.scales if scale.column not in self.unreported]
        rows = [
            (score.scale.column, f"{score.points} of {score.out_of}", "check" if score.doubtful else "")
            for score in (self.score(scale.column) for scale in scales)
            if score is not None and score.points is not None
        ]
        rows += [(name, str(value), "") for name, value in prediction_cells(self.predictions).items()]
        title = f"{self.file or self.test}: {self.status}"
        said = as_html([Section(title, [("", "score", ""), *rows] if rows else (), [self.message])])
        pictures = filter(None, (result.picture for result in (self, *self.drawings.values())))
        return said + "".join(
            f'<img alt="What was found" src="data:image/jpeg;base64,{base64.b64encode(picture.jpeg).decode()}">'
            for picture in pictures
        )

    def _repr_png_(self) -> bytes | None:
        return None if self.picture is None else self.picture._repr_png_()


def rounded(measure: float | None, digits: int) -> float | None:
    return None if measure is None else round(float(measure), digits)
