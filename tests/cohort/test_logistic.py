import numpy as np
import pytest

import cogdraw
from cogdraw.cohort.fit import NoFit
from validation.cohort import PLANTED_LOG_ODDS, passes_and_fails


def analysed(table, out=None, **options):
    return cogdraw.analyse_cohort(table, table, out, **options)


def test_a_planted_effect_on_passing_is_recovered():
    found = analysed(passes_and_fails(0, 600)).to_frame().set_index("term")
    assert set(found.model) == {"logistic"}
    for term, planted in PLANTED_LOG_ODDS.items():
        assert found.estimate[term] == pytest.approx(planted, abs=3 * found.se[term])
    assert (found.ci_high[["age", "lag"]] < 0).all()


def test_repeating_each_visit_does_not_narrow_the_intervals():
    once = passes_and_fails(1, 80)
    twice = once.loc[once.index.repeat(2)].assign(file=range(2 * len(once)), visit=range(2 * len(once)))
    one, two = (analysed(table).to_frame().se for table in (once, twice))
    assert two.tolist() == pytest.approx(one.tolist(), rel=0.1)


def test_a_scale_of_0_or_2_is_passed_or_failed_and_the_linear_model_can_be_had():
    table = passes_and_fails(1, 60)
    table = table.assign(minicog_clock=2 * table.mmse_pentagons, shulman=table.mmse_pentagons)
    plain, doubled, longer = analysed(table, measures=["mmse_pentagons", "minicog_clock", "shulman"])
    assert [one.estimate for one in doubled.fit.coefficients] == [
        one.estimate for one in plain.fit.coefficients
    ]
    assert longer.fit.model == analysed(table, linear=True)[0].fit.model == "linear"


def test_too_few_fails_or_a_group_with_none_gives_no_result():
    table = passes_and_fails(2, 80)
    few = analysed(table.assign(mmse_pentagons=(table.participant > 2).astype(int)))[0].fit
    separated = analysed(table.assign(mmse_pentagons=np.where(table.sex == "F", 1, table.mmse_pentagons)))[
        0
    ].fit
    assert few == NoFit("a model of 8 terms needs at least 8 people who ever fail, and there are 3")
    assert "did not converge" in separated.why


def test_visits_that_wait_for_review_are_compared_with_the_rest(tmp_path):
    whole = passes_and_fails(3, 120)
    chance = np.random.default_rng(0).random(len(whole))
    waits = chance < np.where(whole.mmse_pentagons == 0, 0.5, 0.05)
    analyses = analysed(whole.assign(status=np.where(waits, "review", "ok")), tmp_path)
    value = analyses.differences().set_index("trait").loc["suggested value"]
    assert (value.waiting, value.waiting_drawings) == (whole.mmse_pentagons[waits].mean(), waits.sum())
    assert value.ci_low < value.waiting - value.used < value.ci_high < 0
    assert analyses.to_frame().estimate_with_waiting.tolist() == pytest.approx(
        analysed(whole).to_frame().estimate.tolist()
    )
    for shown in (repr(analyses), analyses._repr_html_(), (tmp_path / "index.html").read_text("utf-8")):
        assert "differ from the rest in suggested value" in shown
    by_chance = analysed(whole.assign(status=np.where(chance < 0.2, "review", "ok")))[0]
    assert min(one.p for one in by_chance.differences) > 0.01


def test_an_export_gives_the_machines_score_as_the_suggested_one():
    table = passes_and_fails(3, 60)
    waits = table.index % 4 == 0
    export = table.assign(
        final_mmse_pentagons=table.mmse_pentagons.mask(waits),
        final_mmse_pentagons_source=np.where(waits, "unreviewed", "machine"),
    )
    assert analysed(export)[0].observations.waiting.values.tolist() == table.mmse_pentagons[waits].tolist()


def test_a_packets_total_is_followed_and_only_its_own_doubt_leaves_it_out():
    table = passes_and_fails(3, 60)
    doubtful = np.resize(["mmse_pentagons", "moca_visuospatial moca_cube", "", ""], len(table))
    packets = table.assign(moca_visuospatial=table.index % 3 + 3 * table.mmse_pentagons, doubtful=doubtful)
    total, pentagons = analysed(packets.assign(status=np.where(doubtful == "", "ok", "review")))
    assert (total.observations.measure, total.fit.model, pentagons.fit.model) == (
        "moca_visuospatial",
        "linear",
        "logistic",
    )
    assert len(total.observations.values) == (doubtful != "moca_visuospatial moca_cube").sum()
