import os
from dataclasses import dataclass

import numpy as np

import cogdraw
from cogdraw import batch
from cogdraw.result import Result
from tests.drawings import clock, save


@dataclass(frozen=True)
class Fragile:
    """Its worker dies on a page of level 7, and it raises on a page of level 9."""

    result_type = Result
    model = "fragile"

    def __call__(self, page):
        if page.grey[0, 0] == 7:
            os._exit(1)
        if page.grey[0, 0] == 9:
            raise ZeroDivisionError
        return Result(status="ok", message=str(page.grey[0, 0]))


def test_workers_give_the_same_rows_in_the_same_order(tmp_path):
    for seed in range(30):
        save(clock(seed), tmp_path / f"{seed:02}.png")
    alone, shared = ([r.row() for r in cogdraw.score_files("clock", tmp_path, jobs=jobs)] for jobs in (1, 2))
    assert len(alone) == 30
    assert alone == shared


def test_a_page_that_kills_its_worker_costs_one_row(tmp_path, monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    files = [str(save(np.full((4, 4), level, np.uint8), tmp_path / f"{level}.png")) for level in range(60)]
    results = list(batch.run(Fragile(), files, batch.Cores(2), pictures=False))
    assert [result.file for result in results] == files
    assert [level for level, result in enumerate(results) if result.message != str(level)] == [7, 9]
    assert "died" in results[7].message
    assert "ZeroDivisionError" in results[9].message
