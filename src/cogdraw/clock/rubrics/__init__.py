"""The scoring rules: a file for each, with its scales and a small pure function over the faults that `clock.faults` names."""

from cogdraw.clock.rubrics.ace3 import ACE3
from cogdraw.clock.rubrics.manos_wu import MANOS_WU
from cogdraw.clock.rubrics.minicog import MINICOG
from cogdraw.clock.rubrics.moca import MOCA
from cogdraw.clock.rubrics.rouleau import ROULEAU
from cogdraw.clock.rubrics.shulman import SHULMAN
from cogdraw.core.scale import with_parts

SCALES = with_parts([SHULMAN, MOCA, MINICOG, ROULEAU, ACE3, MANOS_WU])
