"""A plan drawn out as strokes, with the truth about each part."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation import face
from cogdraw.clock.simulation.hands import DrawnHand, draw_hands
from cogdraw.clock.simulation.plan import Plan, PlannedNumeral
from cogdraw.core.geometry import Points, signed
from cogdraw.simulation import clutter, pen
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")


@dataclass(frozen=True)
class DrawnNumeral:
    value: int
    centre: complex
    #: From the numeral's foot to its top, so it gives both height and turn.
    upward: complex
    roman: bool


@dataclass(frozen=True)
class Drawing:
    """A clock around the origin, with a radius of about 1."""

    strokes: list[Points]
    rim: list[Points]
    spokes: list[Points]
    numerals: list[DrawnNumeral]
    hands: list[DrawnHand]
    written_times: list[complex]


def _numeral(
    rng: Generator, plan: Plan, planned: PlannedNumeral, writer: Writer, centre: complex, height: float
) -> tuple[list[Points], DrawnNumeral]:
    mess, value = plan.mess, planned.value
    roman = plan.roman and 1 <= value <= 12
    text = _ROMAN[value - 1] if roman else str(value)
    glyph = writer.write(rng, "IIII" if text == "IV" and rng.random() < 0.25 else text)
    if roman:
        glyph = [stroke.real * 0.8 + 1j * stroke.imag for stroke in glyph]
        if writer.spacing > 0.22:  # This writer rules bars above and below.
            half = np.concatenate(glyph).real.max() + 0.15
            glyph += [pen.line(rng, complex(-half, y), complex(half, y), count=4) for y in (-0.5, 0.5)]
    elif rng.random() < 0.035 * mess:  # Written over a slip, and gone over so that it stands out.
        slip = writer.write(rng, str(rng.integers(1, 10)))
        glyph += [pen.retraced(rng, s, 0.04) for s in glyph] + [0.8 * s + pen.scatter(rng, 0.1) for s in slip]
    turn_deg = rng.normal(0, 3 + 8 * mess)
    if plan.turned_with_rim:
        turn_deg += planned.bearing_deg
    elif value in (1, 11) and rng.random() < 0.2 * mess:  # Bare strokes lean towards the centre.
        turn_deg += np.clip(signed(planned.bearing_deg), -45, 45) * rng.uniform(0.5, 1.6)
    size = height * np.exp(rng.normal(0, 0.04 + 0.16 * mess)) * pen.turn(turn_deg)
    size *= 1.3 if value == 9 and rng.random() < 0.3 else 1
    return [centre + size * stroke for stroke in glyph], DrawnNumeral(value, centre, -1j * size, roman)


def _struck_out(rng: Generator, writer: Writer, centre: complex, height: float) -> list[Points]:
    strokes = writer.write(rng, str(rng.integers(1, 13)))
    if rng.random() < 0.3:
        strokes += [pen.line(rng, -0.7 * corner, 0.7 * corner, 0.05, 5) for corner in (1 + 1j, 1 - 1j)]
    else:
        strokes += [pen.scribble(rng, 0, 0.6, int(rng.integers(6, 14))) for _ in range(rng.integers(1, 3))]
    return [centre + height * stroke for stroke in strokes]


def _written_time(rng: Generator, writer: Writer, centre: complex, height: float) -> list[Points]:
    hour, minute = (11, 10) if rng.random() < 0.7 else (rng.integers(1, 13), 5 * rng.integers(12))
    before, after = writer.write(rng, str(hour)), writer.write(rng, f"{minute:02}")
    strokes = [s - np.concatenate(before).real.max() - 0.28 for s in before]
    strokes += [s - np.concatenate(after).real.min() + 0.28 for s in after]
    strokes += [pen.loop(rng, 1j * y, 0.03) for y in (0.3, -0.2)[: int(rng.integers(1, 3))]]
    return [centre + height * stroke for stroke in strokes]


def _strays(rng: Generator, mess: float) -> list[Points]:
    """Dots and dashes where the pen rested or slipped."""
    strokes = []
    while rng.random() < 0.55 * mess:
        place = complex(*rng.uniform(-0.9, 0.9, 2))
        reach = pen.pick(rng, {0.008: 5, 0.03: 4, 0.1: 1})
        strokes.append(
            place + reach * clutter.scrawl(rng)[:6]
            if reach < 0.1
            else pen.line(rng, place, place + rng.uniform(0.05, 0.3) * pen.turn(rng.normal(0, 25)), 0.12, 8)
        )
    return strokes


def draw_clock(rng: Generator, plan: Plan, digits: Digits) -> Drawing:
    mess = plan.mess
    writer = Writer.random(rng, digits, mess)
    rim, track = face.outlines(rng, plan.face, mess)
    height = rng.uniform(0.16, 0.24 + 0.13 * mess) if rng.random() > 0.2 * mess else rng.uniform(0.08, 0.15)
    if plan.roman or len(plan.numerals) > 14:
        height = min(height, 0.19)
    reach = 1 - height * rng.uniform(0.85 - 0.5 * mess, 1.15) - rng.uniform(0, 0.03 + 0.08 * mess)
    if plan.outside:
        reach = 1 + height * rng.uniform(0.75, 1.2)
    shift = pen.scatter(rng, 0.035 * mess)

    rim_strokes, spokes = face.rim_strokes(rng, rim, plan.face, mess), face.spokes(rng, rim, plan.spokes)
    strokes = [*rim_strokes, *spokes, *_strays(rng, mess)]
    numerals: list[DrawnNumeral] = []
    for planned in plan.numerals:
        centre = complex(track.at(planned.bearing_deg) * reach * planned.reach + shift)
        # Side by side, numerals can stand closer than one above the other.
        steps = (centre - other.centre for other in numerals)
        if any(
            abs(step) < 0.13 or abs(complex(1.25 * step.real, step.imag)) < 0.8 * height for step in steps
        ):
            continue
        if rng.random() < 0.02 * mess**2:
            aside = centre * (1 - height * rng.uniform(1.1, 1.5)) + pen.scatter(rng, 0.04)
            aside, centre = (aside, centre) if rng.random() < 0.5 else (centre, aside)
            strokes += _struck_out(rng, writer, aside, height)
        written, numeral = _numeral(rng, plan, planned, writer, centre, height)
        strokes += written
        numerals.append(numeral)
    if plan.ticks:
        beside = plan.ticks == 12 and len(plan.numerals) >= 10
        places = [n.bearing_deg for n in plan.numerals] if beside else np.linspace(0, 360, plan.ticks + 1)[1:]
        strokes += face.ticks(rng, rim, np.array(places), mess)

    hub = shift + pen.scatter(rng, 0.02 + 0.08 * mess)
    tips = [hub + (track.at(h.bearing_deg) * min(reach, 0.9) + shift - hub) * h.length for h in plan.hands]
    hand_strokes, hands = draw_hands(rng, hub, tips, mess)
    strokes += hand_strokes

    written_times = []
    if plan.time_written:
        written_times.append(complex(rng.normal(0, 0.08), 0.3 if hands else rng.normal(0, 0.2)))
        strokes += _written_time(rng, writer, written_times[0], min(height, 0.22))
    if rng.random() < 0.15 * mess:
        amplitude, wavelength = rng.uniform(0.003, 0.011), rng.uniform(0.05, 0.15)
        steady = len(rim_strokes) if plan.face == "printed" else 0
        strokes[steady:] = [pen.trembling(rng, s, amplitude, wavelength) for s in strokes[steady:]]
    return Drawing(strokes, rim_strokes, spokes, numerals, hands, written_times)
