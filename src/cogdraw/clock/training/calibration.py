"""`python -m cogdraw.clock.training.calibration` fits the few weights that turn what the networks say into
probabilities, on simulated clocks by writers who were not trained on.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.optimize import linear_sum_assignment, minimize
from scipy.special import logsumexp

from cogdraw.clock.reading import marks as marking
from cogdraw.clock.reading.hands import choices_of_hands, glimpses_of_hands
from cogdraw.clock.reading.networks import WEIGHTS, detector
from cogdraw.clock.reading.parts import Numeral, Parts, Placement
from cogdraw.clock.reading.search import Sighting, look_closer
from cogdraw.clock.reading.vocabulary import VALUES
from cogdraw.clock.simulation.examples import Scene, clock_scene
from cogdraw.clock.simulation.numerals import DrawnNumeral
from cogdraw.clock.simulation.people import random_plan
from cogdraw.clock.simulation.plan import Plan
from cogdraw.core.geometry import Floats, Points, bearing, signed
from cogdraw.page.detector.detection import Detection, logit
from cogdraw.simulation.digits import Digits

#: The name of a model, the evidence for each of its options, and which option is true.
Case = tuple[str, Floats, int]

#: In radii: a tip this near is the same hand's.
_SAME_TIP = 0.2
_OPEN_DEG, _IN_PLACE_DEG = 30, 45
#: Only shuffled rings show how well a value is read from its shape alone.
_SHUFFLED, _FAULTY_KEPT = 0.1, 0.15


def _whether(name: str, evidence: Floats, truth: bool) -> Case:
    return name, np.array([0 * evidence, evidence]), int(truth)


def _paired(found: Points, true: Points, within: float) -> dict[int, int]:
    apart = np.abs(found[:, None] - true)
    pairs = zip(*linear_sum_assignment(apart.clip(max=within)), strict=True)
    return {int(one): int(other) for one, other in pairs if apart[one, other] < within}


def _of_marks(scene: Scene, detection: Detection) -> Iterator[Case]:
    marks, numerals = marking.find_marks(detection), scene.drawing.numerals
    if not len(marks):
        return
    close = marking.close_probabilities(marks, marks.usual_height, detection.frame, scene.ink)
    # A second peak on a numeral is no error: the ring takes only one of the two.
    apart = (
        np.abs(marks.places[:, None] - scene.in_picture([n.centre for n in numerals])) / marks.usual_height
    )
    evidence = zip(marking.presence_evidence(marks, close), marking.value_evidence(marks, close), strict=True)
    for mark, (presence, values) in enumerate(evidence):
        there = bool(apart[mark].min(initial=1) < 0.4)
        yield _whether("marks: a peak alone", np.array([logit(marks.peaks[mark])]), there)
        yield _whether("marks: presence", presence, there)
        if there and not scene.plan.mostly_in_order:
            yield "marks: value", values, VALUES.index(numerals[apart[mark].argmin()].value)


def _whole_ring(numerals: Sequence[Numeral | DrawnNumeral]) -> bool:
    """1 to 12 in order, each about in its place."""
    values = [numeral.value for numeral in sorted(numerals, key=lambda n: bearing(n.centre))]
    in_order = sorted(values) == list(range(1, 13)) and bool((np.diff(values) % 12 == 1).all())
    return in_order and all(abs(signed(bearing(n.centre) - 30 * n.value)) < _IN_PLACE_DEG for n in numerals)


def _of_hands(scene: Scene, detection: Detection) -> Iterator[Case]:
    placement = Placement(scene.frame.centre, 0.46 * scene.frame.width)
    tips = placement.to_dial(scene.in_picture([hand.tip for hand in scene.drawing.hands]))
    glimpses = glimpses_of_hands(detection, placement)
    seen = _paired(np.array([glimpse.hand.tip for glimpse in glimpses], complex), tips, _SAME_TIP)
    if len(seen) == len(tips):
        choices, evidence = choices_of_hands(glimpses, detection)
        yield "hands", evidence, choices.index(tuple(sorted(seen)))


def of_readings(scene: Scene) -> Iterator[Case]:
    """Whether a whole reading, and each of its rivals too, is wrong."""
    if scene.plan.script == "unknown":
        return
    first = Sighting.of(detector().detect(scene.ink, scene.frame), scene.ink)
    drawing, reading = scene.drawing, look_closer(detector(), scene.ink, first).reading
    tips = reading.placement.to_dial(scene.in_picture([hand.tip for hand in drawing.hands]))
    whole = _whole_ring(drawing.numerals)
    rim = np.sort(bearing(np.concatenate(drawing.rim))) if drawing.rim else np.zeros(1)
    closed = np.diff(rim, append=rim[0] + 360).max() < _OPEN_DEG

    def right(parts: Parts) -> dict[str, bool]:
        found = np.array([hand.tip for hand in parts.hands], complex)
        return {
            "numerals": _whole_ring(parts.numerals) == whole,
            "hands": len(_paired(found, tips, 2 * _SAME_TIP)) == len(tips) == len(found),
            "face": (parts.face is not None and parts.face.largest_gap_deg < _OPEN_DEG) == closed,
        }

    plausible = [right(reading.parts), *(right(r.parts) for r in reading.rivals if r.said.size > 0.02)]
    for part, (model, signs) in zip(plausible[0], reading.signs_of_trouble.items(), strict=True):
        yield _whether(f"unaccounted: {model}", signs, not any(verdict[part] for verdict in plausible))


def of_parts(scene: Scene) -> Iterator[Case]:
    """What each mark and each glimpse of a hand truly is."""
    detection = detector().detect(scene.ink, scene.frame)
    marks, unknown = marking.find_marks(detection), scene.plan.script == "unknown"
    marks = marking.read_closely(marks, marks.unsure, scene.frame, scene.ink)
    yield _whether(
        "marks: script", marking.script_evidence(marks, detection), unknown and bool(scene.drawing.numerals)
    )
    if not unknown:
        yield from _of_marks(scene, detection)
        yield from _of_hands(scene, detection)


def fitted(cases: list[tuple[Floats, int]], rising: bool = False) -> Floats:
    """The weights under which the true options are likeliest, kept a little towards 0.

    If `rising`, all but the first are at least 0: with few errors to go by, a sign of trouble could seem reassuring.
    """
    evidence = np.zeros((len(cases), max(len(options) for options, _ in cases), cases[0][0].shape[1]))
    absent = np.full(evidence.shape[:2], -np.inf)
    for case, (options, truth) in enumerate(cases):
        evidence[case, : len(options)], absent[case, : len(options)] = options - options[truth], 0

    def cost(weights: Floats) -> float:
        return float(np.sum(logsumexp(evidence @ weights + absent, 1)) + 0.05 * weights @ weights)

    bounds = [(0 if rising and weight else None, None) for weight in range(evidence.shape[2])]
    return np.asarray(minimize(cost, np.zeros(len(bounds)), bounds=bounds).x)


def _as_in_a_clinic(rng: Generator) -> Plan:
    """Training dwells on faults, but about two in three people who are tested draw a whole ring."""
    if rng.random() < _SHUFFLED:
        return random_plan(rng, shuffled=True)
    while True:
        plan = random_plan(rng)
        if [numeral.value for numeral in plan.numerals] == list(range(1, 13)) or rng.random() < _FAULTY_KEPT:
            return plan


def calibrate(cases_of: Callable[[Scene], Iterator[Case]], digits: Digits, clocks: int) -> dict[str, Floats]:
    cases = defaultdict(list)
    for rng in map(np.random.default_rng, range(clocks)):
        scene = clock_scene(rng, digits, _as_in_a_clinic(rng))
        # A view that cuts the drawing off or lies askew is framed again before it is read.
        framed = (
            np.abs((scene.seen(np.concatenate(scene.drawing.strokes)) - 0.5 - 0.5j).view(float)).max() < 0.52
        )
        if scene.is_clock and framed and not scene.quarter_turns:
            for name, evidence, truth in cases_of(scene):
                cases[name].append((evidence, truth))
    return {name: fitted(cases[name], name.startswith("unaccounted")) for name in sorted(cases)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("handwriting", type=Path, help="the folder that the networks were trained from")
    parser.add_argument("--out", type=Path, required=True, help="the calibration.json to write")
    parser.add_argument("--clocks", type=int, default=2500)
    given = parser.parse_args()
    digits = Digits(given.handwriting, held_out=True)
    # What a reading leaves unaccounted for depends on the other weights, so those are put in place first.
    for cases_of in (of_parts, of_readings):
        WEIGHTS.update(calibrate(cases_of, digits, given.clocks))
    rounded = {name: weights.round(2).tolist() for name, weights in WEIGHTS.items()}
    given.out.write_text(json.dumps(rounded, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
