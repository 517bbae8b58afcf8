from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cogdraw.core.errors import UsageError
from cogdraw.inputs import load
from cogdraw.study import rescoring, settings, sheets
from cogdraw.study.items import Item
from tests.drawings import clock, save


@pytest.fixture
def strict():
    Path("strict.toml").write_text("[clock]\nshorter_hand_ratio = 0.1\n")
    return Path("strict.toml")


def apply(site, only_new=False, **options):
    rescoring.change(site.study, "clock", settings.with_options(site.study, "clock", options), only_new)
    done = rescoring.Rescored()
    for page, test in rescoring.outdated(site.study):
        rescoring.rescore(site.study, page, test, done)
    assert rescoring.outdated(site.study) == []
    return done


def test_a_rerun_and_an_upload_use_what_the_study_was_first_told(site, strict):
    save(clock(1), Path("in/007_1.png"))
    site.score(time="8:20", tolerances=strict, scales="moca_clock")
    strict.unlink()
    before = site.table("time_asked", "model", "final_moca_hands")
    site.score()
    site.upload(save(clock(2), Path("b.png")), "007", "2")
    assert (site.table("time_asked", "model", "final_moca_hands"), site.count("score")) == (before * 2, 2)
    assert (before[0][:4], "+site-" in before[0], "shulman" in site.drawing(2).finals) == (
        "8:20",
        True,
        False,
    )


def test_a_run_cannot_change_the_scales_or_the_tolerances(site, strict):
    save(clock(1), Path("in/007_1.png"))
    site.score()
    for option in ({"tolerances": strict}, {"scales": "shulman"}):
        with pytest.raises(UsageError, match="cogdraw settings"):
            site.score(**option)


def test_a_time_that_is_given_holds_for_those_files_and_is_kept(site):
    save(clock(1), Path("in/007_1.png")), save(clock(2), Path("in/later/007_2.png"))
    site.score()
    said = site.score(folder="in/later", time="8:20")
    assert (
        "For these files only" in said,
        "final scores changed when they were scored again: 1" in said,
    ) == (True, True)
    site.score()
    site.upload("in/later/007_2.png")
    assert site.table("time_asked", "final_moca_hands") == ["11:10 1", "8:20 0"]
    assert "which all its drawings now have" in site.score(time="8:20")
    assert settings.of_test(site.study, "clock")["time"] == "8:20"


def test_changing_a_setting_scores_the_stored_pages_again_and_says_what_changed(site, strict):
    for seed in (1, 2):
        site.upload(save(clock(seed), Path("a.png")), "007", str(seed))
    site.rate(2, moca_hands=1)
    changes = apply(site, tolerances=strict).changes
    assert [(c.drawing, c.before, c.after) for c in changes if c.scale == "moca_hands"] == [(1, 1, 0)]
    assert "shorter_hand_ratio from" in settings.changes(site.study)[0][1]
    assert apply(site, only_new=True, time="8:20").pages == 0
    assert site.table("time_asked", "final_moca_hands") == ["11:10 0", "11:10 1"]


def test_a_stored_photo_is_the_page_that_was_scored(site):
    rng, exif = np.random.default_rng(0), Image.Exif()
    picture = np.repeat(clock(1)[..., None], 3, 2) * 0.8 + rng.normal(0, 3, (*clock(1).shape, 1))
    picture[10:16, 10:60] = (200, 30, 30)
    exif.update({0x010F: "Maker", 0x0110: "Phone"})
    exif.get_ifd(0x8769).update({0x829A: 0.01, 0x829D: 1.8, 0x920A: 4.2})
    Image.fromarray(picture.clip(0, 255).astype(np.uint8)).save("a.jpg", exif=exif, quality=90)
    site.upload("a.jpg")
    read, kept = load.read_page(Path("a.jpg"), 1), sheets.decoded(sheets.stored(site.study, 1))
    assert (np.array_equal(kept.grey, read.grey), kept.photo, read.photo) == (True, True, True)
    assert np.abs(kept.colour.astype(int) - read.colour).mean() < 3


def test_a_boxed_drawing_is_scored_and_stays_boxed_through_a_change_of_settings(site):
    site.upload(save(np.hstack((clock(1), clock(2, hands=()))), Path("a.png")), "007", "1")
    assert rescoring.score_box(site.study, 1, Item("clock"), (0.5, 0, 1, 1), 1) == 1
    apply(site, scales="shulman")
    assert site.table("shulman", "hands_found") == ["3 0"]
    site.rate(1, shulman=3)
    rescoring.score_box(site.study, 1, Item("clock"), (0, 0, 0.5, 1), 1)
    assert site.table("final_score", "replaced_by") == ["3 2", "5 -"]
