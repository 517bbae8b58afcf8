import pytest

import cogdraw
from tests.learning.quick import afresh, cli, quick  # noqa: F401


@pytest.fixture(scope="module")
def ordinal(rated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "ordinal"
    cogdraw.train("clock", rated, folder)
    return folder
