"""What the detector finds on a clock."""

from cogdraw.page.detector.vocabulary import Trait, Vocabulary

#: The numbers that people write on a dial: hours, hours counted on past 12, and minutes.
VALUES = (*range(25), *range(25, 61, 5))
#: What else a mark may be. The close reader's classes are `VALUES` and then these.
NO_NUMERAL, STRUCK_OUT, UNKNOWN_SCRIPT = range(len(VALUES), len(VALUES) + 3)
MARK_CLASSES = UNKNOWN_SCRIPT + 1
#: The close reader is shown a square of this side, which spans this many times a numeral's height.
MARK_SIDE_PX, MARK_SPAN = 48, 2.8
#: Hands are counted up to this many.
MANY_HANDS = 4

CLOCK = Vocabulary(
    side_px=192,
    maps=("numeral", "tip", "tail", "written_time", "rim", "spoke", "tick", "hand", "withdrawn"),
    map_weights=(1.0, 2.5, 1.0, 1.0, 0.25, 0.2, 0.2, 0.3, 0.2),
    point_traits=(
        Trait("value", "class", len(VALUES), 2.0),
        Trait("roman", "class", 2, 0.2),
        Trait("upward", "step", 2, 0.3, unit_px=16),
        Trait("to_tail", "step", 2, 1.0, unit_px=32),
        Trait("arrow", "class", 2, 0.1),
    ),
    view_traits=(
        Trait("is_clock", "class", 2, 0.2),
        # Quarter turns clockwise by which the view lies askew.
        Trait("quarter_turns", "class", 4, 0.2),
        Trait("hands", "class", MANY_HANDS + 1, 0.3),
        Trait("unknown_script", "class", 2, 0.2),
    ),
)
