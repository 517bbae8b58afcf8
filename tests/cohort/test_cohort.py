import csv

import pytest

from cogdraw import UsageError
from cogdraw.cohort import linear
from cogdraw.cohort.analysis import analyse
from cogdraw.cohort.people import read_people
from tests.cohort.cohorts import visits, write
from validation.cohort import PLANTED, simulate

#: Estimates and standard errors of lmer(balance_pct ~ (age + sex + education) * lag + (lag | participant)), lme4 1.1.31.
LME4 = {
    "intercept": (101.034488, 9.227748),
    "age": (-0.196468, 0.114913),
    "sex": (1.468497, 1.437339),
    "education": (-0.354609, 0.265084),
    "lag": (-2.861375, 2.084497),
    "age:lag": (0.002241, 0.026608),
    "sex:lag": (0.367883, 0.352243),
    "education:lag": (0.103951, 0.063210),
}


@pytest.fixture
def table(tmp_path):
    return write(tmp_path / "cohort.csv", visits())


def estimates(*tables, **options):
    return {found.term: found.estimate for found in analyse(*tables, **options)[0].fit.coefficients}


def test_the_fit_agrees_with_lme4(table):
    fit = analyse(table, table, centred=False)[0].fit
    assert [found.term for found in fit.coefficients] == list(LME4)
    for found in fit.coefficients:
        estimate, se = LME4[found.term]
        assert (found.estimate, found.se) == pytest.approx((estimate, se), abs=0.002 * se)
    assert (fit.intercept_sd, fit.slope_sd, fit.residual_sd) == pytest.approx(
        (3.876802, 0.681739, 1.406226), rel=2e-3
    )


def test_centred_lag_is_a_typical_participants_change(table):
    fit = analyse(table, table)[0].fit
    typical = LME4["lag"][0] + sum(LME4[f"{term}:lag"][0] * centre for term, centre in fit.centres.items())
    assert estimates(table, table)["lag"] == pytest.approx(typical, abs=1e-3)


def test_a_table_as_a_spreadsheet_saves_it(table, tmp_path):
    saved = (
        {
            "File": row["file"],
            "ID": row["participant"],
            "Visit Date": f"{row['visit_date']:%d.%m.%Y}",
            "AGE": str(row["age"]).replace(".", ","),
            "Sex": {"M": "male", "F": "Female"}[row["sex"]],
            " Education ": row["education"],
        }
        for row in visits()
    )
    path = write(tmp_path / "saved.csv", reversed(list(saved)), "Memory clinic;;;;;\r\n", delimiter=";")
    assert estimates(table, path, columns={"participant": "ID"}) == pytest.approx(estimates(table, table))


def test_dates_that_could_be_read_two_ways_are_refused(table, tmp_path):
    path = write(
        tmp_path / "dates.csv", (row | {"visit_date": f"{row['visit_date']:%m/01/%Y}"} for row in visits())
    )
    with pytest.raises(UsageError, match="day or the month first"):
        analyse(table, path)
    assert estimates(table, path, dates="mdy")["lag"] == pytest.approx(
        estimates(table, table)["lag"], abs=0.02
    )


def test_the_report_counts_every_row_left_out(cli, tmp_path):
    rows = list(visits())
    for row, change in zip(
        rows[10:], ({"status": "review"}, {"status": "error"}, {"mmse_pentagons": 0}), strict=False
    ):
        row |= change
    write(tmp_path / "scores.csv", rows[1:])
    write(tmp_path / "people.csv", rows[:-1])
    done = cli("cohort", "scores.csv", "--participants", "people.csv", "--out", "report")
    assert f"{len(rows) - 5} drawings used, 5 rows left out" in done.stderr
    page = (tmp_path / "report" / "index.html").read_text()
    for why in ("waiting for review", "could not be read", "failed the test", "not in the", "with no score"):
        assert why in page
    found = list(csv.DictReader((tmp_path / "report" / "coefficients.csv").open(encoding="utf-8-sig")))
    assert list(found[0])[:7] == ["measure", "term", "estimate", "se", "p", "ci_low", "ci_high"]
    assert [row["term"] for row in found] == list(LME4)


