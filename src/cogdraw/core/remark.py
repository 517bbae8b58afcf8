"""Something said of a drawing, kept as data. Its sentence is made only when a person is to read it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Remark:
    #: Its kind, such as `face-open`. A program should compare this, since the sentence may be reworded.
    code: str
    #: The sentence, with `{what}` and `{size}` standing for those fields.
    wording: str
    #: The parts that it is about, in words. Text from outside goes here, and never into `wording`.
    what: str = ""
    #: The measure that went past its tolerance, if there is one.
    size: float | None = None
    #: Where it is in the page's pixels, as the complex number x + yj.
    place: complex | None = None
    #: The columns of the scales that it bears on. A doubt that names none bears on them all.
    scales: tuple[str, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        """The same for the same remark, whatever its size."""
        return self.code, self.what

    def __str__(self) -> str:
        return self.wording.format(what=self.what, size=self.size)
