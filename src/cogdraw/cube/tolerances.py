"""Every number that the cube's rules depend on. The published rules give none, so these are cogdraw's own."""

from dataclasses import dataclass

from cogdraw.core.tolerances import SiteTolerances


@dataclass(frozen=True)
class Tolerances(SiteTolerances):
    """A `_pct` is a share of the cube's side unless it says otherwise."""

    #: A line counts as drawn if this share of its own length has ink.
    line_drawn_pct: float = 50
    #: A receding line must leave the faces' lines at this share of the angle at which the others do.
    receding_slant_pct: float = 38
    #: A line may stop this far short of its corner.
    gap_pct: float = 14
    #: A line may be broken for this far on its way, as when a pen skips.
    break_pct: float = 22
    #: Other ink on the cube is an added line from this length up.
    added_line_pct: float = 33
    #: How far the lines of a set may differ in direction. Those that recede are short, so they are allowed more.
    parallel_deg: float = 23
    receding_parallel_deg: float = 40
    #: The longest line of a set over its shortest.
    length_ratio: float = 1.8
    receding_length_ratio: float = 2.8
    #: The cube looks flat if its receding lines are shorter than this, or nearer than this to another set.
    depth_pct: float = 12
    slant_deg: float = 12
    #: How far the receding lines may be turned from the model's. A mirror image is turned by about 90.
    facing_deg: float = 50
    #: How the model recedes, anticlockwise from the right, when it is not in the picture.
    model_recedes_deg: float = 45
    #: A cube's general shape needs this many of its lines, and this share of the ink to lie on them.
    shape_lines: float = 7
    shape_ink_pct: float = 70
    #: No hand keeps this close to straight lines, so such a cube, if they are parallel too, is printed or ruled.
    printed_waver_pct: float = 0.12
