"""The one way into a study, for a batch, an upload and a tablet alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

from cogdraw.core.content import digest_of
from cogdraw.core.errors import UsageError
from cogdraw.core.result import EncodedSheet, Result
from cogdraw.core.scorer import Layout
from cogdraw.study import choices, drawings, origins, owners, removal, scores, settings, sheets, states
from cogdraw.study.names import Owner
from cogdraw.study.origins import Arrival
from cogdraw.study.sql import Study, column, insert, now, value
from cogdraw.study.visits import Visits

#: What happened to a page, beyond being stored.
Notice = Literal[
    "withdrawn",
    "removed",
    "known",
    "copy",
    "saved-again",
    "rescan",
    "moved",
    "kept",
    "own-settings",
    "changed",
]


@dataclass
class Taken:
    """What became of one page."""

    #: None if it was turned away.
    page: int | None = None
    #: Its results, without any that must stay out of the study and of the run's other outputs.
    results: list[Result] = field(default_factory=list)
    notices: set[Notice] = field(default_factory=set)
    owner: Owner = field(default_factory=Owner)
    #: Whose this file says it is, while another file says otherwise. The run's rows must not name that other person.
    claimed: Owner | None = None


class Intake:
    """Takes pages that were scored under `layouts`, one for each test that was looked for."""

    def __init__(
        self,
        study: Study,
        layouts: Sequence[Layout],
        *,
        asked_given: bool = False,
        whose: Visits | None = None,
        corrects: bool = False,
        in_person: bool = False,
    ) -> None:
        """`asked_given` says that the user stated what was asked, such as the time, so that it holds for known pages too.

        With `corrects`, what `whose` says replaces the owners that the study has. Someone who is there
        `in_person` is told of a conflict at once, and may add a drawing that was removed.
        """
        self._study, self._layouts = study, {layout.test: layout for layout in layouts}
        self._asked_given, self._whose, self._corrects, self._in_person = (
            asked_given,
            whose,
            corrects,
            in_person,
        )
        self.digest_of = lru_cache(4096)(digest_of)
        self._remembered = False

    def _keeps_score(self, search: scores.Search | None, layout: Layout) -> bool:
        if search is None or search.failed:
            return False
        return search.repeats(layout) or search.outweighs(layout, self._asked_given)

    def known_results(self, arrival: Arrival, file: str, pictures: bool) -> tuple[Result, ...]:
        """The page's results as the study has them, or none if it must be scored."""
        study, results = self._study, []
        page = origins.known_page(study, arrival)
        if page is None:
            return ()
        for test, layout in self._layouts.items():
            search = scores.search_of(study, page, test)
            if search is None or not self._keeps_score(search, layout):
                return ()
            results += scores.stored_results(study, page, test, search, pictures)
        return tuple(replace(result, file=file, page=arrival.number) for result in results)

    def _remember_tests(self) -> None:
        """A test's settings are those of the run that brings its first page."""
        for test, layout in self._layouts.items():
            if not settings.in_use(self._study, test):
                settings.store(self._study, test, layout.settings)
            elif test not in settings.of_tests(self._study):
                settings.store(self._study, test, settings.of_test(self._study, test))
        self._remembered = True

    def add(self, arrival: Arrival, results: Sequence[Result]) -> Taken:
        """Within `changing`. All of one page's results, of any of the tests. New ones carry their encoded sheet."""
        study, taken = self._study, Taken()
        if not self._remembered:
            self._remember_tests()
        sheet = next((result.encoded for result in results if result.encoded), None)
        page = origins.known_page(study, arrival, sheet)
        if page is None and sheet is not None:
            page = origins.saved_again(study, arrival, sheet, owners.visit_for(study, arrival.said))
            taken.notices |= set() if page is None else {"saved-again"}
        if self._turned_away(arrival, sheet, page):
            return Taken(notices={"withdrawn"})
        taken.results = [result for result in results if not self._removed(arrival, result, page)]
        taken.notices |= {"removed"} if len(taken.results) < len(results) else set()
        if not taken.results and page is None:
            return taken
        if page is None:
            page, returned = self._new_page(arrival), False
        else:
            returned = self._meet_again(page, arrival, taken)
        taken.page, taken.owner = page, taken.claimed or owners.owner_of(study, page)
        for stale in column(
            study, "SELECT page FROM origin WHERE path = ? AND number = ?", [arrival.path, arrival.number]
        ):
            if stale != page and sheets.kind_of(study, stale) is None:
                removal.delete_page(
                    study, stale
                )  # A file that could not be read leaves nothing worth keeping.
        renewed = sheet is not None and self._keep_sheet(
            page, arrival, sheet, returned and "saved-again" in taken.notices
        )
        added = self._keep_scores(page, arrival, taken, renewed)
        if added or returned:
            self._replace_earlier_scans(page, arrival, added, returned, taken)
        return taken

    def _turned_away(self, arrival: Arrival, sheet: EncodedSheet | None, page: int | None) -> bool:
        study, said = self._study, arrival.said.participant
        if page is None:
            removal.keep_out(study, arrival)
            return removal.of_withdrawn(study, arrival, sheet)
        if said and owners.is_withdrawn(study, said) and owners.owner_of(study, page).participant is None:
            removal.withdraw_pages(study, [page], said)
            return True
        return False

    def _test_of(self, result: Result) -> str:
        """The row of a file that cannot be read may be of no test in particular."""
        return result.test if result.test in self._layouts else next(iter(self._layouts))

    def _removed(self, arrival: Arrival, result: Result, page: int | None) -> bool:
        test = self._test_of(result)
        found_as = scores.found_as(result, test)
        if self._in_person or not removal.was_removed(self._study, arrival, test, found_as):
            return False
        added_again = "SELECT 1 FROM drawing WHERE page = ? AND test = ? AND found_as = ?"
        return not value(self._study, added_again, [page, test, found_as])

    def _new_page(self, arrival: Arrival) -> int:
        """If a person had corrected what this file's name says, the correction holds for its new content too."""
        study, said = self._study, arrival.said
        corrected = said.participant and value(
            study,
            "SELECT p.id FROM origin o JOIN page p ON p.id = o.page WHERE o.path = ? AND o.number = ? AND p.by_hand "
            "AND (o.said_participant IS NULL OR (o.said_participant = ? AND o.said_visit IS ?)) ORDER BY p.id DESC",
            [arrival.path, arrival.number, said.participant, said.visit],
        )
        owner = owners.owner_of(study, corrected) if corrected else said
        page = insert(
            study,
            "page",
            visit=owners.enrolled(study, owner),
            unowned_visit=None if owner.participant else owner.visit,
            by_hand=bool(corrected),
            file=arrival.file,
            number=arrival.number,
            content=arrival.content,
            bundle=arrival.bundle or arrival.content,
            added_at=now(),
        )
        origins.note(study, page, arrival, said)
        return page

    def _meet_again(self, page: int, arrival: Arrival, taken: Taken) -> bool:
        """Note where a known page is now, and whose. Returns whether its file has come to hold it again."""
        study, said = self._study, arrival.said
        if owners.is_withdrawn(study, said.participant):
            said = Owner()
        known = origins.of_page(study, page)
        here = next((o for o in known if (o["path"], o["number"]) == (arrival.path, arrival.number)), None)
        live = [o for o in known if o is not here and origins.still_there(o, self.digest_of)]
        gone = [o for o in known if o is not here and o not in live]
        # The folder may only have moved, and then the new name says nothing that the old one did not.
        renamed = self._whose is not None and any(
            self._whose(o["path"], o["number"]) != arrival.said for o in gone
        )
        corrects = self._corrects or renamed
        stands = here is not None and (not said.participant or (here["said_participant"] and not corrects))
        claimed = origins.said_at(here) if here is not None and stands else said
        contested = any(owners.conflict(study, claimed, origins.said_at(other)) for other in live)
        taken.notices.add("copy" if here is None and live else "known")
        self._settle_owner(page, said, corrects, contested, taken)
        if not self._in_person and value(study, "SELECT contested FROM page WHERE id = ?", [page]):
            taken.claimed = claimed
        for origin in gone:
            study.execute("DELETE FROM origin WHERE path = ? AND number = ? AND page = ?", [*origin[:3]])
        if origins.on_disk(arrival.path) and not live:
            study.execute(
                "UPDATE page SET file = ?, number = ? WHERE id = ?", [arrival.file, arrival.number, page]
            )
        # An upload can never be taken back, so one that adds nothing must not hold a later correction up.
        origins.note(study, page, arrival, Owner() if self._in_person and live and here is None else claimed)
        if here is None:
            return any(origin["path"] == arrival.path for origin in gone)
        return not here["present"] or here["content"] != arrival.content

    def _settle_owner(self, page: int, said: Owner, corrects: bool, contested: bool, taken: Taken) -> None:
        study, owner = self._study, owners.owner_of(self._study, page)
        by_hand = bool(value(study, "SELECT by_hand FROM page WHERE id = ?", [page]))
        differs = owners.conflict(study, owner, said) or bool(
            by_hand and said.participant and not owner.participant
        )
        if differs and self._in_person:
            raise UsageError(
                f"it is already in the study, for {owner}. If that is wrong, open it there and change whose it is"
            )
        if not self._in_person:
            study.execute("UPDATE page SET contested = ? WHERE id = ?", [contested and not by_hand, page])
        if differs and (by_hand or contested or not corrects):
            taken.notices |= set() if contested and not by_hand else {"kept"}
        elif said != Owner():
            taken.notices |= {"moved"} if differs else set()
            owners.assign(
                study,
                page,
                Owner(said.participant or owner.participant, said.visit or owner.visit, said.date),
            )

    def _keep_sheet(self, page: int, arrival: Arrival, sheet: EncodedSheet, saved_in_place: bool) -> bool:
        """Returns whether the page now has another picture, such as one that was turned upright."""
        study, kind = self._study, sheets.kind_of(self._study, page)
        digests = [(digest, page) for digest in (arrival.digest, sheet.pixels) if digest]
        study.executemany("INSERT OR IGNORE INTO digest VALUES (?, ?)", digests)
        boxed = value(study, "SELECT 1 FROM drawing WHERE page = ? AND box IS NOT NULL", [page])
        same_file = value(study, "SELECT content FROM page WHERE id = ?", [page]) == arrival.content
        renewed = saved_in_place and not boxed
        if kind is None or renewed or (same_file and (kind, sheet.kind) == ("image/jpeg", "image/png")):
            sheets.store(study, page, sheet)
            study.execute("UPDATE page SET content = ? WHERE id = ?", [arrival.content, page])
        return renewed

    def _keep_scores(self, page: int, arrival: Arrival, taken: Taken, renewed: bool) -> list[int]:
        study, added, before = self._study, [], None
        for test, layout in self._layouts.items():
            results = [result for result in taken.results if self._test_of(result) == test]
            search, failed = scores.search_of(study, page, test), any(r.status == "error" for r in results)
            fresh = any(result.encoded for result in results)
            own_settings = search is not None and search.outweighs(layout, self._asked_given)
            taken.notices |= {"own-settings"} if own_settings else set()
            # A failure, such as a lack of memory, takes nothing from a score that the page already has.
            if not fresh and not (failed and search is None):
                continue
            anew = not self._keeps_score(search, layout) or (renewed and not own_settings)
            if before is None:
                before = drawings.on_page(study, page)
            added += scores.store(study, page, layout, results, anew, arrival.condition)
        if before is not None:
            states.refresh_page(study, page)
            after = drawings.numbered(study, [one.id for one in before])
            if any(
                old.state != "error" and old.final_points != new.final_points
                for old, new in zip(before, after, strict=True)
            ):
                taken.notices.add("changed")
        return added

    def _replace_earlier_scans(
        self, page: int, arrival: Arrival, added: list[int], returned: bool, taken: Taken
    ) -> None:
        study, earlier = self._study, origins.earlier_scans(self._study, page, arrival, self.digest_of)
        if returned:
            # What its own file's other content had replaced counts again, unless a person chose that.
            back = column(
                study,
                "SELECT d.id FROM drawing d JOIN drawing other ON other.id = d.replaced_by AND NOT other.chosen "
                "JOIN origin o ON o.page = other.page AND +o.path = ?2 WHERE d.page = ?1 AND other.page != ?1",
                [page, arrival.path],
            )
            for number in back:
                choices.replace(study, [], number)
            added = [*added, *back]
        else:
            earlier = [one for one in earlier if one < page]
        for number in added if earlier else ():
            if choices.replace_scans(study, number, earlier):
                taken.notices.add("rescan")
