"""The order in which a page is cleaned."""

from cogdraw.core.page import Page
from cogdraw.page.cleaning.cleaned import Cleaned
from cogdraw.page.ink.separate import separate


def clean(page: Page) -> Cleaned:
    return Cleaned(page, separate(page))
