"""What a page may hold. The networks' outputs are in these orders."""

from typing import Literal, get_args

#: `circle` is an empty printed circle; `picture` is any printed or drawn figure that belongs to no test here;
#: `answer` is a tick or a ringed word; `writing` is handwriting or a signature.
Kind = Literal[
    "clock",
    "pentagons",
    "cube",
    "trail",
    "scrawl",
    "circle",
    "picture",
    "text",
    "table",
    "answer",
    "writing",
    "sticker",
    "nothing",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
#: The kinds that are a test's, and those that are worth a close look.
TESTS = KINDS[: KINDS.index("scrawl")]
DRAWINGS = KINDS[: KINDS.index("picture")]
#: These are drawn only from a model, and a poor copy of one can look like the other.
COPIED: tuple[Kind, ...] = ("pentagons", "cube")
#: What is printed for a test to be drawn in.
BLANKS: dict[Kind, Kind] = {"clock": "circle"}

#: `both` is a person's pen in or over print, such as numerals in a printed face.
Maker = Literal["pen", "print", "both"]
MAKERS: tuple[Maker, ...] = get_args(Maker)
