"""Score what the page or a tablet sends, and add it to the study."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from cogdraw.batch.accounting import accounted_for
from cogdraw.core.errors import InputError, UsageError
from cogdraw.core.result import Result
from cogdraw.core.scorer import Job, Layout
from cogdraw.inputs import load
from cogdraw.output.scratch import scratch_folder
from cogdraw.study import names, owners, sheets
from cogdraw.study.intake import Intake, Taken
from cogdraw.study.metadata import without_metadata
from cogdraw.study.names import Owner
from cogdraw.study.origins import Arrival
from cogdraw.study.sql import Study, changing

MAX_UPLOAD_PAGES = 50


@dataclass(frozen=True)
class Upload:
    content: bytes
    #: It only identifies the upload: no file is ever named after it.
    name: str
    owner: Owner
    #: Whether the sender stated what was asked, such as the time; and the condition, if they stated that.
    asked_given: bool = False
    condition: str | None = None
    #: From a tablet: its sitting and its task.
    sitting: str | None = None
    task: str | None = None

    @property
    def arrival(self) -> Arrival:
        """Of its first page. Phones call every photo by one name, so an upload's place includes its owner."""
        digest = hashlib.sha256(self.content).hexdigest()
        if self.sitting is not None:
            path = f"{self.sitting}:{self.task}:{digest}"
        else:
            place = self.owner[:2] if self.owner.visit else digest
            path = f"upload:{names.fingerprint(names.of_file(self.name), place)}"
        return Arrival(path, self.name, 1, digest, self.owner, self.sitting, self.condition)


def scored(job: Job, upload: Upload) -> list[Result]:
    """The slow part, for which the study need not be locked."""
    with scratch_folder() as folder:
        file = Path(folder, "upload.svc" if upload.name.lower().endswith(".svc") else "upload")
        file.write_bytes(upload.content)
        pages = load.count_pages(file)
        if pages > MAX_UPLOAD_PAGES:
            raise InputError(
                f"the file has {pages} pages, and the page takes {MAX_UPLOAD_PAGES}. Add it with cogdraw score --study"
            )
        results: list[Result] = []
        for page in range(1, pages + 1):
            sheet = load.read_page(file, page)
            results += [
                replace(one, file=upload.name, page=page) for one in sheets.encoded(sheet, job.results(sheet))
            ]
    return list(accounted_for(results))


def take_in(study: Study, layouts: Sequence[Layout], upload: Upload, results: list[Result]) -> list[Taken]:
    """What became of each page. If one is refused, none is added."""
    intake, first = Intake(study, layouts, asked_given=upload.asked_given, in_person=True), upload.arrival
    with changing(study):
        owners.refuse_withdrawn(study, upload.owner.participant)
        taken = [
            intake.add(replace(first, number=number), list(of_page))
            for number, of_page in groupby(results, key=lambda result: result.page)
        ]
        if any(one.page is None for one in taken):
            raise UsageError("it belongs to a participant who was withdrawn from the study")
        if (
            len(taken) == 1
            and not taken[0].notices & {"known", "copy"}
            and (original := without_metadata(upload.content))
        ):
            study.execute("INSERT OR IGNORE INTO original VALUES (?, ?)", [taken[0].page, original])
    return taken
