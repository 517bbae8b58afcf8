"""`python docs/make_api.py` writes `api.md` from the docstrings, and from the `#:` comments above fields."""

import inspect
import re
from pathlib import Path
from pkgutil import resolve_name
from textwrap import fill
from typing import Any

import cogdraw

PAGE = Path(__file__).with_name("api.md")
_OPENING = """# Python reference

<!-- Made by `python docs/make_api.py`. Change the docstrings, and not this file. -->

[Using cogdraw from Python](python.md) shows these at work. What the manual does not mention may change in any release.
"""
_RESULT = (
    "file page status message doubtful confidence version model test condition scores score faults doubts "
    "findings notes picture drawings prediction probability predictions row"
)
_ESTIMATES = "estimates to_frame"
#: Under each heading: where each function or class is, and the members of it that users may rely on.
CONTENTS: dict[str, dict[str, str]] = {
    "Scoring": {"cogdraw:score": "", "cogdraw:score_files": "", "cogdraw:to_frame": ""},
    "Research": {
        "cogdraw:evaluate": "",
        "cogdraw:train": "",
        "cogdraw:explain": "",
        "cogdraw:analyse_cohort": "",
    },
    "What scoring returns": {
        "cogdraw:Result": _RESULT,
        "cogdraw:Score": "scale points out_of faults reasons confidence doubtful",
        "cogdraw.core.fault:Fault": "code scales size place",
        "cogdraw.core.doubt:Doubt": "code scales size place",
        "cogdraw.core.picture:Illustration": "image save",
        "cogdraw:Prediction": "model label probability by_class classes probabilities interval explanation",
        "cogdraw.core.prediction:Explanation": "contributions heat figure values",
    },
    "What `evaluate` and `train` return": {
        "cogdraw.learning.evaluation.evaluation:Evaluation": "test scheme tested notes to_frame predictions thresholds",
        "cogdraw.learning.evaluation.harness:Tested": "title settings estimates by_split review_share ok_and_wrong_share",
        "cogdraw.learning.numeric.evaluation:NumericEvaluation": f"test scheme notes {_ESTIMATES} predictions",
        "cogdraw.learning.folder:Manifest": f"test method label classes counts {_ESTIMATES}",
        "cogdraw.learning.estimate:Estimate": "",
    },
    "What `analyse_cohort` returns": {
        "cogdraw.cohort.results:Analyses": "to_frame differences",
        "cogdraw.cohort.results:Analysis": "fit differences fit_with_waiting warning",
        "cogdraw.cohort.fit:Fit": "model coefficients centres notes intercept_sd slope_sd residual_sd",
        "cogdraw.cohort.fit:NoFit": "why",
        "cogdraw.cohort.fit:Coefficient": "",
        "cogdraw.cohort.waiting:Difference": "measure trait used waiting used_drawings waiting_drawings ci_low ci_high p",
    },
    "Errors": {f"cogdraw:{kind}Error": "" for kind in ("Cogdraw", "Input", "Usage", "Output")},
}


def _call(name: str, function: Any) -> str:
    """Without annotations, which name types that a user never writes."""
    shown = [
        one.replace(
            annotation=one.empty,
            default=None if callable(one.default) and one.default is not one.empty else one.default,
        )
        for one in inspect.signature(function).parameters.values()
        if one.name != "self"
    ]
    return f"{name}{inspect.Signature(shown)}"


def _comment_on(kind: type, field: str) -> str:
    for base in kind.__mro__:
        if field in vars(base).get("__annotations__", {}):
            found = re.search(rf"((?:^    #: .*\n)+)    {field}:", inspect.getsource(base), re.MULTILINE)
            return found[1].replace("#:", "") if found else ""
    return ""


def _member(kind: type, name: str) -> str:
    comment, member = _comment_on(kind, name), getattr(kind, name, None)
    is_field = name in getattr(kind, "__dataclass_fields__", {})
    if not (text := comment if is_field else inspect.getdoc(member)):
        raise ValueError(f"{kind.__name__}.{name} is in the reference, and has no description")
    return f"| `{_call(name, member) if inspect.isfunction(member) else name}` | {' '.join(text.split())} |"


def _entry(place: str, members: str) -> str:
    thing, name = resolve_name(place), place.partition(":")[2]
    name = f"cogdraw.{name}" if name in cogdraw.__all__ else name
    parts = [f"### `{name}`"]
    if inspect.isfunction(thing):
        parts.append(f"```python\n{fill(_call(name, thing), 100, subsequent_indent='    ')}\n```")
    parts.append(inspect.cleandoc(thing.__doc__))
    if members:
        rows = (_member(thing, member) for member in members.split())
        parts.append("\n".join(["| Member | Meaning |", "|---|---|", *rows]))
    return "\n\n".join(parts)


def page() -> str:
    sections = [
        "\n\n".join([f"## {heading}", *(_entry(place, members) for place, members in entries.items())])
        for heading, entries in CONTENTS.items()
    ]
    return _OPENING + "\n" + "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
