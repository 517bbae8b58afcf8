"""A few small tables that say what a value holds, as text for a terminal and as HTML for a notebook."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Section:
    title: str = ""
    #: The first is the header. The first column holds names, and the others numbers.
    rows: Sequence[Sequence[str]] = ()
    notes: Sequence[str] = ()


def as_lines(sections: Iterable[Section]) -> list[str]:
    lines: list[str] = []
    for section in sections:
        lines += filter(None, [section.title])
        widths = [max(map(len, column)) for column in zip(*section.rows, strict=True)]
        for name, *cells in section.rows:
            lines.append("  ".join(["", name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip())
        lines += section.notes
    return lines


def as_html(sections: Iterable[Section]) -> str:
    parts = []
    for section in sections:
        if section.title:
            parts.append(f"<p><b>{escape(section.title)}</b></p>")
        if section.rows:
            header, *body = ([escape(cell) for cell in row] for row in section.rows)
            rows = "".join(
                f"<tr><th>{name}</th><td>{'</td><td>'.join(rest)}</td></tr>" for name, *rest in body
            )
            parts.append(f"<table><thead><tr><th>{'</th><th>'.join(header)}</th></tr></thead>{rows}</table>")
        parts += [f"<p>{escape(note)}</p>" for note in section.notes]
    return "\n".join(parts)


class Summarised(ABC):
    """A dataclass that derives from this needs `repr=False`."""

    @abstractmethod
    def _sections(self) -> Iterable[Section]: ...

    def lines(self) -> list[str]:
        return as_lines(self._sections())

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        return as_html(self._sections())
