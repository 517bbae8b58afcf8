import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests.drawings import clock, save

# For the processes that run the tests, which already take a core each.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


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


@pytest.fixture(scope="session")
def rated(tmp_path_factory):
    """A folder of clocks with one sub-folder for each of the Shulman scores 3, 4 and 5."""
    folder = tmp_path_factory.mktemp("rated")
    kinds = {"3_no_hands": {"hands": ()}, "4 spokes": {"spokes": 8}, "5": {}}
    for index, (name, plan) in enumerate(kinds.items()):
        for seed in range(8):
            save(clock(8 * index + seed, **plan), folder / name / f"{8 * index + seed:03}.png")
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
