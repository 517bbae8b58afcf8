"""`python -m validation.process DATA` prints how well the process measures find what a simulator did.

The numerals are real writers' strokes. All else, and all the timing, is simulated.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from cogdraw.clock.result import ClockResult
from cogdraw.clock.simulation.recording import FAULTS, HABITS, Sitting, record_clock
from cogdraw.registry import scorer_for
from cogdraw.simulation.digits import Digits, Glyph
from validation.figures import proportion

_WITHIN_S = 0.05


class _RealDigits(Digits):
    """Recorded digits alone, but for half of the 1s: nearly all the recorded ones have a flag."""

    def glyph(self, rng: Generator, character: str, looseness: float) -> Glyph:
        if character == "1" and rng.random() < 0.5:
            return super().glyph(rng, character, looseness)
        written = self._written[character]
        return written[rng.integers(len(written))]


def parts_given(sitting: Sitting, result: ClockResult) -> list[tuple[str, ...]]:
    given: list[tuple[str, ...]] = [() for _ in sitting.parts]
    for span in result.timeline.spans if result.timeline else ():
        given[span.stroke] += (span.part,)
    return given


def _is_right(true: tuple[str, ...], given: tuple[str, ...], sitting: Sitting) -> bool:
    """Nothing tells whether a lone hand was meant for the hour or the minute."""
    return true == given or (
        "one hand" in sitting.habits and _kind(true[0]) == "hand" and given == ("hand 1",)
    )


def latencies(sitting: Sitting, result: ClockResult) -> Iterator[tuple[str, bool]]:
    """Whether each is right. Where there is none to measure, its column must be empty."""
    hands = [part for parts in sitting.parts for part in parts if part.endswith("hand")]
    starts = (
        next(n for n, parts in enumerate(sitting.parts) if hand in parts) for hand in dict.fromkeys(hands)
    )
    first, second, *_ = *starts, 0, 0
    ends_at = {
        "post_face_latency_s": 0 if sitting.face_ends_with is None else sitting.face_ends_with + 1,
        "pre_first_hand_latency_s": first,
        "pre_second_hand_latency_s": 0 if second == first else second,
    }
    for column, index in ends_at.items():
        found, movements = getattr(result, column), sitting.movements
        if 0 < index < len(movements):
            true_s = movements[index].lands_s - movements[index - 1].lifts_s
            yield column, found is not None and abs(found - true_s) <= _WITHIN_S
        elif found is not None:
            yield column, False


def _kind(part: str) -> str:
    return "hand" if "hand" in part else part.split()[0]


def _timing(pairs: list[tuple[Sitting, ClockResult]]) -> None:
    timed = [(*outcome, result) for sitting, result in pairs for outcome in latencies(sitting, result)]
    proportion("Latencies within 50 ms", [right for _, right, _ in timed], "95%")
    for column in sorted({name for name, *_ in timed}):
        proportion(f"  {column}", [right for name, right, _ in timed if name == column])
    given = [right for name, right, r in timed if r.status == "ok" and getattr(r, name) is not None]
    proportion("  of those given in rows that are ok", given)
    anchoring = [result.anchored == (set(s.numerals_order[:4]) == {12, 3, 6, 9}) for s, result in pairs]
    proportion("Anchoring right", anchoring, "95%")
    proportion("The numerals' whole order right", [r.numerals_order == s.numerals_order for s, r in pairs])


def _strokes(pairs: list[tuple[Sitting, ClockResult]], in_detail: bool) -> None:
    strokes = [
        (_is_right(true, given, sitting), true, given, sitting)
        for sitting, result in pairs
        for true, given in zip(sitting.parts, parts_given(sitting, result), strict=True)
    ]
    proportion("Strokes given to the right part", [right for right, *_ in strokes], "98%")
    for kind in ("face", "numeral", "hand", "correction", "other"):
        proportion(f"  {kind}", [right for right, true, *_ in strokes if _kind(true[0]) == kind])
    plain = [r for s, r in pairs if "hand struck out" not in s.habits]
    proportion(
        "  no hand taken as struck out, where none was", ["struck out" not in r.message for r in plain]
    )
    if not in_detail:
        return
    for habit in HABITS | FAULTS:
        if outcomes := [right for right, *_, sitting in strokes if habit in sitting.habits]:
            proportion(f"  {habit}", outcomes)
    wrong = ((true, given) for right, true, given, _ in strokes if not right)
    confused = Counter(tuple("+".join(map(_kind, parts)) for parts in pair) for pair in wrong)
    for (true_kind, given_kind), count in confused.most_common():
        print(f"{count:5} {true_kind} taken for {given_kind or 'nothing'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=10_000, help="the rules were developed on 0 to 999")
    parser.add_argument(
        "--list", action="store_true", help="also give the figures by habit, and the confusions"
    )
    arguments = parser.parse_args()
    digits, scorer = _RealDigits(arguments.data / "pen-digits"), scorer_for("clock")
    seeds = range(arguments.seed, arguments.seed + arguments.count)

    whole = [record_clock(np.random.default_rng(seed), digits) for seed in seeds]
    impaired = [record_clock(np.random.default_rng(seed), digits, impaired=True) for seed in seeds]
    for title, sittings in (
        ("Clocks with all their parts", whole),
        ("Clocks with missing or misplaced parts", impaired),
    ):
        print(f"\n{title}")
        pairs = [(sitting, scorer(sitting.recording)) for sitting in sittings]
        _timing(pairs)
        _strokes(pairs, arguments.list)
    print("\nClocks with all their parts, from files that do not say when the pen lifts")
    _timing([(sitting, scorer(replace(sitting.recording, stroke=None))) for sitting in whole])


if __name__ == "__main__":
    main()