def test_a_fit_that_did_not_converge_is_no_result(table, tmp_path, monkeypatch):
    fit = linear.MixedLM.fit
    monkeypatch.setattr(linear.MixedLM, "fit", lambda self, **options: fit(self, **options | {"maxiter": 1}))
    analyse(table, table, tmp_path / "report")
    assert "did not converge" in (tmp_path / "report" / "index.html").read_text()
    assert len((tmp_path / "report" / "coefficients.csv").read_text().splitlines()) == 1


def test_a_planted_age_effect_is_recovered_from_the_pictures(tmp_path, cli):
    simulate(tmp_path, seed=1, people=20, noise=0.3)
    cli("score", "pentagons", "scans", "--out", "s.csv", "--study", "s.cogdraw", "--jobs", 1)
    from_table, from_study = (
        analyse(tmp_path / name, tmp_path / "people.csv", measures=["balance_pct"])[0]
        for name in ("s.csv", "s.cogdraw")
    )
    assert len(from_table.observations.values) > 0.85 * len(list((tmp_path / "scans").iterdir()))
    found = {one.term: one for one in from_table.fit.coefficients}
    for term in ("age", "lag"):
        assert found[term].se < abs(PLANTED[term]) / 6
        assert found[term].estimate == pytest.approx(PLANTED[term], abs=3 * found[term].se)
    assert from_study.fit.coefficients[1].estimate == pytest.approx(found["age"].estimate)


@pytest.mark.parametrize("measure", ["shulman", "final_shulman", "final_score"])
def test_corrections_count_and_none_is_a_category(tmp_path, measure):
    def exported(number, row):
        score = int(row["balance_pct"]) % 6
        final = {
            "final_score": score,
            "final_shulman": score,
            "final_source": "human",
            "final_shulman_source": "human",
        }
        return (
            row
            | final
            | {"shulman": 5, "drawing": number, "drug": ("none", "some")[int(row["participant"]) % 2]}
        )

    rows = [exported(number, row) for number, row in enumerate(visits())]
    scores, people = (
        write(tmp_path / "s.csv", [rows[0] | {"drawing": -1}, *rows]),
        write(tmp_path / "p.csv", rows),
    )
    seen = analyse(scores, people, measures=[measure], covariates=["drug"])[0].observations
    assert seen.values.tolist() == [row["final_score"] for row in rows]
    assert seen.left_out == {"replaced by a later scan": 1}


def test_the_scales_of_two_tests_are_never_pooled(tmp_path):
    rows = list(visits())
    both = [
        {"file": row["file"], "test": test, "status": "ok", "final_score": score, "final_shulman": shulman}
        for row in rows
        for test, score, shulman in (("clock", 5, 5), ("pentagons", 1, ""))
    ]
    tables = write(tmp_path / "s.csv", both), write(tmp_path / "p.csv", rows)
    with pytest.raises(UsageError, match=r"clock and pentagons.*--test"):
        analyse(*tables, measures=["final_score"])
    for options, score in (
        ({"measures": ["final_score"], "test": "pentagons"}, 1),
        ({"measures": ["final_shulman"]}, 5),
    ):
        seen = analyse(*tables, **options)[0].observations
        assert (seen.values.tolist(), seen.left_out) == ([score] * len(rows), {"another test": len(rows)})


def test_a_study_is_joined_by_visit_and_must_agree_on_whose_a_file_is(table, tmp_path):
    rows = [row | {"visit": row["file"][4]} for row in visits()]
    export = write(
        tmp_path / "export.csv", (row | {"file": "image.jpg", "drawing": n} for n, row in enumerate(rows))
    )
    by_visit = [{name: cell for name, cell in row.items() if name != "file"} for row in rows]
    people = write(
        tmp_path / "people.csv", (row | {"participant": int(row["participant"])} for row in by_visit)
    )
    assert estimates(export, people) == pytest.approx(estimates(table, table))
    with pytest.raises(UsageError, match="participant 099's here, and 000's in"):
        analyse(table, write(tmp_path / "other.csv", [rows[0] | {"participant": "099"}, *rows[1:]]))


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ({"age": 999}, "age '999' is not between"),
        ({"education": -99}, "education '-99' is not between"),
        ({"visit_date": "1912-12-16"}, "Correct an age or a date"),
        ({"age": 18}, "Correct an age or a date"),
    ],
)
def test_an_impossible_age_or_date_is_refused(table, tmp_path, slip, cause):
    first, second, *rest = visits()
    with pytest.raises(UsageError, match=cause):
        analyse(table, write(tmp_path / "slip.csv", [first, second | slip, *rest]))


