"""`python -m cogdraw.packet.simulation.gallery` redraws the bundled examples."""

import time
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from cogdraw.clock.simulation.drawing import draw_clock
from cogdraw.clock.simulation.plan import Plan, PlannedHand
from cogdraw.core.geometry import Box
from cogdraw.cube.simulation import copies, plans
from cogdraw.cube.simulation.gallery import strokes_of
from cogdraw.packet.declaration import PACKET
from cogdraw.packet.simulation import drawings, others
from cogdraw.packet.simulation.forms import Form, outline
from cogdraw.packet.simulation.sheet import Sheet, paste
from cogdraw.packet.simulation.sketch import Sketch
from cogdraw.pentagons.simulation import shapes
from cogdraw.pentagons.simulation.drawing import Manner, draw_figure
from cogdraw.simulation.digits import Digits
from cogdraw.simulation.handwriting import Writer
from cogdraw.trail.simulation import line
from cogdraw.trail.simulation.form import bundled_fonts
from cogdraw.trail.simulation.sheet import random_sheet

_DPI, _SIZE_PX = 200, (1654, 2339)
_RIGHT_CLOCK = Plan(mess=0.3)


@dataclass(frozen=True)
class _Visit:
    """By default, everything is right."""

    clock: Plan = _RIGHT_CLOCK
    cube: plans.Kind = "correct"
    trail: line.Kind = "right"
    upside_down: bool = False


_TEN_TO_ELEVEN = (PlannedHand(330, 0.5), PlannedHand(300, 0.75))
_VISITS = {
    "P01_baseline": _Visit(),
    "P02_baseline": _Visit(cube="line missing", upside_down=True),
    "P02_month12": _Visit(Plan(hands=_TEN_TO_ELEVEN, mess=0.4), "line missing", "swapped"),
}


def _say(form: Form, text: str, left: float, top: float, height_px: int = 28) -> None:
    face = ImageFont.truetype(bundled_fonts()[0], height_px)
    words = Image.new("L", (int(face.getlength(text)) + 1, 2 * height_px))
    ImageDraw.Draw(words).text((0, 0), text, 255, face)
    paste(form.sheet.ink, np.asarray(words), left, top)


def _headed(rng: Generator, title: str) -> Form:
    sheet = Sheet(rng, *_SIZE_PX, 3.4)
    sheet.font, sheet.print_px, sheet.pen_level, sheet.print_level = bundled_fonts()[0], 2.6, 255, 255
    form = Form(sheet, Writer.random(rng, Digits(), 0.4), 30)
    _say(form, title, 100, 90, 48)
    _say(form, "Simulated: no person drew this", 100, 155)
    _say(form, "Signed ______________________", 1100, 150)
    sheet.add(others.signature(rng).fitted(Box(1230, 85, 1520, 185)))
    return form


def _cell(form: Form, instruction: str, box: Box) -> None:
    form.sheet.rule([outline(box)])
    _say(form, instruction, box.left + 16, box.top + 12)


def _drawings(rng: Generator, visit: _Visit) -> Form:
    form = _headed(rng, "Drawing tasks")
    _cell(form, "Join the circles: 1, A, 2, B and so on", Box(100, 240, 900, 1040))
    trail = random_sheet(rng, visit.trail, line.Manner())
    form.sheet.add(drawings.on_its_form(trail).fitted(Box(160, 330, 840, 990)))
    _cell(form, "Copy the cube", Box(900, 240, 1554, 1040))
    form.sheet.add(Sketch("cube", printed=copies.model(rng)).fitted(Box(960, 320, 1220, 580)))
    form.sheet.add(Sketch("cube", strokes_of(rng, visit.cube)).fitted(Box(1130, 640, 1480, 980)))
    _cell(form, "Draw a clock that shows ten past eleven", Box(100, 1040, 1554, 1840))
    clock = Sketch("clock", draw_clock(rng, visit.clock, form.writer.digits).strokes)
    form.sheet.add(clock.fitted(Box(500, 1140, 1140, 1780)))
    form.table(Box(100, 1880, 1554, 2260))
    return form


def _questions(rng: Generator) -> Form:
    form = _headed(rng, "Questions")
    form.ringed_answers(Box(100, 260, 1554, 1300))
    form.table(Box(100, 1380, 1554, 2240))
    return form


def _pentagons(rng: Generator) -> Form:
    form = _headed(rng, "Copying")
    form.table(Box(100, 260, 1554, 1100))
    _say(form, "Copy this figure", 100, 1200)
    model, manner = shapes.model(), Manner(bow=0.025, rounding=0.05, overshoot=0.05, gap=0.02)
    form.sheet.add(drawings.in_print(model).fitted(Box(140, 1300, 680, 1700)))
    copy = [stroke for shape in model for stroke in draw_figure(rng, shape, manner).strokes]
    form.sheet.add(Sketch("pentagons", copy).fitted(Box(860, 1400, 1480, 1900)))
    return form


def _scanned(rng: Generator, form: Form, upside_down: bool) -> Image.Image:
    """A little askew, in black and white."""
    turn_deg = rng.normal(0, 0.6) + (180 if upside_down else 0)
    page = Image.fromarray(form.sheet.grey).rotate(turn_deg, Image.Resampling.BILINEAR, fillcolor=255)
    return Image.fromarray(np.asarray(page) > 170)


def main() -> None:
    PACKET.examples.mkdir(exist_ok=True)
    for seed, (name, visit) in enumerate(_VISITS.items()):
        rng = np.random.default_rng(seed)
        forms = _drawings(rng, visit), _questions(rng), _pentagons(rng)
        first, *rest = (_scanned(rng, form, visit.upside_down) for form in forms)
        first.save(
            PACKET.examples / f"{name}.pdf",
            append_images=rest,
            resolution=_DPI,
            # So that the same pages give the same file.
            creationDate=time.gmtime(0),
            modDate=time.gmtime(0),
        )


if __name__ == "__main__":
    main()
