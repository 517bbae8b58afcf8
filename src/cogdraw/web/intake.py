"""Score what the page or a tablet sends, and add it to the study."""

import hashlib
from dataclasses import replace
from pathlib import Path

from cogdraw.batch.accounting import accounted_for
from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.scorer import Scoring
from cogdraw.inputs import load
from cogdraw.output.scratch import scratch_folder
from cogdraw.study import changes, owners
from cogdraw.study.database import Study, changing
from cogdraw.study.identity import Identity
from cogdraw.study.sheets import Encoding

MAX_UPLOAD_PAGES = 50


def take_in(
    study: Study,
    scorer: Scoring,
    content: bytes,
    path: str,
    name: str,
    participant: str | None,
    visit: str | None,
) -> list[int]:
    """The drawings' numbers. `path` and `name` only identify it: no file is ever named after them."""
    participant, visit = owners.clean_name(participant, "participant"), owners.clean_name(visit, "visit")
    with scratch_folder() as folder:
        file = Path(folder, "upload")
        file.write_bytes(content)
        pages = load.count_pages(file)
        if pages > MAX_UPLOAD_PAGES:
            raise InputError(
                f"the file has {pages} pages, and the page takes {MAX_UPLOAD_PAGES}. Add it with cogdraw score --study"
            )
        results = [
            replace(result, file=name, page=page)
            for page in range(1, pages + 1)
            for result in Encoding(scorer).results(load.read_page(file, page))
        ]
    layout, digest, numbers = scorer.layout, hashlib.sha256(content).hexdigest(), []
    with changing(study):
        for result in accounted_for(results):
            numbers.append(
                changes.add_score(study, Identity(layout.test, path, result.page, digest), result, layout)
            )
            if owners.complete(study, numbers[-1], (participant, visit)) == "disagrees":
                known = changes.existing(study, numbers[-1])
                raise UsageError(
                    f"it is already in the study, for participant {known.participant}, visit {known.visit}. "
                    "If that is wrong, open it there and change whose it is"
                )
    return numbers