def test_a_change_of_scanner_is_not_modelled_by_default(tmp_path):
    table = write(tmp_path / "t.csv", (row | {"total_area_px": 9, "total_area_mm2": 4} for row in visits()))
    assert [one.observations.measure for one in analyse(table, table)] == ["total_area_mm2", "balance_pct"]


def test_several_drawings_of_one_visit_are_refused_until_the_user_chooses(tmp_path):
    first, *rest = visits()
    again = first | {"file": "again.png", "balance_pct": first["balance_pct"] + 2}
    table = write(tmp_path / "t.csv", [first, *rest, again])
    with pytest.raises(UsageError, match=r"participant 000 has 2 drawings.*again.png.*--per-visit"):
        analyse(table, table)
    for choice, more in (("first", 0), ("mean", 1), ("last", 2)):
        seen = analyse(table, table, per_visit=choice)[0].observations
        assert (len(seen.values), sum(seen.left_out.values())) == (1 + len(rest), 1)
        assert seen.values[0] == pytest.approx(first["balance_pct"] + more)


def test_ages_under_another_name_get_the_option_that_names_them(table, tmp_path):
    renamed = (
        {"AgeAtVisit" if name == "age" else name: cell for name, cell in row.items()} for row in visits()
    )
    people = write(tmp_path / "people.csv", renamed)
    with pytest.raises(UsageError, match="--column age="):
        analyse(table, people)
    assert estimates(table, people, columns={"age": "AgeAtVisit"}) == estimates(table, table)


def test_a_row_is_used_for_each_scale_that_is_not_doubtful(tmp_path):
    rows = [
        row | {"doubtful": "", "shulman": 4, "moca_clock": 2, "hand_length_ratio": 0.7} for row in visits()
    ]
    rows[0] |= {"status": "review", "doubtful": "shulman"}
    rows[1] |= {"status": "review", "doubtful": "prediction"}
    rows[2] |= {"status": "review"}
    table = write(tmp_path / "t.csv", rows)
    analyses = analyse(table, table, measures=["shulman", "moca_clock", "hand_length_ratio"])
    assert [one.observations.left_out["waiting for review"] for one in analyses] == [2, 1, 2]


def test_a_rater_who_overrules_the_machine_voids_its_measures(tmp_path):
    final = {"final_mmse_pentagons": 1, "final_mmse_pentagons_source": "human", "status": "review"}
    rows = [row | final | {"doubtful": "mmse_pentagons"} for row in visits()]
    rows[0] |= {"final_mmse_pentagons": 0}
    rows[1] |= {"final_mmse_pentagons": "", "final_mmse_pentagons_source": "unreviewed"}
    table = write(tmp_path / "t.csv", rows)
    left_out = analyse(table, table)[0].observations.left_out
    assert [why.split()[1] for why, count in left_out.items() if count == 1] == ["rater", "for"]
    assert sum(left_out.values()) == 2


def test_one_kind_of_drawing_is_chosen_with_where(table, tmp_path):
    both = [
        row | more for row in visits() for more in ({"kind": "copy"}, {"kind": "other", "balance_pct": 1})
    ]
    assert estimates(write(tmp_path / "s.csv", both), table, where={"Kind": "Copy"}) == estimates(
        table, table
    )


def test_visits_whose_participant_is_na_are_not_one_person(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text("participant,years,age,sex,education\nNA,0,70,F,12\nNA,1,71,F,12\nP1,0,80,M,9\n")
    read = read_people(path, {}, (), None).visits.values()
    assert [visit.is_complete for visit in read] == [False, False, True]
