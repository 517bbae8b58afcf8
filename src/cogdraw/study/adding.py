"""Score files into a study. Run again after a kill, it goes on where it stopped, with nothing doubled."""

import io
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from PIL import Image

from cogdraw import batch
from cogdraw.core.content import digest_of
from cogdraw.core.picture import Illustration
from cogdraw.core.result import Result
from cogdraw.core.scorer import Scoring
from cogdraw.output.tables import encodable
from cogdraw.study import changes, drawings, owners
from cogdraw.study.database import Study, changing
from cogdraw.study.identity import Identity, before_moving, find, follow_move, note_current
from cogdraw.study.removal import was_removed
from cogdraw.study.sheets import Encoding
from cogdraw.study.visits import Visits

#: Results are saved this often, in short transactions, so that the page is never kept waiting.
_SAVE_EVERY_S, _SAVE_EVERY = 0.5, 40
_NOTICES = {
    "removed": "Pages that were removed from the study, and not added again",
    "corrected": "Pages moved to another participant or visit",
    "disagrees": "Pages that keep the participant and visit that they have in the study",
    "shared": "Identical files under different participants",
}


class _StoredPicture(Illustration):
    def __init__(self, jpeg: bytes) -> None:
        self._jpeg = jpeg

    def image(self) -> Image.Image:
        return Image.open(io.BytesIO(self.jpeg))

    @property
    def wide(self) -> bool:
        return self.image().width > 1.4 * self.image().height


def score_into(
    study: Study,
    scorer: Scoring,
    files: Sequence[str],
    visits: Visits | None,
    cores: batch.Cores,
    say: Callable[[str], object],
    pictures: bool,
    pages: Collection[int] = (),
    afresh: bool = False,
    corrects: bool = False,
) -> Iterator[Result]:
    """Every page's result, in order. One that the study already has comes from there, unless `afresh`.

    With `corrects`, `visits` replaces the participants and visits that the study has, as it does for a renamed file.
    """
    layout = scorer.layout
    content = lru_cache(4096)(digest_of)

    def identity(file: str, page: int) -> Identity:
        return Identity(layout.test, encodable(str(Path(file).resolve())), page, content(file))

    def stored(file: str, page: int) -> tuple[Result, ...]:
        known = find(study, before_moving(study, identity(file, page), content))
        if known is None or not changes.is_current(known, layout):
            return ()
        evidence = drawings.picture(study, known.id, "evidence") if pictures else None
        scales = {scale.column for scale in scorer.test.scales}
        result = scorer.test.result_type(
            file=file,
            page=page,
            every_score=known.scores,
            unreported=tuple(scales - known.fields.keys()),
            doubts=known.doubts,
            picture=_StoredPicture(evidence[0]) if evidence else None,
            **{name: value for name, value in known.fields.items() if name not in scales},
        )
        return (result,)

    def owner(file: str, page: int) -> owners.Owner:
        return (visits and visits(file, page)) or (None, None)

    def add(result: Result) -> str:
        key, said = identity(result.file, result.page), owner(result.file, result.page)
        earlier = follow_move(study, key, encodable(result.file), content)
        if was_removed(study, key, said[0]) and find(study, key) is None:
            return "removed"
        number = changes.add_score(study, key, result, layout)
        renamed = earlier != key.path and owner(earlier, result.page) != said
        outcome = owners.complete(study, number, said, corrects or renamed)
        note_current(study, number)
        return outcome

    def save() -> None:
        with changing(study):
            for result in unsaved:
                outcomes[add(result)].append(result.file)
        unsaved.clear()

    unsaved: list[Result] = []
    outcomes: dict[str, list[str]] = defaultdict(list)
    save()  # Nothing yet, but a study that cannot be written is refused before the work.
    saved_at = time.monotonic()
    for result in batch.run(Encoding(scorer), files, cores, True, None if afresh else stored, pages, say):
        unsaved.append(result)
        if len(unsaved) >= _SAVE_EVERY or time.monotonic() - saved_at > _SAVE_EVERY_S:
            save()
            saved_at = time.monotonic()
        yield result
    save()
    outcomes["shared"] = [" and ".join(names) for names in owners.under_several_people(study)]
    for outcome, notice in _NOTICES.items():
        if found := outcomes[outcome]:
            say(f"{notice}: {len(found):,}, such as {found[0]}")
