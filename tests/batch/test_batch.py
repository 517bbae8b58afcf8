import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass

import numpy as np
import pytest

import cogdraw
from cogdraw import batch
from cogdraw.core.result import Result
from cogdraw.registry import scorer_for
from tests.drawings import clock, save


@dataclass(frozen=True)
class Fragile:
    """Its worker dies on a page of level 7 and hangs on one of 200, and it raises on one of 9."""

    def failed(self, cause):
        return Result(status="error", message=cause)

    def watched(self, results, say):
        return results

    def results(self, page):
        if page.grey[0, 0] == 7:
            os._exit(1)
        if page.grey[0, 0] == 200:
            time.sleep(600)
        if page.grey[0, 0] == 9:
            raise ZeroDivisionError
        return (Result(status="ok", message=str(page.grey[0, 0])),)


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


def test_a_page_that_hangs_costs_one_row(tmp_path, monkeypatch, request):
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath))
    files = [str(save(np.full((4, 4), level, np.uint8), tmp_path / f"{level}.png")) for level in (1, 200, 3)]
    results = list(batch.run(Fragile(), files, batch.Cores(2, timeout_s=5), pictures=False))
    assert [result.status for result in results] == ["ok", "error", "ok"]
    assert "stopped after 5 s" in results[1].message


@pytest.fixture
def cluster(tmp_path):
    """A scheduler's address, and its two worker processes."""
    distributed, file = pytest.importorskip("distributed"), tmp_path / "scheduler.json"

    def start(*arguments):
        common = [
            "--host",
            "127.0.0.1",
            "--scheduler-file",
            file,
            "--no-dashboard",
            "--dashboard-address",
            "127.0.0.1:0",
        ]
        return subprocess.Popen(
            [sys.executable, "-m", "dask", *arguments, *common], stderr=subprocess.DEVNULL
        )

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)),
    ]
    try:
        with distributed.Client(scheduler_file=str(file), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
        yield json.loads(file.read_text())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_rows_even_if_a_worker_is_killed(cluster, cli, tmp_path):
    address, workers = cluster
    pictures = [clock(seed) for seed in range(7)]
    files = [str(save(pictures[n % 7], tmp_path / "in" / f"{n:03}.png")) for n in range(150)]
    cli("score", "clock", "in", "--out", "local.csv")
    cli("score", "clock", "in", "--out", "cluster.csv", "--scheduler", address)
    assert (tmp_path / "cluster.csv").read_text() == (tmp_path / "local.csv").read_text()
    rows = []
    for result in batch.run(scorer_for("clock"), files, batch.Cores(scheduler=address), pictures=False):
        rows.append(result.row())
        if len(rows) == 20:
            workers[0].kill()
    assert rows == [result.row() for result in cogdraw.score_files("clock", files)]


def test_a_scheduler_beyond_loopback_needs_tls(monkeypatch, clock_file):
    monkeypatch.setitem(sys.modules, "distributed", None)  # So that nothing can connect.
    with pytest.raises(cogdraw.UsageError, match="tls://"):
        batch.run(
            scorer_for("clock"), [str(clock_file)], batch.Cores(scheduler="tcp://hpc.invalid:8786"), False
        )


def test_a_batch_ends_where_there_is_no_pgrep(cli):
    done = cli("score", "handwriting", "--examples", env=os.environ | {"PATH": ""}, timeout=120)
    assert (done.returncode, "pgrep" in done.stderr) == (0, False), done.stderr
