"""The wire cube's eight corners and twelve lines, numbered once for the reader, the rubrics and the simulator.

A corner's number is a sum: 1 if it is on the right, 2 if it is at the top, and 4 if it is on the back face.
"""

from itertools import permutations

import numpy as np

from cogdraw.core.geometry import Indices, Points

#: The two corners of each line: four lines across, then four upright, then four that recede.
LINES: Indices = np.array(
    [(corner, corner + step) for step in (1, 2, 4) for corner in range(8) if not corner & step]
)
#: The three sets of lines that should be parallel, as rows of `LINES`.
SETS: Indices = np.arange(12).reshape(3, 4)
#: For each corner, whether it lies one step across, one step up and one step back.
STEPS: Indices = (np.arange(8)[:, None] >> np.arange(3)) & 1


def corners_of(across: complex, up: complex, back: complex) -> Points:
    """The corners of the box that these three steps span, about its centre."""
    return np.asarray((STEPS - 0.5) @ np.array([across, up, back]))


def steps_of(corners: Points) -> Points:
    """The twelve lines as steps, set by set."""
    return np.asarray(np.diff(corners[LINES])[SETS, 0])


def receding_last(corners: Points) -> Points:
    """Renumbered so that the last set recedes: it is the shortest, and the other two are the squarest."""
    steps = steps_of(corners).mean(1).tolist()
    lengths = [max(abs(step), 1e-3) for step in steps]

    def unlikeness(order: tuple[int, ...]) -> float:
        across, up, back = order
        slant = abs((steps[across] * steps[up].conjugate()).real) / (lengths[across] * lengths[up])
        return float(slant + lengths[back] / max(lengths))

    return np.asarray(corners[STEPS @ 2 ** np.array(min(permutations(range(3)), key=unlikeness))])
