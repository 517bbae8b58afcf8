"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from cogdraw.core.reporting import REVIEW_BELOW
from cogdraw.registry import PACKET, TESTS

Test = Annotated[str, Argument(metavar="TEST", help=f"One of: {', '.join(TESTS)}.")]
TestOrPacket = Annotated[
    str,
    Argument(
        metavar="TEST", help=f"One of: {', '.join(TESTS)}. Or {PACKET}, for every picture test in each file."
    ),
]
Paths = Annotated[
    list[str] | None, Argument(metavar="PATH...", help="Files, or folders to search to any depth.")
]
Time = Annotated[str | None, Option(help="Clock: the time asked for.", show_default="11:10")]
Tolerances = Annotated[Path | None, Option(help="A TOML file of your site's tolerances.")]
Method = Annotated[
    str | None, Option(help="Pentagons: detector, or qip for the published areas.", show_default="detector")
]
Scales = Annotated[
    str | None,
    Option(
        help="The scales to report, such as moca_clock,shulman. Only these can send a row to review.",
        show_default="the usual ones",
    ),
]
ReviewBelow = Annotated[
    float | None,
    Option(
        help="A scale that is less likely than this to be right goes to review.",
        show_default=str(REVIEW_BELOW),
    ),
]
Loops = Annotated[Path | None, Option(help="Handwriting: a second table, with a row for each loop.")]
Jobs = Annotated[int | None, Option(min=1, help="Cores to read the drawings with.", show_default="all")]
Model = Annotated[Path | None, Option(help="A folder that `cogdraw train` wrote.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a file even if it is not an earlier output of the same kind.")
]

Data = Annotated[
    Path,
    Argument(
        metavar="DATA", help="A folder with a sub-folder for each label, a table of labels, or a study."
    ),
]
Reference = Annotated[
    Path | None, Option(metavar="DATA", help="Handwriting network: labelled recordings to compare with.")
]
LabelColumn = Annotated[str | None, Option(help="The table's column of labels.", show_default="label")]
Group = Annotated[
    str | None, Option(help="The table's column that says whose each drawing is.", show_default="participant")
]
SplitColumn = Annotated[
    str | None, Option(help="The table's column of train, validation and test.", show_default="split")
]
IgnoreColumn = Annotated[
    list[str] | None,
    Option(help="A column that only looks as if it named people or a split. Repeat it for more."),
]
Rater = Annotated[str | None, Option(help="For a study: this rater's scores, and not the agreed ones.")]
Scale = Annotated[str | None, Option(help="The score column that the labels are on, such as moca_clock.")]
MergeUpTo = Annotated[int | None, Option(help="Make this score and all below it one class.")]
Only = Annotated[str | None, Option(help="Keep only these classes, such as 4,5.")]
Seed = Annotated[int, Option(min=0, max=2**31, help="Seeds the splits and the training.")]
Preset = Annotated[
    str | None, Option(help="A paper's settings: resnet152, vgg16, densenet121 or inception-v3.")
]
Backbone = Annotated[str | None, Option(help="Any timm model.", show_default="resnet18")]
Lambda = Annotated[
    str | None, Option("--lambda", help="api-net: the weight of the ranking loss.", show_default="1")
]
Epsilon = Annotated[str | None, Option(help="api-net: the margin of the ranking loss.", show_default="0.005")]
Settings = Annotated[list[str] | None, Option("--set", help="Any of a method's settings, as name=value.")]

_PEN = "Pen recordings"
Axes = Annotated[
    str | None,
    Option(help="The coordinates that point right and up: x,y or x,-y or y,x.", rich_help_panel=_PEN),
]
TimeUnit = Annotated[str | None, Option(help="s, ms or us.", rich_help_panel=_PEN)]
UnitsPerMm = Annotated[float | None, Option(help="The files' units in a millimetre.", rich_help_panel=_PEN)]
Rate = Annotated[float | None, Option(help="Points a second, for files with no time.", rich_help_panel=_PEN)]
Ages = Annotated[
    Path | None, Option(help="A table of file and age, for an age-adjusted screen.", rich_help_panel=_PEN)
]


def of_pen(
    axes: str | None, time_unit: str | None, units_per_mm: float | None, rate: float | None, ages: Path | None
) -> dict[str, Any]:
    """The options of pen recordings, by the names that Python knows them by."""
    return {"axes": axes, "time_unit": time_unit, "units_per_mm": units_per_mm, "rate": rate, "ages": ages}
