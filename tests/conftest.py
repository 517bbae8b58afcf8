import subprocess
import sys
from pathlib import Path

import pytest

from tests.drawings import clock, save


@pytest.fixture(scope="session")
def data():
    """The real drawings, which are not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the validation data is not here")
    return folder


@pytest.fixture
def clock_file(tmp_path):
    return save(clock(), tmp_path / "in" / "clock.png")


@pytest.fixture
def cli(tmp_path):
    def run(*arguments, **options):
        command = [sys.executable, "-m", "cogdraw", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    return run
