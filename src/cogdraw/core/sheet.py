"""What a test is given."""

from cogdraw.core.page import Page
from cogdraw.core.recording import Recording

#: A page of a picture, or a pen recording.
Sheet = Page | Recording
