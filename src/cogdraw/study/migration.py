"""Bring a study that version 0.1.0 wrote up to today's schema, with all that it holds."""

import json
from collections.abc import Callable

from cogdraw.core.doubt import Doubt
from cogdraw.core.fault import Fault
from cogdraw.core.scale import Score
from cogdraw.registry import declared
from cogdraw.study import names, reasons, settings, states
from cogdraw.study.sql import Study, column, run_script

#: Each comes before those that it refers to.
_OLD_TABLES = ("withdrawal", "rating", "picture", "score", "sheet", "drawing", "invitation", "removal")


def _columns_now(test: str, text: str) -> str:
    """Version 0.1.0 doubted every scale or none."""
    stored = json.loads(text)
    scales = [scale.column for scale in declared(test).scales if (scale.vouched_by or scale.column) in stored]
    return json.dumps({"doubtful": scales if stored["status"] == "review" else []} | stored)


def _reasons_now(test: str, text: str) -> str:
    """Version 0.1.0 kept only sentences, and named a scale by its title."""
    stored, scales = json.loads(text), {scale.title: scale for scale in declared(test).scales}
    doubts = [Doubt("unspecified", "{what}", sentence) for sentence in stored["doubts"]]
    scores = [
        Score(
            scales[title],
            points,
            tuple(Fault("unspecified", "{what}", sentence) for sentence in faults),
            confidence=0.5 ** len(doubts),
            doubtful=bool(doubts),
        )
        for title, points, _, faults in stored["scores"]
    ]
    return reasons.encoded(scores, doubts)


_FUNCTIONS: dict[str, Callable[..., str]] = {
    "folded": names.folded,
    "name_of": names.of_file,
    "page_digest": names.fingerprint,
    "record_of": names.of_record,
    "rater_key": str.casefold,
    "columns_now": _columns_now,
    "reasons_now": _reasons_now,
    "asked_in": lambda test, text: settings.asked_in(test, json.loads(text)),
    "scales_in": lambda scores: " ".join(json.loads(scores)),
    "asked_of": lambda time: json.dumps({"time": time} if time else {}),
}


def _remember_settings(study: Study) -> None:
    """Each test gets those under which most of its pages were scored."""
    rows = study.execute(
        "SELECT test, model, settings FROM search JOIN method ON id = method "
        "GROUP BY test, method ORDER BY count(*), max(page)"
    )
    for test, model, text in rows.fetchall():
        # Unless the site had its own tolerances, those that are stored are only that version's defaults.
        stored = json.loads(text).items()
        own = {name: value for name, value in stored if "+site-" in model or name in declared(test).options}
        settings.store(study, test, own)


def from_schema_2(study: Study) -> None:
    """Within `changing`."""
    # Their names are needed again. One index stays, without which dropping the old drawings would take hours.
    for kind, name in study.execute(
        "SELECT type, name FROM sqlite_master WHERE type = 'trigger' OR (type = 'index' AND sql IS NOT NULL "
        "AND name != 'drawing_by_replacement')"
    ).fetchall():
        study.execute(f"DROP {kind} {name}")
    for table in _OLD_TABLES:
        study.execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    for name, function in _FUNCTIONS.items():
        study.create_function(name, -1, function)
    run_script(study, "schema.sql")
    run_script(study, "from_schema_2.sql")
    for table in _OLD_TABLES:
        study.execute(f"DROP TABLE old_{table}")
    _remember_settings(study)
    for page in column(study, "SELECT id FROM page"):
        states.refresh_page(study, page)
