"""Where a form puts its circles. No published form is reproduced: each layout is drawn by lot."""

import numpy as np
from numpy.random import Generator

from cogdraw.core.geometry import Floats, Points, distances
from cogdraw.trail.order import COUNT

#: In radii: between two centres, and between a centre and a link that passes it.
_APART, _CLEAR = 3.6, 2.0
_TRIES = 48


def _meet(start: Points, end: Points, other_start: Points, other_end: Points) -> Floats:
    """Whether two straight links cross. The arguments broadcast."""

    def parts(a: Points, b: Points, c: Points, d: Points) -> Floats:
        return np.asarray(((c - a) * np.conj(b - a)).imag * ((d - a) * np.conj(b - a)).imag < -1e-12)

    return np.asarray(
        np.logical_and(parts(start, end, other_start, other_end), parts(other_start, other_end, start, end))
    )


def random_layout(rng: Generator, radius: float) -> tuple[Points, float]:
    """Centres in the unit square, which a straight line joins in order without touching any other.

    Also their radius, which is smaller than the one asked for if they would not fit.
    """
    room = np.array([1.0, rng.uniform(0.8, 1)])[:: rng.choice([-1, 1])] - 4.4 * radius
    centres: list[complex] = []
    while len(centres) < COUNT:
        tries = (rng.uniform(-0.5, 0.5, (_TRIES, 2)) * room).view(complex) + 0.5 + 0.5j
        placed = np.array(centres)
        fits = np.ones(_TRIES, bool)
        if centres:
            last, starts, ends = placed[-1:], placed[:-1], placed[1:]
            fits = (
                (np.abs(tries - placed) > _APART * radius).all(1)
                & (np.abs(tries - last) < 0.5).all(1)
                & (distances(tries, starts, ends) > _CLEAR * radius).all(1)
                & (distances(starts, last, tries) > _CLEAR * radius).all(1)
                & ~_meet(last, tries, starts, ends).any(1)
            )
        if fits.any():
            centres.append(complex(tries[fits.argmax(), 0]))
        else:
            del centres[-int(rng.integers(2, 7)) :]
            radius *= 0.99
    return np.array(centres), radius
