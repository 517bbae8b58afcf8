"""A rater's slips, in a real browser."""

import numpy as np
from playwright.sync_api import expect

from tests.drawings import clock
from tests.web.staff import FULL_MARKS, KEYS, MARKUP, blank, doubtful, png, tidy


def test_nothing_shows_before_the_choice_and_blindness_holds_on_every_tab(staff, page):
    staff.upload(tidy(3, hands=())), staff.upload(doubtful())
    staff.rate(1, "Ann", shulman=2)
    other_tab = page.context.new_page()
    other_tab.goto(f"{page.url.partition('#')[0]}#person/007")
    expect(other_tab.locator(".trend")).to_be_visible()
    for view in ("review/1", "rate", "review"):
        staff.go(view)
        assert (page.locator("[name=rater]").count(), page.locator("main img").count()) == (1, 0)

    staff.start("Bo", "all", blind=True)
    assert "/pictures/plain" in page.get_attribute("#drawing-1 img", "src")
    expect(page.locator(".scale [aria-pressed=true]")).to_have_count(0)
    expect(other_tab.locator(".trend")).to_have_count(0)
    for view in ("rate", "review/1", "people", "person/007", "questions", "dismiss", "export", "settings"):
        staff.go(view)
        shown = page.inner_text("body")
        assert not any(word in shown for word in ("Ann", "hands.", "/5", "To review", "Machine score")), view
        assert page.locator("#waiting:visible, .people .badge.review, [src*=evidence]").count() == 0

    staff.go("rate")
    staff.press("3", "Enter", then="text=You have not rated MoCA contour")
    assert staff.drawing(1)["ratings"][-1]["blind"]
    assert staff.client.get("/api/queues", params={"rater": "bo"}).json()["all"] == 2


def test_a_key_settles_the_disputed_point_and_a_later_rater_opens_it_again(staff, page):
    staff.upload(tidy())
    staff.rate(1, "Ann", **FULL_MARKS), staff.rate(1, "Bo", **FULL_MARKS | {"moca_hands": 0})
    staff.start("Cy", "disputed")
    expect(page.locator(".scale[aria-current]")).to_contain_text("Ann 1, Bo 0")
    staff.press("0", "Enter", then="text=Nothing is waiting")
    finals = staff.drawing(1)["finals"]
    assert (finals["shulman"], finals["moca_hands"]) == (
        {"score": 5, "source": "human"},
        {"score": 0, "source": "settled"},
    )

    staff.start("Di", "all")
    staff.press("Enter", then="text=Nothing is waiting")
    assert staff.drawing(1)["finals"]["moca_hands"]["source"] == "settled"
    staff.start("Ed", "all")
    staff.press(*KEYS, "Enter", then="text=Nothing is waiting")
    assert (staff.ratings(1)[-1], staff.drawing(1)["state"]) == (("Ed", FULL_MARKS), "disputed")

    staff.start("Flo", "disputed", blind=True)
    expect(page.locator(".scale")).to_have_count(1)
    staff.press("1", "Enter", "u", then="text=Undone")
    expect(page.locator(".scale")).to_have_count(1)
    staff.press("Enter", then="text=Nothing is waiting")
    assert staff.drawing(1)["finals"]["moca_hands"] == {"score": 1, "source": "settled"}


