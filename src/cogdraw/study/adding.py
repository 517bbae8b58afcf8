"""Score files into a study. Run again after a kill, it goes on where it stopped, with nothing doubled."""

import io
import time
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image

from cogdraw import batch
from cogdraw.inputs.content import digest_of
from cogdraw.output.tables import encodable
from cogdraw.picture import Shown
from cogdraw.result import Result
from cogdraw.scorer import Reader
from cogdraw.study import changes, drawings
from cogdraw.study.changes import Identity
from cogdraw.study.database import Study, changing
from cogdraw.study.sheets import Keeping
from cogdraw.study.visits import Visits

#: Results are saved this often, in short transactions, so that the page is never kept waiting.
_SAVE_EVERY_S, _SAVE_EVERY = 0.5, 40


class _StoredPicture(Shown):
    def __init__(self, jpeg: bytes) -> None:
        self.jpeg = jpeg

    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg))

    @property
    def wide(self) -> bool:
        return self.image().width > 1.4 * self.image().height


def score_into(
    study: Study,
    reader: Reader,
    files: Sequence[str],
    visits: Visits | None,
    cores: batch.Cores,
    pictures: bool,
    afresh: bool = False,
    corrects: bool = False,
) -> Iterator[Result]:
    """Every page's result, in order. One that the study already has comes from there, unless `afresh`.

    With `corrects`, `visits` replaces the participants and visits that the study has.
    """
    layout = reader.layout
    content = lru_cache(4096)(digest_of)

    def identity(file: str, page: int) -> Identity:
        return Identity(layout.test, encodable(str(Path(file).resolve())), page, content(file))

    def stored(file: str, page: int) -> Result | None:
        known = changes.find(study, identity(file, page))
        if known is None or not changes.is_current(known, layout):
            return None
        evidence = drawings.picture(study, known.id, "evidence") if pictures else None
        picture = _StoredPicture(evidence[0]) if evidence else None
        return reader.result_type(
            file=file, page=page, scores=known.scores, doubts=known.doubts, picture=picture, **known.fields
        )

    def save() -> None:
        with changing(study):
            for result in unsaved:
                number = changes.add_score(study, identity(result.file, result.page), result, layout)
                if visit := visits and visits(result.file, result.page):
                    changes.complete(study, number, *visit, corrects)
        unsaved.clear()

    unsaved: list[Result] = []
    saved_at = time.monotonic()
    for result in batch.run(Keeping(reader), files, cores, pictures=True, known=None if afresh else stored):
        unsaved.append(result)
        if len(unsaved) >= _SAVE_EVERY or time.monotonic() - saved_at > _SAVE_EVERY_S:
            save()
            saved_at = time.monotonic()
        yield result
    save()
