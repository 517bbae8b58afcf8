"""A packet's row."""

from dataclasses import dataclass, field

from cogdraw.clock.declaration import CLOCK
from cogdraw.core.result import NOT_A_COLUMN, Result
from cogdraw.core.scale import Scale
from cogdraw.cube.declaration import CUBE
from cogdraw.packet.items import ITEMS
from cogdraw.trail.declaration import TRAIL

VISUOSPATIAL = Scale(
    "moca_visuospatial",
    "MoCA visuospatial",
    (0, 1, 2, 3, 4, 5),
    parts=(TRAIL.scale("moca_trail"), CUBE.scale("moca_cube"), *CLOCK.scale("moca_clock").parts),
    rated=False,
)


@dataclass(frozen=True, kw_only=True)
class PacketResult(Result):
    """Every scale under its own name. A test that the file lacks leaves its columns empty."""

    scales = (VISUOSPATIAL, *(item.scale(scale) for item in ITEMS for scale in item.test.scales))

    #: The row is of the whole file.
    page: int = field(default=1, metadata=NOT_A_COLUMN)
    #: The items that were found, such as `clock` and `copy_clock`, and the page of each.
    tests_found: tuple[str, ...] | None = None
    pages_found: tuple[int, ...] | None = None