def test_only_the_studys_scales_show_and_the_cursor_starts_on_the_doubtful_one(staff, page):
    staff.client.put("/api/settings", json={"tests": {"clock": {"scales": "moca_clock"}}})
    (found,) = staff.upload(doubtful())
    waits = [found["finals"][scale]["source"] == "unreviewed" for scale in found["scales"]]
    page.set_viewport_size({"width": 1280, "height": 800})
    staff.start("Ann")
    assert [row.get_attribute("aria-label") for row in page.locator(".scale").all()] == [
        "MoCA contour",
        "MoCA numbers",
        "MoCA hands",
    ]
    expect(page.locator(".scale").nth(waits.index(True))).to_have_attribute("aria-current", "true")
    staff.press("7", then="text=cannot be 7")
    staff.press("Enter", then="text=A key was refused")
    assert staff.ratings(1) == []
    for part in ("footer .main", ".keys", ".outcome-line", ".scale >> nth=-1"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.fill("[name=note]", MARKUP)
    staff.press("Enter", then="text=Nothing is waiting")
    staff.go("person/007")
    expect(page.locator(".card")).to_contain_text(MARKUP)


def test_undo_takes_back_the_last_thing_done_and_never_another_raters(staff, page):
    for seed in (1, 2, 3):
        staff.upload(tidy(seed))
    staff.start("Ann", "all")
    staff.press("4", "Enter", "s", then="#drawing-3")
    page.reload()
    staff.sees("#drawing-3")
    staff.press("u", then="#drawing-2")
    assert staff.ratings(1) == [("Ann", FULL_MARKS | {"shulman": 4})]
    staff.press("u", then="#drawing-1")
    assert staff.ratings(1) == []
    staff.press("Enter", then="#drawing-2")
    staff.start("Bo", "all")
    staff.press("u", then="text=There is nothing to undo")
    assert staff.ratings(1) == [("Ann", FULL_MARKS | {"shulman": 4})]


def test_keys_during_a_save_keep_their_scales_and_a_second_enter_accepts_nothing_unseen(staff, page):
    for seed in (1, 2, 3):
        staff.upload(tidy(seed))
    staff.start("Ann", "all")
    held = staff.hold("**/drawings/1/ratings*")
    staff.press("Enter")
    page.keyboard.type("3110" + "08\n\n")
    staff.until(lambda: held)
    held[0].continue_()
    staff.sees("text=had only just come")
    second = {"shulman": 3, "moca_hands": 0, "minicog_clock": 0, "rouleau": 8}
    assert [staff.ratings(number) for number in (1, 2, 3)] == [
        [("Ann", FULL_MARKS)],
        [("Ann", FULL_MARKS | second)],
        [],
    ]


def test_a_lost_answer_or_a_failed_load_stores_a_rating_once(staff, page):
    staff.upload(tidy(1)), staff.upload(tidy(2))
    staff.start("Ann", "all")
    page.route("**/ratings*", lambda route: (route.fetch(), route.abort()), times=1)
    staff.press("Enter", then="text=it will not be stored twice")
    page.route("**/api/queue?*", lambda route: route.abort(), times=1)
    staff.press("Enter", then="text=could not be fetched")
    expect(page.locator(".outcome-line")).to_contain_text("Saved: Shulman 5")
    staff.press("Enter", then="#drawing-2")
    assert (len(staff.drawing(1)["ratings"]), staff.ratings(2)) == (1, [])


def test_the_right_drawing_is_boxed_or_chosen_and_scored(staff, page):
    staff.upload(png(np.hstack((clock(1), clock(2, hands=())))))
    staff.start("Ann")
    staff.press("v", "v", then="img[alt='The whole page']")
    staff.press("b", then=".figure")
    page.wait_for_function("() => document.querySelector('.paper img').naturalWidth")
    paper = page.locator(".paper").bounding_box()
    page.mouse.move(paper["x"] + paper["width"] * 0.5, paper["y"] + 1)
    page.mouse.down()
    page.mouse.move(paper["x"] + paper["width"] + 20, paper["y"] + paper["height"] + 5, steps=8)
    page.mouse.up()
    page.click("text=Score this")
    staff.sees("text=There are no hands")
    assert staff.drawing(1)["finals"]["shulman"] == {"score": 3, "source": "machine"}
    staff.press("b", then=".figure")
    min(
        page.locator(".figure").all(), key=lambda one: float(one.evaluate("e => parseFloat(e.style.left)"))
    ).click(position={"x": 20, "y": 20})
    page.click("text=Score this")
    expect(page.locator(".scale").first.locator("[aria-pressed=true]")).to_have_text("5")


def test_many_pages_are_dismissed_at_once_and_a_replaced_scan_is_not_among_them(staff, page):
    for side in (300, 310, 320):
        staff.upload(blank(side))
    staff.upload(tidy(), visit=3, name="3.png")
    staff.go("review")
    page.click("text=Look through them")
    page.get_by_role("heading", name="Who is rating?").wait_for()
    page.keyboard.type("Ann\n")
    page.click("text=Select all")
    page.click("text=Dismiss 2 pages")
    staff.sees("text=No such page is waiting")
    assert [staff.drawing(number)["state"] for number in (1, 2, 3, 4)] == ["rated", "rated", "replaced", "ok"]
    page.click("button:text-is('Undo')")
    expect(page.locator(".tile")).to_have_count(2)
