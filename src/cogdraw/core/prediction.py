"""What a model that a site trained says of a drawing, and the columns that hold it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cogdraw.core.picture import Heat, Illustration

_A_MODELS_COLUMN = re.compile(r"(model\d+_)?(prediction(_low|_high)?|probability(_.+)?)")


@dataclass(frozen=True)
class Explanation:
    """Why a model said what it did. Each kind of model fills the parts that it can."""

    #: Each measure's push on the prediction, largest first. It is in log odds of a higher class, or in the
    #: units of a numeric label.
    contributions: tuple[tuple[str, float], ...] = ()
    #: Where in the drawing a picture model looked.
    heat: Heat | None = None
    #: A plot that the model made itself.
    figure: Illustration | None = None
    #: The values behind that plot.
    values: Sequence[object] = ()


@dataclass(frozen=True)
class Prediction:
    """What one trained model says of a drawing."""

    #: The name of the model's folder.
    model: str
    #: The likeliest class, or the predicted number.
    label: int | str | float
    #: The probability of that class. A number has none.
    probability: float | None = None
    #: The probability of each class, in the order of `classes`.
    probabilities: tuple[float, ...] = ()
    #: Why the model says so. Only `explain` fills this in.
    explanation: Explanation | None = None
    #: The classes that the model was trained on, from the lowest.
    classes: tuple[int | str, ...] = ()
    #: For a number, the range that should hold the true value nine times in ten.
    interval: tuple[float, float] | None = None

    @property
    def by_class(self) -> dict[int | str, float]:
        """The probability of each class, by the class's name."""
        return dict(zip(self.classes, self.probabilities, strict=True))


def prediction_columns(models: Sequence[Sequence[int | str]]) -> tuple[str, ...]:
    """From the classes of each model. One that predicts a number has none."""
    columns = []
    for number, classes in enumerate(models, 1):
        if classes:
            own = ["prediction", "probability", *(f"probability_{label}" for label in classes)]
        else:
            own = ["prediction", "prediction_low", "prediction_high"]
        columns += own if number == 1 else [f"model{number}_{name}" for name in own]
    return tuple(columns)


def prediction_cells(predictions: Sequence[Prediction]) -> dict[str, int | str | float]:
    cells: list[int | str | float] = []
    for said in predictions:
        chances = (round(chance, 4) for chance in (said.probability or 0, *said.probabilities))
        cells += [said.label, *(said.interval or chances)]
    return dict(zip(prediction_columns([said.classes for said in predictions]), cells, strict=True))


def predictions_in(row: Mapping[str, Any]) -> tuple[Prediction, ...]:
    """The first model's prediction, back from the cells that were stored of it."""
    if row.get("prediction") is None:
        return ()
    model, label = row["model"].split()[-1], row["prediction"]
    if "prediction_low" in row:
        return (Prediction(model, label, interval=(row["prediction_low"], row["prediction_high"])),)
    kind, start = type(label), "probability_"
    chances = {kind(name.removeprefix(start)): row[name] for name in row if name.startswith(start)}
    return (Prediction(model, label, row["probability"], tuple(chances.values()), classes=tuple(chances)),)


def is_prediction_column(name: str) -> bool:
    return _A_MODELS_COLUMN.fullmatch(name) is not None
