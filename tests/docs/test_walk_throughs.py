"""Follow each walk-through as its reader would, from top to bottom in an empty folder.

What happens to a fenced block depends on the word after its backticks:

- none, or `sh`: bash runs it, and every command must succeed;
- `python`: it is run, and sees the names that the page's earlier blocks made;
- `text`: the block before it must have printed each of its lines, in which `...` stands for anything;
- `csv title="people.csv"`, or any other kind with a title: it is saved under that name.

A block that cannot be run here, such as `cogdraw serve`, has the line `<!-- not run -->` just above it.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import cogdraw

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [
    "digital-clock.md",
    "first-visit.md",
    "archive.md",
    "your-raters.md",
    "python.md",
]
_BLOCK = re.compile(
    r"^(<!-- not run -->\n+)?```(\w*)(?: title=\"(.+?)\")?\n(.*?)^```$", re.MULTILINE | re.DOTALL
)


def _run_in_bash(commands):
    script = f'set -euo pipefail\ncogdraw() {{ "$PYTHON" -m cogdraw "$@"; }}\n{commands}'
    own = {"PYTHON": sys.executable, "PYTHONPATH": str(Path(cogdraw.__file__).parents[1]), "PYTHONUTF8": "1"}
    done = subprocess.run(["bash", "-c", script], env=os.environ | own, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{commands}\n{done.stderr}"
    return done.stdout + done.stderr


def _shows(printed, line):
    pattern = ".*".join(map(re.escape, " ".join(line.split()).split("...")))
    return any(re.fullmatch(pattern, " ".join(found.split())) for found in printed.splitlines())


def follow(page, capsys):
    """Gives the number of blocks that were run."""
    names, printed, count = {}, "", 0
    for not_run, kind, title, body in _BLOCK.findall(page):
        if not_run:
            printed = ""
        elif title:
            Path(title).write_text(body, "utf-8")
        elif kind == "text":
            for line in filter(str.strip, body.splitlines()):
                assert _shows(printed, line), f"{line!r} was not printed:\n{printed}"
        elif kind == "python":
            exec(body, names)
            printed, count = capsys.readouterr().out, count + 1
        else:
            assert kind in ("", "sh"), f"a block of {kind} needs a title, or <!-- not run --> above it"
            printed, count = _run_in_bash(body), count + 1
    return count


@pytest.mark.parametrize("name", PAGES)
def test_a_walk_through_works_as_written(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (DOCS / name).read_text("utf-8")
    assert follow(page, capsys)
    assert all((DOCS / picture).is_file() for picture in re.findall(r"!\[.*?\]\((.+?)\)", page, re.DOTALL))


@pytest.mark.parametrize("page", ["```\nfalse\ntrue\n```", "```sh\necho 1 of 2\n```\n```text\n2 of ...\n```"])
def test_a_failed_command_or_other_output_is_noticed(page, capsys):
    with pytest.raises(AssertionError):
        follow(page, capsys)
