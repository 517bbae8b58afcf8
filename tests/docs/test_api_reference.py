import inspect
import re

import pytest

import cogdraw
from docs import make_api


def test_it_is_current():
    assert make_api.PAGE.read_text("utf-8") == make_api.page(), "run python docs/make_api.py"


def test_it_has_every_public_name():
    named = re.findall(r"^### `cogdraw\.(\w+)`", make_api.page(), re.MULTILINE)
    assert sorted([*named, "__version__"]) == sorted(cogdraw.__all__)


@pytest.mark.parametrize(
    "name", ["score", "score_files", "to_frame", "evaluate", "explain", "analyse_cohort"]
)
def test_every_argument_is_explained(name):
    function = getattr(cogdraw, name)
    arguments = inspect.signature(function).parameters
    assert [one for one in arguments if not re.search(rf"`{one}[`=]", function.__doc__)] == []
