"""The pictures and recordings that a study holds, as files again."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PurePosixPath

from cogdraw.core.content import digest_of
from cogdraw.core.errors import UsageError
from cogdraw.inputs import load
from cogdraw.output.atomic import writing_to
from cogdraw.output.scratch import scratch_folder
from cogdraw.output.tables import write_csv_row
from cogdraw.study import origins, owners, sheets
from cogdraw.study.sql import Study, column, value

INDEX = "files.csv"
_INDEX_COLUMNS = ("file", "participant", "visit", "drawings", "kept", "came_from", "page")
_SUFFIXES = {"InkML": ".inkml", "pointer JSON": ".json", "points": ".txt"}


def _plain(name: str) -> str:
    """Safe as one part of a path, on any system."""
    plain = re.sub(r"[^\w.-]+", "_", name)[:50].strip(".") or "_"
    return f"_{plain}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", plain) else plain


def _file_of(study: Study, page: int, digests: origins.Digests) -> tuple[Path, int] | None:
    """The file that it was read from, with the first of its pages, if that is unchanged and all of it is this visit's."""
    for origin in origins.of_page(study, page):
        path = origin["path"]
        if origins.on_disk(path) and origins.still_there(origin, digests):
            pages = column(
                study,
                "SELECT o.page FROM origin o JOIN page p ON p.id = o.page WHERE o.path = ? AND o.content = ? "
                "AND p.visit IS (SELECT visit FROM page WHERE id = ?)",
                [path, origin["content"], page],
            )
            if len(pages) == load.count_pages(Path(path)):
                return Path(path), min(pages)
    return None


def original(study: Study, page: int, digests: origins.Digests = digest_of) -> tuple[str, bytes | Path, str]:
    """A name for it, its content, and how far that is what came in. The pages of one file may share all three."""
    if found := _file_of(study, page, digests):
        file, first = found
        return f"{first}-{_plain(file.stem)}.{_plain(file.suffix)}", file, "as it came"
    sheet = sheets.stored(study, page)
    came = PurePosixPath(value(study, "SELECT file FROM page WHERE id = ?", [page]).replace("\\", "/"))
    content, kept = value(study, "SELECT data FROM original WHERE page = ?", [page]), "full size"
    if not sheets.is_picture(sheet):
        # The suffix .svc is how that format is told from other lists of points.
        suffix = ".svc" if came.suffix.lower() == ".svc" else _SUFFIXES[sheet.kind]
        return f"{page}-{_plain(came.stem)}{suffix}", sheet.data, "as it came"
    if content is None:
        content, kept = sheets.to_show(sheet)[0], "as scored"
    suffix = ".png" if content.startswith(b"\x89PNG") else ".jpg"
    return f"{page}-{_plain(came.stem)}{suffix}", content, kept


def bytes_of(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def originals(study: Study, participant: str | None = None) -> Iterator[tuple[str, bytes]]:
    """Each page under a folder for its participant and visit, and last a table of them all."""
    name = participant and owners.known_name(study, participant)
    if participant is not None and name is None:
        raise UsageError(f"the study has no participant {participant!r}")
    pages = study.execute(
        "SELECT p.* FROM owned_page p JOIN sheet ON sheet.page = p.id "
        "WHERE ?1 IS NULL OR participant_name = ?1 ORDER BY p.id",
        [name],
    ).fetchall()
    index = io.BytesIO()
    write_csv_row(index, _INDEX_COLUMNS)
    # Two identifiers may differ only in what a folder's name cannot hold, and must not share one.
    sharing: dict[str, list[int]] = defaultdict(list)
    written: set[str] = set()
    digests = lru_cache(digest_of)
    for page in pages:
        who, visit = page["participant_name"], page["visit_name"]
        folder = _plain(who or "no participant")
        if page["participant"] not in (others := sharing[folder.casefold()]):
            others.append(page["participant"])
        if place := others.index(page["participant"]):
            folder += f"~{place + 1}"
        file, content, kept = original(study, page["id"], digests)
        path = "/".join(filter(None, (folder, visit and _plain(visit), file)))
        drawn = column(study, "SELECT id FROM drawing WHERE page = ?", [page["id"]])
        on_disk = (one["path"] for one in origins.of_page(study, page["id"]) if origins.on_disk(one["path"]))
        source = next(on_disk, page["file"])
        write_csv_row(index, [path, who, visit, " ".join(map(str, drawn)), kept, source, page["number"]])
        if path not in written:
            written.add(path)
            yield path, bytes_of(content)
    yield INDEX, index.getvalue()


def write_originals(study: Study, folder: Path, participant: str | None = None) -> int:
    """The folder appears whole or not at all. Returns the number of files, apart from the table."""
    target, count = folder.resolve(), 0
    with writing_to(folder):
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise UsageError(f"{folder} is not an empty folder. Give --originals a new one")
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with scratch_folder(target.parent) as scratch:
            scratch.chmod(0o700)
            for name, content in originals(study, participant):
                (scratch / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / name).write_bytes(content)
                count += name != INDEX
            if target.exists():
                target.rmdir()
            scratch.rename(target)
    return count
