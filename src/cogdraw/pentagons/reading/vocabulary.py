"""What the detector finds in a copy of the pentagons."""

from cogdraw.page.detector.vocabulary import Trait, Vocabulary

#: The classes of figure, by number of sides. 0 is round, and 7 stands for seven or more.
SIDES = (0, 3, 4, 5, 6, 7)
RAYS = 32

PENTAGONS = Vocabulary(
    side_px=160,
    maps=("figure", "overlap", "corner"),
    map_weights=(1.5, 2.0, 1.0),
    point_traits=(
        Trait("sides", "class", len(SIDES), 1.0),
        Trait("overlap_sides", "class", len(SIDES), 0.7),
        Trait("outline", "rays", RAYS, 0.25, unit_px=32),
        Trait("to_centre", "step", 2, 0.7, unit_px=32),
    ),
    view_traits=(Trait("is_copy", "class", 2, 0.2),),
)
