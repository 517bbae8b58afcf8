"""A page is surveyed once, however many tests then look for their drawings on it."""

from dataclasses import dataclass

from cogdraw.core.page import Page
from cogdraw.page.ink.figures import Figures
from cogdraw.page.ink.separate import Ink, separate
from cogdraw.pen.drawn import Drawn


@dataclass(frozen=True)
class Survey:
    page: Page
    ink: Ink
    #: Where there may be drawings.
    figures: Figures
    #: The strokes behind the ink, if the page was drawn from a pen recording.
    drawn: Drawn | None = None


def survey(sheet: Page | Drawn) -> Survey:
    page, drawn = (sheet, None) if isinstance(sheet, Page) else (sheet.page, sheet)
    ink = separate(page)
    return Survey(page, ink, Figures(ink), drawn)
