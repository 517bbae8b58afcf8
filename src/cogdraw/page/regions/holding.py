"""What a page holds of one test: the person's attempts, the printed models, and what may be an attempt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cogdraw.core.geometry import Box
from cogdraw.page.regions.region import Region
from cogdraw.page.regions.vocabulary import BLANKS, COPIED, TESTS, Kind

#: By how many times the odds of a test rise for a drawing where one is expected: beside the test's model, or
#: alone in a picture that was given for that test.
_EXPECTED = 25
#: A thing less likely than this to be an attempt is plainly something else.
_POSSIBLE = 0.2
#: In sides of the larger of two things.
BESIDE = 0.9
#: A neat copy can look like print at a glance, so a figure less sure than this to be print is read as a copy.
_SURELY_PRINTED = 0.9


@dataclass(frozen=True)
class Holding:
    #: The likeliest first. One that is crossed out is here only if no other takes its place.
    attempts: tuple[Region, ...] = ()
    #: Those that were crossed out and drawn again.
    withdrawn: tuple[Region, ...] = ()
    models: tuple[Region, ...] = ()
    #: Printed outlines in which nothing seems to be drawn.
    blanks: tuple[Region, ...] = ()
    #: Each may be an attempt, at this test or at another.
    scrawls: tuple[Region, ...] = ()
    #: The probability that the page holds none of these.
    absent: float = 1.0

    def at(self, box: Box) -> Region | None:
        """The attempt or model that lies most in this box."""
        touching = (region for region in (*self.attempts, *self.models) if region.box.shared_area(box))
        return max(touching, key=lambda region: region.box.shared_area(box), default=None)


def _expected(region: Region, kind: Kind) -> Region:
    """With the odds of a place where this test is expected. A scrawl there is an attempt at it."""
    kinds = {k: p * (_EXPECTED if k in (kind, "scrawl") else 1) for k, p in region.kinds.items()}
    return replace(region, kinds={k: p / sum(kinds.values()) for k, p in kinds.items()})


def _awaited(regions: Sequence[Region]) -> dict[Region, Region]:
    """The nearest thing that is no other test's to each printed model without a recognised copy, and that model."""
    by_hand = [region for region in regions if region.printed < _SURELY_PRINTED]
    awaited: dict[Region, Region] = {}
    for model in (region for region in regions if region not in by_hand and region.kind in TESTS):
        free = [
            r for r in by_hand if r.probability(model.kind, "scrawl") > 0.02 and model.gap(r) < 3 * BESIDE
        ]
        if not any(r.probability(model.kind) > 0.5 and model.gap(r) < BESIDE for r in by_hand) and free:
            awaited[min(free, key=lambda r: model.gap(r) - r.probability(model.kind, "scrawl"))] = model
    return awaited


def _misnamed(region: Region, regions: Sequence[Region]) -> Region:
    """What looks like a copy of one figure, but lies beside the other's model and is its only copy, is a scrawl."""
    models = [r for r in regions if r.printed >= _SURELY_PRINTED and r.kind in COPIED]
    if region.kind not in COPIED or len(models) != 1 or models[0].kind == region.kind:
        return region
    copied = any(r.kind == models[0].kind for r in regions if r not in models)
    if (
        copied
        or models[0].gap(region) > BESIDE
        or any(r.kind == region.kind for r in regions if r is not region)
    ):
        return region
    return replace(
        region, kinds={**region.kinds, region.kind: 0.0, "scrawl": region.probability(region.kind, "scrawl")}
    )


def _standing(attempts: Sequence[Region], has_model: bool) -> list[Region]:
    """On a page with a model there may be two tasks, so an attempt gives way only to one beside it."""
    kept = [attempt for attempt in attempts if attempt.crossed_out < 0.5]
    return [a for a in attempts if a in kept or not any(not has_model or a.gap(k) < BESIDE for k in kept)]


def _holding(regions: Sequence[Region], kind: Kind, awaited: dict[Region, Kind]) -> Holding:
    attempts, models, scrawls, absent = [], [], [], 1.0
    for seen in regions:
        place = awaited.get(seen)
        region = seen if place is None else _expected(seen, place)
        # Only a printed figure that is the test's own is of any account.
        scrawled = region.probability("scrawl") * (1 - region.printed) * (place in (None, kind))
        possible = min(1.0, region.probability(kind) + scrawled)
        absent *= 1 - possible
        if region.printed >= _SURELY_PRINTED:
            models += [region] if region.probability(kind) > 0.5 else []
        elif (possible if place == kind else region.probability(kind)) > 0.5:
            attempts.append(region)
        elif possible > _POSSIBLE:
            scrawls.append(region)
    attempts.sort(key=lambda attempt: -attempt.probability(kind))
    standing = _standing(attempts, bool(models))
    withdrawn = [attempt for attempt in attempts if attempt not in standing]
    blanks = [r for r in regions if r.kind == BLANKS.get(kind) and r not in attempts + models]
    return Holding(tuple(standing), tuple(withdrawn), tuple(models), tuple(blanks), tuple(scrawls), absent)


def holdings(regions: Sequence[Region], alone: bool, for_any_test: bool = False) -> dict[Kind, Holding]:
    """For each test. `alone` says that the picture shows nothing but these regions' one drawing.

    A picture that was given `for_any_test` gives no reason to expect one test where the drawing looks like another's.
    """
    regions = [_misnamed(region, regions) for region in regions]
    awaited = _awaited(regions)

    def places(kind: Kind) -> dict[Region, Kind]:
        anothers = any(r.probability(other) > 0.5 for r in regions for other in TESTS if other != kind)
        if alone and not (for_any_test and anothers):
            return dict.fromkeys(regions, kind)
        # A scrawl that is not right beside a model may as well be in another test's place.
        return {r: model.kind for r, model in awaited.items() if model.kind == kind or model.gap(r) < BESIDE}

    return {kind: _holding(regions, kind, places(kind)) for kind in TESTS}
