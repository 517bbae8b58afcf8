"""The rubrics on exact parts, so that no reading error can hide or mimic a wrong rule."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cogdraw.clock.faults import find_faults
from cogdraw.clock.reading.face import measure_face
from cogdraw.clock.reading.measures import ON_PAPER, Setting, measure
from cogdraw.clock.reading.parts import Hand, Numeral, Parts
from cogdraw.clock.row import scored_row
from cogdraw.clock.time import Time
from cogdraw.clock.tolerances import Tolerances
from cogdraw.core.errors import UsageError
from cogdraw.core.geometry import heading
from cogdraw.core.rivals import Calls

_AROUND = np.arange(0, 360, 3.0)


def face(sweep=360, lobes=0.02):
    return measure_face(((1 + lobes * np.sin(np.radians(6 * _AROUND))) * heading(_AROUND))[: sweep // 3])


def numerals(values=range(1, 13), place=lambda hour: 30 * hour, reach=lambda hour: 0.8):
    return tuple(
        Numeral(value, reach(hour) * heading(place(hour)), 0.2, 0, False, value == hour, 1)
        for hour, value in enumerate(values, 1)
        if value
    )


def hands(*bearings_and_lengths, tail=0j):
    drawn = (
        Hand(tail, tail + length * heading(bearing), True, 1) for bearing, length in bearings_and_lengths
    )
    return tuple(sorted(drawn, key=lambda hand: hand.length))


def whole(**changes):
    return replace(Parts(face(), numerals(), False, hands((335, 0.4), (60, 0.7)), 0, None, 0), **changes)


def row(time="11:10", limits=None, setting=ON_PAPER, **changes):
    measures, asked, limits = measure(whole(**changes), setting), Time.parse(time), limits or Tolerances()
    return scored_row(measures, find_faults(measures, asked, limits, Calls()), asked, limits)


def test_ticks_or_the_four_quarters_are_an_ordered_ring_with_numerals_missing():
    quarters = numerals([hour if hour % 3 == 0 else 0 for hour in range(1, 13)])
    assert row(numerals=quarters).shulman == row(numerals=(), ticked_hours=12).shulman == 2
    assert row(numerals=numerals(range(1, 5))).shulman == row(numerals=()).shulman == 1


def test_scrawls_in_a_ring_earn_no_point_for_numerals():
    scrawls = tuple(replace(numeral, legibility=0.1) for numeral in numerals())
    assert (row(numerals=scrawls).moca_numbers, row(numerals=scrawls, hands=()).shulman) == (0, 0)


def test_legible_numerals_in_no_order_still_resemble_a_clock():
    assert row(numerals=numerals([14, 16, 18, 20, 22, 24]), hands=()).shulman == 1


# Shulman; MoCA contour, numbers, hands; Mini-Cog; Rouleau face, numerals, hands.
CASES = {
    "": ({}, "5 111 2 244"),
    "the face is open over 90°": ({"face": face(sweep=270)}, "4 011 2 144"),
    "the face is distorted": ({"face": face(lobes=0.15)}, "4 011 2 144"),
    "there is no face": ({"face": None}, "4 011 2 044"),
    "pre-printed": ({"face": face(lobes=0)}, "5 -11 2 -44"),
    "8 is missing; 6 appears twice": (
        {"numerals": numerals([1, 2, 3, 4, 5, 6, 7, 6, 9, 10, 11, 12])},
        "2 101 0 224",
    ),
    "4 and 7 are out of order": (
        {"numerals": numerals([1, 2, 3, 7, 5, 6, 4, 8, 9, 10, 11, 12])},
        "2 101 0 224",
    ),
    "13 does not belong": (
        {"numerals": (*numerals(), Numeral(13, 0.5, 0.2, 0, False, False, 1))},
        "2 101 0 224",
    ),
    "no ordered ring": ({"numerals": numerals([0, 2, 0, 0, 5, 0, 0, 0, 0, 0, 11, 12])}, "1 101 0 224"),
    "no ordered ring of numerals": (
        {"numerals": tuple(replace(n, legibility=0.2) for n in numerals())},
        "1 101 0 224",
    ),
    "there are no numerals": ({"numerals": (), "hands": ()}, "0 100 0 200"),
    "the numerals are outside": ({"numerals": numerals(reach=lambda hour: 1.2)}, "4 111 2 224"),
    "5 is outside the face": (
        {"numerals": numerals(reach=lambda hour: 1.2 if hour == 5 else 0.8)},
        "4 101 2 234",
    ),
    "unevenly spaced": (
        {"numerals": numerals(place=lambda h: 30 * h + 22 * (h in (4, 6, 8)))},
        "4 111 2 234",
    ),
    "spokes": ({"spoke_length": 4}, "4 111 2 244"),
    "there are no hands": ({"hands": ()}, "3 110 0 240"),
    "the time is written out": ({"hands": (), "written_time": 0j}, "3 110 0 240"),
    "only one hand": ({"hands": hands((60, 0.7))}, "3 110 0 241"),
    "there are 5 hands": ({"hands": hands(*((72 * n, 0.6) for n in range(5)))}, "3 110 0 240"),
    "the minute hand points to 10, not to 2": ({"hands": hands((330, 0.4), (300, 0.7))}, "3 110 0 242"),
    "between 2 and 3": ({"hands": hands((330, 0.4), (80, 0.7))}, "3 110 0 243"),
    "the hour hand is longer": ({"hands": hands((335, 0.7), (60, 0.4))}, "3 110 2 243"),
    "not clearly shorter": ({"hands": hands((335, 0.62), (60, 0.6))}, "4 110 2 243"),
    "do not meet": ({"hands": hands((335, 0.4)) + hands((60, 0.5), tail=0.3 * heading(60))}, "4 110 2 243"),
}


@pytest.mark.parametrize("reason", CASES)
def test_each_fault_costs_what_the_rules_say(reason):
    changes, expected = CASES[reason]
    result = row(**changes)
    assert "".join("-" if s.points is None else str(s.points) for s in result.scores[:8]) == expected.replace(
        " ", ""
    )
    assert reason in "; ".join(map(str, result.faults))
    assert all(bool(score.reasons) == (score.points != score.out_of) for score in result.scores)


@settings(max_examples=300)
@given(
    values=st.lists(st.integers(0, 14), max_size=14),
    drawn=st.lists(st.tuples(st.integers(0, 359), st.floats(0.1, 1)), max_size=4),
    sweep=st.integers(130, 360),
)
def test_any_clock_gets_scores_that_agree_and_have_reasons(values, drawn, sweep):
    result = row(numerals=numerals(values), hands=hands(*drawn), face=face(sweep))
    for score in result.scores:
        assert 0 <= score.points <= score.out_of
        assert bool(score.reasons) == (score.points < score.out_of)
    assert result.shulman < 5 or result.moca_clock == 3
    assert result.moca_clock < 3 or result.minicog_clock == 2
    assert result.moca_numbers == 0 or sorted(filter(None, values)) == list(range(1, 13))


def test_a_printed_face_empties_the_totals_that_need_it():
    result = row(face=face(lobes=0))
    assert (result.moca_clock, result.rouleau, result.shulman, result.face) == (None, None, 5, "printed")


def test_hands_are_judged_against_the_numerals_as_drawn():
    bunched = numerals(place=lambda hour: 30 * hour + 25 * (hour in (2, 3)))
    assert row(numerals=bunched, hands=hands((335, 0.4), (85, 0.7))).moca_hands == 1
    assert row(numerals=bunched, hands=hands((335, 0.4), (35, 0.7))).moca_hands == 0


def test_numerals_crowded_into_one_half_are_misplaced():
    result = row(numerals=numerals(place=lambda hour: 15 * hour))
    assert (result.shulman, result.moca_numbers) == (2, 0)


@pytest.mark.parametrize("hour", range(1, 13))
@pytest.mark.parametrize("minute", [0, 10, 25, 45, 55])
def test_any_time_can_be_asked(hour, minute):
    shown = hands((30 * hour + minute / 2, 0.4), (6 * minute, 0.7))
    time = f"{hour}:{minute:02}"
    assert (row(time, hands=shown).moca_hands, row(time, hands=shown).time_shown) == (1, time)
    other = row(f"{(hour + 2) % 12 + 1}:{minute:02}", hands=shown)
    assert (other.moca_hands, other.time_shown) == (0, time)


def test_reversed_hands_show_the_time_that_a_reader_would_see():
    assert row(hands=hands((330, 0.7), (60, 0.4))).time_shown == "2:55"


@pytest.mark.parametrize(
    ("typed", "meant"), [("8.20", "8:20"), (" 23:10 ", "11:10"), ("00:05", "12:05"), ("2:45 pm", "2:45")]
)
def test_times_as_people_type_them(typed, meant):
    assert str(Time.parse(typed)) == meant


@pytest.mark.parametrize("typed", ["", "11", "11:60", "25:00", "11.1", "ten past"])
def test_an_unclear_time_is_refused(typed):
    with pytest.raises(UsageError, match="11:10"):
        Time.parse(typed)


def test_a_neat_square_is_a_face_and_a_triangle_is_not():
    def polygon(sides):
        from_a_side = np.radians((_AROUND + 180 / sides) % (360 / sides) - 180 / sides)
        return measure_face(
            (1 + 0.01 * np.sin(np.radians(7 * _AROUND))) / np.cos(from_a_side) * heading(_AROUND)
        )

    assert (row(face=polygon(4)).moca_contour, row(face=polygon(4)).rouleau_face) == (1, 2)
    assert row(face=polygon(3)).moca_contour == 0


@pytest.mark.parametrize("bearing", [84, 88, 92, 96])
def test_a_minute_hand_on_the_next_numeral_is_a_slight_error_however_it_is_aimed(bearing):
    assert row(hands=hands((335, 0.4), (bearing, 0.7))).rouleau == 9


def test_a_turn_is_forgiven_only_as_far_as_the_writing_shows_it():
    turned = numerals(place=lambda hour: 30 * hour + 28)
    with_the_page = tuple(replace(numeral, turn_deg=28) for numeral in turned)
    assert row(numerals=with_the_page).numerals_displacement_deg == pytest.approx(0, abs=0.1)
    assert row(numerals=turned).numerals_displacement_deg > 20
    on_a_tablet = Setting(may_be_printed=False, may_be_askew=False)
    assert row(numerals=with_the_page, setting=on_a_tablet).numerals_displacement_deg == pytest.approx(28)


def test_an_empty_quadrant_is_not_taken_for_a_turn_of_the_page():
    assert row(numerals=numerals(place=lambda hour: hour % 12 * 270 / 11)).moca_numbers == 0


def test_a_neat_face_on_a_blank_tablet_sheet_was_drawn():
    assert row(face=face(lobes=0), setting=Setting(may_be_printed=False)).face == "drawn"


def test_a_whole_ring_of_13_to_24_is_moderately_disorganised():
    result = row(numerals=tuple(replace(numeral, value=numeral.value + 12) for numeral in numerals()))
    assert (result.shulman, result.error_types) == (2, ("perseveration",))


ONE_MISSING = numerals([1, 2, 3, 0, 5, 6, 7, 8, 9, 10, 11, 12])
HALF_FILLED = numerals(place=lambda hour: hour % 12 * 16)


@pytest.mark.parametrize(
    ("changes", "ace3", "manos_wu"),
    [
        ({}, 5, 10),
        ({"face": None}, 4, 10),
        ({"face": face(lobes=0)}, None, 10),
        ({"numerals": ONE_MISSING}, 3, 9),
        ({"numerals": numerals(reach=lambda hour: 1.2)}, 4, 10),
        ({"numerals": numerals(reach=lambda hour: 1.0)}, 4, 10),
        ({"numerals": numerals(place=lambda hour: 30 * hour + 35 * (hour in (4, 5)))}, 4, 8),
        ({"hands": hands((335, 0.7), (60, 0.4))}, 4, 8),
        ({"hands": hands((335, 0.4), (300, 0.7))}, 4, 9),
        ({"hands": hands((120, 0.4), (240, 0.7))}, 3, 8),
        ({"hands": ()}, 3, 8),
    ],
)
def test_ace3_and_manos_wu(changes, ace3, manos_wu):
    result = row(**changes)
    assert (result.ace3_clock, result.manos_wu) == (ace3, manos_wu)


def test_the_eighths_are_set_by_the_twelve():
    assert row(numerals=numerals(place=lambda hour: 30 * hour + 40), hands=()).manos_wu == 8


@pytest.mark.parametrize(
    ("changes", "types"),
    [
        ({}, ""),
        ({"numerals": ONE_MISSING}, ""),
        ({"hands": hands((330, 0.4), (300, 0.7))}, "stimulus-bound"),
        ({"hands": hands((330, 0.4), (150, 0.7)), "time": "11:05"}, "stimulus-bound"),
        ({"hands": hands((305, 0.4), (60, 0.7)), "time": "10:10"}, ""),
        ({"hands": ()}, "conceptual"),
        ({"written_time": 0.3j}, "conceptual"),
        ({"numerals": numerals(reach=lambda hour: 1.2)}, "planning"),
        ({"numerals": HALF_FILLED, "hands": hands((176, 0.4), (32, 0.7))}, "planning neglect"),
        ({"numerals": numerals([1, 2, 3, 4, 5, 6, 7, 6, 9, 10, 11, 12])}, "perseveration"),
        ({"hands": hands((335, 0.4), (60, 0.7), (180, 0.7))}, "perseveration"),
    ],
)
def test_error_types(changes, types):
    result = row(**changes)
    assert " ".join(result.error_types) == types
    assert [str(finding).partition(":")[0] for finding in result.findings] == types.split()
