"""`cogdraw examples`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

import cogdraw
from cogdraw.core.errors import UsageError
from cogdraw.output.atomic import replacing
from cogdraw.output.terminal import say

_PACKAGE = Path(cogdraw.__file__).parent


def _bundled() -> dict[Path, bytes]:
    """A package's `examples` take the package's name, and its `examples_NAME` take that name."""
    found = {}
    for source in sorted(_PACKAGE.glob("*/examples*/")):
        name = source.name.partition("_")[2] or source.parent.name
        for file in filter(Path.is_file, source.rglob("*")):
            found[name / file.relative_to(source)] = file.read_bytes()
    return found


def examples(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Where to put them.")] = Path("examples"),
) -> None:
    """Copy the bundled simulated drawings into a folder, to try the other commands on."""
    files = _bundled()
    missing = [name for name in files if not (folder / name).exists()]
    for name in files.keys() - missing:
        if not (folder / name).is_file() or (folder / name).read_bytes() != files[name]:
            raise UsageError(f"{folder / name} differs from the example of that name. Choose another folder")
    for name in missing:
        with replacing(folder / name) as file:
            file.write(files[name])
    say(f"The examples are in {folder}: {', '.join(dict.fromkeys(name.parts[0] for name in files))}")
