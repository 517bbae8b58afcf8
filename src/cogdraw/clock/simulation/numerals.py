"""The numbers that a simulated person writes on a clock, with their slips and corrections."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from cogdraw.clock.simulation.plan import Plan, PlannedNumeral
from cogdraw.core.geometry import Box, Points, signed
from cogdraw.simulation import pen
from cogdraw.simulation.digits import Digits, Glyph
from cogdraw.simulation.forms import OTHER_SCRIPTS
from cogdraw.simulation.handwriting import Writer

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")


@dataclass(frozen=True)
class DrawnNumeral:
    value: int
    centre: complex
    #: From the numeral's foot to its top, so it gives both height and turn.
    upward: complex
    roman: bool


def writer_for(rng: Generator, plan: Plan, digits: Digits) -> Writer:
    if plan.script == "continental":
        digits = digits.continental()
    elif plan.script == "unknown":
        digits = digits.of_another_script(rng, pen.pick(rng, {None: 4, **dict.fromkeys(OTHER_SCRIPTS, 1)}))
    writer = Writer.random(rng, digits, plan.mess)
    if "slanted" in plan.quirks:
        writer = replace(writer, slant=rng.uniform(0.15, 0.5))
    if "wide apart" in plan.quirks:
        writer = replace(writer, spacing=rng.uniform(0.25, 0.5))
    if plan.script == "continental" and rng.random() < 0.3:  # A long flag tucks under its neighbour.
        writer = replace(writer, spacing=rng.uniform(-0.12, 0.08))
    return writer


def _gone_over(rng: Generator, glyph: Glyph, times: int) -> Glyph:
    spread = rng.uniform(0.02, 0.06)
    return glyph + [pen.retraced(rng, stroke, spread) for stroke in glyph * times if rng.random() < 0.8]


def _with_quirks(rng: Generator, plan: Plan, writer: Writer, glyph: Glyph, value: int) -> Glyph:
    if "overwritten" in plan.quirks and rng.random() < 0.2:
        slip = writer.write(rng, str(rng.integers(1, 10 if value < 10 or rng.random() < 0.6 else 20)))
        # Often only the last digit is mended.
        shift = max(0, np.concatenate(glyph).real.max() - np.concatenate(slip).real.max())
        shift += pen.scatter(rng, 0.1)
        size = rng.uniform(0.7, 1)
        glyph = _gone_over(rng, glyph, int(rng.integers(4))) + [size * stroke + shift for stroke in slip]
    elif "gone over" in plan.quirks and rng.random() < 0.6:
        glyph = _gone_over(rng, glyph, int(rng.integers(1, 3)))
    if "dotted" in plan.quirks and rng.random() < 0.7:
        dot = complex(np.concatenate(glyph).real.max() + rng.uniform(0.1, 0.4), rng.normal(0.4, 0.12))
        glyph = [*glyph, np.array([dot, dot + pen.scatter(rng, pen.pick(rng, {0.03: 3, 0.14: 1}))])]
    if "circled" in plan.quirks and rng.random() < 0.5:
        glyph = [*glyph, pen.rounded(pen.loop(rng, 0, 0.35 + 0.5 * Box.around(np.concatenate(glyph)).side))]
    return glyph


def numeral(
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
    glyph = _with_quirks(rng, plan, writer, glyph, value)
    turn_deg = rng.normal(0, 3 + 8 * mess)
    if plan.turned_with_rim or ("some turned" in plan.quirks and rng.random() < 0.5):
        turn_deg += planned.bearing_deg
    elif value in (1, 11) and rng.random() < 0.2 * mess:  # Bare strokes lean towards the centre.
        turn_deg += np.clip(signed(planned.bearing_deg), -45, 45) * rng.uniform(0.5, 1.6)
    size = height * np.exp(rng.normal(0, 0.04 + 0.16 * mess)) * pen.turn(turn_deg)
    size *= 1.3 if value == 9 and rng.random() < 0.3 else 1
    return [centre + size * stroke for stroke in glyph], DrawnNumeral(value, centre, -1j * size, roman)


def struck_out(rng: Generator, writer: Writer, centre: complex, height: float) -> list[Points]:
    strokes = writer.write(rng, str(rng.integers(1, 13)))
    kind = pen.pick(rng, {"cross": 3, "lines": 2, "scribble": 5, "blot": 2})
    if kind == "cross":
        strokes += [pen.line(rng, -0.7 * corner, 0.7 * corner, 0.05, 5) for corner in (1 + 1j, 1 - 1j)]
    elif kind == "lines":
        half = rng.uniform(0.7, 1) * pen.turn(rng.normal(-25, 25))
        middles = [pen.scatter(rng, 0.13) for _ in range(rng.integers(2, 5))]
        strokes += [pen.line(rng, middle - half, middle + half, 0.04, 5) for middle in middles]
    elif kind == "scribble":
        strokes += [pen.scribble(rng, 0, 0.6, int(rng.integers(6, 14))) for _ in range(rng.integers(1, 3))]
    else:
        strokes += [pen.scribble(rng, 0, rng.uniform(0.35, 0.55), 24), pen.loop(rng, 0, 0.35, 3)]
    return [centre + height * stroke for stroke in strokes]


def time_in_figures(rng: Generator, writer: Writer, freely: bool) -> Glyph:
    """One unit high. Written `freely`, it may be 11,5 or 11 05 as well as 11:10."""
    hour, minute = (11, 10) if rng.random() < 0.7 else (rng.integers(1, 13), 5 * rng.integers(12))
    minutes, gap, between = f"{minute:02}", 0.28, "dots"
    if freely:
        minutes = pen.pick(rng, {"05": 2, "5": 1, "00": 0.3} | {minutes: 3})
        gap, between = (
            rng.uniform(0.15, 0.5),
            pen.pick(rng, {"dots": 5, "comma": 2, "dash": 0.5, "none": 1.5}),
        )
    before, after = writer.write(rng, str(hour)), writer.write(rng, minutes)
    strokes = [s - np.concatenate(before).real.max() - gap for s in before]
    strokes += [s - np.concatenate(after).real.min() + gap for s in after]
    if between == "dots":
        strokes += [pen.loop(rng, 1j * y, 0.03) for y in (0.3, -0.2)[: int(rng.integers(1, 3))]]
    elif between == "comma":
        strokes.append(pen.line(rng, 0.35j, complex(rng.normal(-0.08, 0.06), rng.uniform(0.6, 1)), 0.1, 5))
    elif between == "dash":
        strokes.append(pen.line(rng, -0.6 * gap, 0.6 * gap, 0.1, 5))
    middle = Box.around(np.concatenate(strokes)).centre
    return [stroke - middle for stroke in strokes]
