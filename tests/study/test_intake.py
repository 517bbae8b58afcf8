"""Which page is which, and whose, through copies, rescans, corrections, moves and removals."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from cogdraw.core.errors import UsageError
from cogdraw.study import choices, owners, questions, queue, removal
from cogdraw.study.names import Owner
from tests import forms
from tests.drawings import clock, save
from tests.forms import LOW_LEFT, LOW_RIGHT, TOP

NO_HANDS = {"hands": ()}


def put(name, seed=1, **plan):
    return save(clock(seed, **plan), Path("in", name))


def save_again(path, turn=Image.Transpose.ROTATE_90, shrink=1.0):
    with Image.open(path) as image:
        turned = image.transpose(turn)
    turned.resize([round(side * shrink) for side in turned.size], Image.Resampling.LANCZOS).save(
        path, quality=70
    )


def with_cover(name, seed):
    cover = np.full((400, 300), 255 - seed, np.uint8)
    save(cover, Path("in", name), save_all=True, append_images=[Image.fromarray(clock(seed))])


def test_the_same_content_is_one_drawing_whatever_its_name_or_door(site):
    file = put("007_1.jpg")
    shutil.copy(file, "in/007_1 (1).jpg")
    assert "already has under another name: 1" in site.score(
        table="file,participant\n007_1.jpg,007\n007_1 (1).jpg,007\n"
    )
    assert site.upload(file, "007", name="photo.jpg") == {"copy"}
    assert (site.table("participant", "question"), site.count("sheet"), site.count("score")) == (
        ["007 -"],
        1,
        1,
    )


def test_a_page_is_stored_once_for_all_its_tests_and_not_scored_twice(site):
    put("007_1.png")
    for test in ("clock", "pentagons", "clock", "pentagons"):
        site.score(test)
    assert (site.count("page"), site.count("sheet"), site.count("score")) == (1, 1, 2)


def test_the_same_pixels_in_another_file_are_one_page(site):
    put("007_1.png"), put("007_1.tif")
    site.score()
    assert (len(site.rows), site.count("drawing")) == (2, 1)


def test_one_picture_under_two_people_is_asked_about_until_the_files_or_a_person_say(site):
    shutil.copy(put("P2_1.png"), "in/P8_1.png")
    for _ in range(2):
        assert "different participants or visits: 1" in site.score()
        assert site.table("participant", "question") == ["P2 owner"]
    with pytest.raises(UsageError, match="for participant P2, visit 1"):
        site.upload("in/P2_1.png", "P9")
    Path("in/P2_1.png").rename("kept.png")
    site.score()
    assert site.table("participant", "question") == ["P8 -"]
    Path("kept.png").rename("in/P2_1.png")
    site.score()
    owners.assign_by_hand(site.study, 1, Owner("P2", "1"))
    site.score()
    assert (site.table("participant", "question"), site.count("participant")) == (["P2 -"], 1)


@pytest.mark.parametrize("doors", ["file file", "file upload", "upload file", "upload upload"])
def test_a_rescan_replaces_the_old_scan_through_either_door(site, doors):
    for seed, door in enumerate(doors.split(), 1):
        if door == "file":
            put("007_1.png", seed)
            site.score()
        else:
            site.upload(save(clock(seed), Path("007_1.png")), "007", "1")
    if "file" in doors:
        site.score()
    assert site.table("replaced_by", "state", "question") == ["2 replaced -", "- ok -"]


def test_a_replaced_scan_leaves_the_queue_and_a_restored_one_counts_again(site):
    for picture in (np.full((300, 300), 255, np.uint8), clock(5), clock(6), clock(5)):
        save(picture, Path("in/P1_1.png"))
        site.score()
    assert site.table("replaced_by") == ["2", "-", "2"]
    assert queue.length(site.study, "review", "") == 0
    Path("in").rename("done")
    site.score(folder="done", pattern=None)
    assert site.table("file", "replaced_by")[1:] == ["done/P1_1.png -", "in/P1_1.png 2"]


def test_two_drawings_for_one_visit_wait_for_a_choice(site):
    put("a.png", 1), put("b.png", 2, **NO_HANDS)
    table = "file,participant,visit\na.png,007,V1\nb.png,007,v01\n"
    assert "several drawings of one test: 1" in site.score(table=table)
    assert site.table("visit", "question") == ["V1 choice"] * 2
    choices.choose(site.study, 2)
    site.score(table=table)
    assert site.table("replaced_by", "question") == ["2 -", "- -"]
    choices.choose(site.study, 1)
    assert site.table("replaced_by", "question") == ["- -", "1 -"]
    choices.set_condition(site.study, 2, "copy")
    assert site.table("condition", "replaced_by", "question") == ["command - -", "copy - -"]


def test_repeated_trials_can_all_be_kept_and_drawings_with_no_visit_are_no_rivals(site):
    for seed in (1, 2):
        site.upload(put("image.png", seed), "007")
        site.upload(put(f"{seed}.png", seed + 2), "008", "1")
    choices.choose(site.study, 2, keep_all=True)
    assert site.table("replaced_by", "question") == ["- -"] * 4


@pytest.mark.parametrize("shrink", [1, 0.8])
@pytest.mark.parametrize("door", ["file", "upload"])
def test_a_file_saved_again_keeps_its_rating_and_its_corrected_owner(site, door, shrink):
    file = put("023_1.jpg")
    add = site.score if door == "file" else lambda: site.upload(file, "023", "1")
    add()
    site.rate(1, shulman=2)
    owners.assign_by_hand(site.study, 1, Owner("024", "2"))
    save_again(file, shrink=shrink)
    if door == "file":
        assert "saved again" in add()
    else:
        with pytest.raises(UsageError, match="for participant 024"):
            add()
    assert site.table("participant", "visit", "final_score", "final_source") == ["024 2 2 human"]


def test_a_rescan_keeps_a_corrected_owner_and_overrules_no_rating(site):
    put("023_1.png")
    site.score()
    site.rate(1, shulman=2, moca_contour=1)
    owners.assign_by_hand(site.study, 1, Owner("024", "2"))
    put("023_1.png", 2)
    site.score()
    assert (
        site.table("participant", "state", "final_source", "final_moca_contour_source")[1]
        == "024 review unreviewed machine"
    )


def test_one_more_stroke_makes_another_picture(site):
    picture = clock(1)
    site.upload(save(picture, Path("a.png")), "007", "1")
    picture = picture.copy()
    picture[8:10, 5:30] = 190
    assert "saved-again" not in site.upload(save(picture, Path("b.png")), "007", "1")


@pytest.mark.parametrize("pattern", ["{participant}_{visit}", None])
def test_a_withdrawn_participant_stays_withdrawn(site, pattern):
    put("007_1.jpg"), put("008_1.png", 2), put("007_3.png", 4)
    Path("in/007_2.png").write_bytes(b"")
    site.score()
    removal.remove_participant(site.study, "007")
    save_again("in/007_1.jpg"), put("007_2.png", 3)
    Path("in/007_3.png").rename("in/009_1.png")
    assert "withdrawn participants, left out of every output: 3" in site.score(pattern=pattern)
    assert (site.table("participant"), [row.file for row in site.rows]) == (["008"], ["in/008_1.png"])
    for file, owner in (("in/009_1.png", "010"), (put("new.png", 7), "7")):
        with pytest.raises(UsageError, match="withdrawn"):
            site.upload(file, owner)
    removal.readmit(site.study, "007")
    site.score()
    assert site.table("participant") == ["008", "007", "007", "009", "-"]


def test_a_name_that_a_scanner_uses_again_is_not_barred_for_someone_else(site):
    put("scan.png")
    site.score(table="file,participant\nscan.png,007\n")
    removal.remove_participant(site.study, "007")
    put("scan.png", 2)
    site.score(table="file,participant\nscan.png,008\n")
    assert site.table("participant") == ["008"]


def test_a_withdrawal_takes_the_cover_and_a_removed_drawing_stays_out_unless_it_is_uploaded(site):
    with_cover("P1.tif", 1), with_cover("P2.tif", 2)
    table = "file,page,participant\nP1.tif,2,P1\nP2.tif,2,P2\n"
    site.score(table=table)
    removal.remove_participant(site.study, "P1")
    assert site.study.execute("SELECT DISTINCT file FROM page").fetchall()[0][0] == "in/P2.tif"
    number = next(row.split()[0] for row in site.table("drawing", "participant") if row.endswith("P2"))
    removal.remove_drawing(site.study, int(number))
    assert "not added again: 1" in site.score(table=table)
    assert "P2" not in site.table("participant")
    site.upload("in/P2.tif", "P2")
    site.score(table=table)
    assert "P2 2" in site.table("participant", "page")


@pytest.mark.parametrize(("first", "slip"), [("0042", "42"), ("P01", "p01"), ("P-01", "P1")])
def test_an_identifier_that_looks_like_another_is_asked_about(site, first, slip):
    site.upload(put("a.png"), first, "1")
    Path("in/a.png").unlink()
    put(f"{slip}_2.png", 2)
    assert f"such as {slip} beside {first}" in site.score()
    assert site.table("question") == ["-", "participant"]
    owners.answer_lookalike(site.study, slip, same=True)
    put(f"{slip}_3.png", 3)
    assert site.score() == ""
    assert site.table("participant", "visit", "question") == [f"{first} {n} -" for n in (1, 2, 3)]


def test_lookalikes_can_be_two_people_unless_redcap_would_merge_them(site):
    for seed, name in enumerate(("P01", "P1", "p01")):
        site.upload(put("a.png", seed), name, "1")
    owners.answer_lookalike(site.study, "P1", same=False)
    with pytest.raises(UsageError, match="for one person"):
        owners.answer_lookalike(site.study, "p01", same=False)
    assert questions.counts(site.study)["participant"] == 1


def test_a_redcap_instance_is_never_used_again(site):
    site.upload(put("a.png", 1), "007", "1")
    removal.remove_drawing(site.study, 1)
    site.upload(put("b.png", 2), "007", "1")
    for name in ("008", "007"):
        owners.assign_by_hand(site.study, site.drawing(2).page_id, Owner(name, "1"))
    assert site.table("participant", "instance") == ["007 3"]


def test_a_persons_correction_reaches_every_test_and_outlives_a_table(site):
    put("P1.png", 1), put("P2.png", 2)
    site.score(table="file,participant,visit\nP1.png,P1,a\nP2.png,P2,a\n")
    site.score("pentagons", pattern=None)
    owners.assign_by_hand(site.study, 1, Owner("P9", "b"))
    said = site.score(table="file,participant\nP1.png,P1\nP2.png,P3\n")
    assert ("another participant or visit: 1" in said, "have in the study: 1" in said) == (True, True)
    assert site.table("participant", "visit") == ["P9 b", "P3 a"] * 2


def test_names_that_were_off_by_one_are_put_right_by_renaming(site):
    put("P1_1.png", 1), put("P2_1.png", 2)
    site.score()
    for old, new in (("P2", "P3"), ("P1", "P2")):
        Path(f"in/{old}_1.png").rename(f"in/{new}_1.png")
    site.score()
    assert site.table("file", "participant", "replaced_by", "question") == [
        "in/P2_1.png P2 - -",
        "in/P3_1.png P3 - -",
    ]


def test_moving_the_folder_undoes_no_correction_or_removal(site):
    put("P1.png", 1), put("P2.png", 2)
    site.score(table="file,participant\nP1.png,P7\nP2.png,P2\n")
    removal.remove_drawing(site.study, 2)
    Path("in").rename("done")
    site.score(folder="done", pattern="{participant}")
    assert site.table("file", "participant") == ["done/P1.png P7"]


def test_a_file_that_could_not_be_read_gives_way_to_its_repair(site):
    put("008_1.png", 2)
    for name in ("007_1.png", "009_1.png"):
        Path("in", name).write_bytes(b"")
    site.score(), site.score()
    assert site.table("participant", "state") == ["007 error", "008 ok", "009 error"]
    put("007_1.png")
    site.score()
    assert site.table("participant", "state") == ["008 ok", "009 error", "007 ok"]


def test_a_command_clock_and_its_copy_are_two_items_of_one_page(site):
    page = forms.page(
        (forms.clock(1), TOP), (forms.model("clock"), LOW_LEFT), (forms.clock(2, hands=()), LOW_RIGHT)
    )
    site.upload(save(page.grey, Path("a.png")), "007", "1", test=None)
    assert site.table("test", "condition", "hands_found", "question") == [
        "clock command 2 -",
        "clock copy 0 -",
    ]
    assert site.count("sheet") == 1
