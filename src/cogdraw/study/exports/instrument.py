"""A form to add to a REDCap project. Never a data dictionary, since uploading one replaces all of a project's forms."""

import csv
import io
import zipfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cogdraw.output.earlier import reading_as, would_be_lost
from cogdraw.output.tables import write_csv_row

_DICTIONARY = (
    "Variable / Field Name|Form Name|Section Header|Field Type|Field Label|Choices, Calculations, OR Slider Labels|Field Note|"
    "Text Validation Type OR Show Slider Number|Text Validation Min|Text Validation Max|Identifier?|"
    "Branching Logic (Show field only if...)|Required Field?|Custom Alignment|Question Number (surveys only)|"
    "Matrix Group Name|Matrix Ranking?|Field Annotation"
)


class Field(NamedTuple):
    label: str
    kind: str = "text"
    choices: str = ""
    validation: str = ""

    @classmethod
    def of_choices(cls, label: str, kind: str, labels: Mapping[int, object]) -> "Field":
        return cls(label, kind, " | ".join(f"{code}, {text}" for code, text in labels.items()))


@dataclass(frozen=True)
class Instrument:
    #: The form is called this, after `cogdraw_`.
    name: str
    fields: Mapping[str, Field]
    #: Fields that it would have had under other options.
    optional: Collection[str] = ()

    @property
    def form(self) -> str:
        return f"cogdraw_{self.name}"

    @property
    def columns(self) -> list[str]:
        """Those of an import. The last is the form's status: 0 incomplete, 1 unverified, 2 complete."""
        return [*self.fields, f"{self.form}_complete"]

    def beside(self, table: Path) -> Path:
        return table.with_name(f"{table.stem}-{self.name}-instrument.zip")

    def zipped(self) -> bytes:
        table, content, header = io.BytesIO(), io.BytesIO(), _DICTIONARY.split("|")
        write_csv_row(table, header)
        for name, field in self.fields.items():
            cells = [name, self.form, "", field.kind, field.label, field.choices, "", field.validation]
            write_csv_row(table, cells + [""] * (len(header) - len(cells)))
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("instrument.csv", table.getvalue())
        return content.getvalue()

    def check(self, path: Path) -> None:
        """Refuse anything at `path` but this instrument, with no field that someone else has added."""
        if not path.exists():
            return
        with reading_as(path, "an instrument"), zipfile.ZipFile(path) as archive:
            parts, table = archive.namelist(), archive.read("instrument.csv").decode("utf-8-sig")
            fields = {row[0] for row in list(csv.reader(io.StringIO(table)))[1:] if row}
        if len(parts) > 1 or not fields <= {*self.fields, *self.optional}:
            raise would_be_lost(path, "is not an instrument as cogdraw wrote it")
