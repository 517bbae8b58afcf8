"""The process measures, against what the simulator did."""

from dataclasses import replace

import numpy as np
import pytest

from cogdraw.clock.process.corrections import taken_back
from cogdraw.clock.process.fit import Shapes
from cogdraw.clock.reading.parts import Hand
from cogdraw.clock.simulation.recording import HABITS, record_clock
from cogdraw.clock.tasks import IN_A_FACE
from cogdraw.output.report import card
from cogdraw.page.survey import survey
from cogdraw.pen.drawn import Drawn
from cogdraw.pen.strokes import PenOptions, strokes_of
from cogdraw.registry import scorer_for
from tests.drawings import DIGITS
from validation.process import latencies, parts_given

SCORER = scorer_for("clock")


def sitting_with(*habits, seed=0):
    return record_clock(np.random.default_rng(seed), DIGITS, frozenset(habits), mess=0.15)


def only(recording, rows):
    return replace(
        recording, **{name: getattr(recording, name)[rows] for name in ("points", "time", "down", "stroke")}
    )


@pytest.mark.parametrize("habit", sorted(HABITS.keys() - {"numeral written over"}))
def test_strokes_go_to_their_parts_and_the_latencies_are_right(habit):
    exact = []
    for seed in range(4):
        sitting = sitting_with(habit, seed=seed)
        result = SCORER(sitting.recording)
        assert result.anchored == (set(sitting.numerals_order[:4]) == {12, 3, 6, 9})
        timed = all(right for _, right in latencies(sitting, result))
        exact.append(timed and parts_given(sitting, result) == sitting.parts)
    # The picture is read by a network, which may slip once.
    assert sum(exact) >= 3


def test_order_times_and_speeds():
    sitting = sitting_with()
    result, movements = SCORER(replace(sitting.recording, units_per_mm=5)), sitting.movements
    down_s = [one.lifts_s - one.lands_s for one in movements]
    assert (result.parts_order, result.numerals_order) == (
        ("face", "numerals", "hands"),
        sitting.numerals_order,
    )
    assert result.first_stroke_s == pytest.approx(movements[0].lands_s, abs=0.03)
    assert result.ink_time_pct == pytest.approx(100 * sum(down_s) / result.drawing_time_s, abs=2)
    assert result.ink_time_pct + result.think_time_pct == pytest.approx(100)
    assert result.face_time_s == pytest.approx(down_s[0], abs=0.04)
    firsts = [sitting.parts.index((f"numeral {value}",)) for value in sitting.numerals_order[1:]]
    pauses = [movements[first].lands_s - movements[first - 1].lifts_s for first in firsts]
    assert result.numeral_pauses_s == pytest.approx(pauses, abs=0.04)
    face = sitting.recording.points[sitting.recording.stroke == 0]
    across = (np.ptp(face.real) + np.ptp(face.imag)) / 2
    assert (result.face_diameter_mm, result.face_diameter_pct) == pytest.approx(
        (across / 5, across / 10), rel=0.05
    )
    assert result.face_speed_mm_per_s == pytest.approx(np.abs(np.diff(face)).sum() / 5 / down_s[0], rel=0.05)
    assert (result.corrections, result.corrections_time_s, result.restarts) == (0, None, None)


def test_two_hands_in_one_stroke_have_no_pause_between_them():
    result = SCORER(sitting_with("hands in one stroke").recording)
    assert result.pre_second_hand_latency_s is None
    assert result.hour_hand_time_s > 0 and result.minute_hand_time_s > 0


def test_a_hand_that_was_struck_out_is_never_scored_unseen():
    for seed in range(4):
        result = SCORER(sitting_with("hand struck out", seed=seed).recording)
        assert result.corrections == 1
        assert result.hands_found == 2 or "struck out" in result.message


def test_a_shallow_zigzag_takes_a_hand_back_and_a_tremor_does_not():
    hand, along = Hand(0j, 0.45 + 0j, True, 1), np.linspace(0.13, 0.42, 9)
    zigzag = along + 1j * np.array([-8, 2, -5, 5, -2, 6, -1, 5, -4]) / 100
    shaky = np.linspace(0, 0.45, 60) + 0.012j * np.sin(np.linspace(0, 30, 60))
    assert taken_back(hand, Shapes.of([shaky, zigzag]), to_spare=True)
    assert not taken_back(hand, Shapes.of([shaky]), to_spare=True)


def test_a_pre_drawn_face_has_no_time_and_no_size():
    sitting = sitting_with()
    face = sitting.recording.points[sitting.recording.stroke == 0]
    circle = (IN_A_FACE.printed()[0] - 500 - 500j) * np.abs(face - 500 - 500j).mean() / 400 + 500 + 500j
    result = SCORER(replace(only(sitting.recording, sitting.recording.stroke > 0), printed=(circle,)))
    assert (result.face, result.parts_order) == ("printed", ("numerals", "hands"))
    assert result.post_face_latency_s is result.face_time_s is result.face_diameter_pct is None
    barely_begun = SCORER(replace(only(sitting.recording, sitting.recording.stroke == 1), printed=(circle,)))
    assert barely_begun.status != "absent"


def test_erased_ink_is_a_correction_and_no_pause():
    recording = sitting_with().recording
    line, last_ms = 450 + 600j + np.linspace(0, 100, 30), recording.time[-1]
    result = SCORER(
        replace(
            recording,
            points=np.concatenate((recording.points, line, line)),
            time=np.concatenate((recording.time, last_ms + 500 + 10 * np.arange(60))),
            down=np.concatenate((recording.down, np.arange(60) < 30)),
            stroke=np.concatenate((recording.stroke, 100 + np.arange(60) // 30)),
            eraser_radius=np.append(np.zeros(len(recording.points) + 30), np.full(30, 8.0)),
        )
    )
    assert (result.corrections, result.corrections_time_s) == (1, 0.29)


def test_a_copy_says_so_and_the_report_draws_earlier_attempts():
    recording = sitting_with().recording
    given_up = replace(only(recording, recording.stroke == 0), abandoned_at=20_000.0)
    result = SCORER(replace(recording, time=recording.time + 21_000, earlier=(given_up,), condition="copy"))
    assert (result.condition, result.restarts) == ("copy", 1)
    assert [lane.title for lane in result.timeline.lanes] == ["Started again", "Face", "Numerals", "Hands"]
    assert all(text in card(result) for text in ("<svg", "Started again", "Seconds from the instruction"))


def test_scattered_numerals_are_looked_at_as_one_drawing():
    sitting = sitting_with("no face", "no hands")
    kept = [
        n for n, parts in enumerate(sitting.parts) if parts[0] in ("numeral 12", "numeral 3", "numeral 7")
    ]
    recording, options = only(sitting.recording, np.isin(sitting.recording.stroke, kept)), PenOptions()
    assert survey(Drawn.of(recording, strokes_of(recording, options), "x,-y", options)).alone
