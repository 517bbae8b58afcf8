"""A page is surveyed once, however many tests then look for their drawings on it."""

from dataclasses import dataclass

from cogdraw.core.page import Page
from cogdraw.page.cleaning.clean import clean
from cogdraw.page.cleaning.cleaned import Cleaned
from cogdraw.page.ink.figures import Figures
from cogdraw.page.ink.separate import Ink, separate
from cogdraw.pen.drawn import Drawn


@dataclass(frozen=True)
class Survey:
    cleaned: Cleaned
    #: Where there may be drawings.
    figures: Figures
    #: The strokes behind the ink, if the page was drawn from a pen recording.
    drawn: Drawn | None = None

    @property
    def page(self) -> Page:
        return self.cleaned.page

    @property
    def ink(self) -> Ink:
        return self.cleaned.ink


def survey_cleaned(cleaned: Cleaned, drawn: Drawn | None = None) -> Survey:
    return Survey(cleaned, Figures(cleaned.ink), drawn)


def survey(sheet: Page | Drawn) -> Survey:
    if isinstance(sheet, Page):
        return survey_cleaned(clean(sheet))
    # A recording has no paper to be damaged.
    return survey_cleaned(Cleaned(sheet.page, separate(sheet.page)), sheet)
