"""What a test asks the detector to find."""

from dataclasses import dataclass
from typing import Literal

#: View pixels to a cell of the maps, and to a cell of the traits.
MAP_STRIDE = 4
TRAIT_STRIDE = 8


@dataclass(frozen=True)
class Trait:
    """Something said of a point or of the whole view: one of `size` classes, a step in x and y, or
    the distances to an outline along `size` evenly spread rays."""

    name: str
    kind: Literal["class", "step", "rays"]
    size: int
    #: Its weight in the training loss.
    weight: float
    #: Steps and rays are predicted in units of this many view pixels, to keep them near 1.
    unit_px: float = 1.0


@dataclass(frozen=True, eq=False)
class Vocabulary:
    side_px: int
    #: Each is a map of probabilities, which peaks at a kind of point or covers a kind of line.
    maps: tuple[str, ...]
    #: Each map's weight in the training loss.
    map_weights: tuple[float, ...]
    point_traits: tuple[Trait, ...]
    view_traits: tuple[Trait, ...]


def channels(traits: tuple[Trait, ...]) -> dict[str, slice]:
    """Where each trait lies among the network's output channels."""
    slices, start = {}, 0
    for trait in traits:
        slices[trait.name] = slice(start, start + trait.size)
        start += trait.size
    return slices
