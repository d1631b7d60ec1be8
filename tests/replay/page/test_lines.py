"""Notes, variations, the lines that explain a decision, and the page of a study."""

import re
from pathlib import Path

from playwright.sync_api import expect

from rallylog_replay import read_record
from rallylog_replay.page import step_link
from rallylog_replay.page.toolkit import render_study_page
from rallylog_replay.trees import Tree
from tests.replay.page.matches import (
    BLUNDERS,
    DICE_TENNIS,
    PICKLEBALL,
    QUICKLY,
    button,
    commands_on,
    downloaded,
    expect_step,
    html_of,
    page_of,
    reviewed,
)
from tests.support.desk import Desk

MARKUP = "</script><b id=made>{{ 1 }}"
ANNOTATED = f"""game: pickleball

S stand h1; N stand f11; S finesse 3; S draw; * power 6; S hold; S move g3
N finesse 5; N draw; * power 2
N aim right  # Out by a mile. {MARKUP}
(
  N aim straight
  N move f10  # Holds the middle.
  (N move e9)
)
S stand b1
"""


def tree_of(record):
    return Tree.of(read_record(record).opening)


def test_an_imported_match_keeps_its_notes_and_variations_on_the_page():
    html = page_of(Desk.of_record(ANNOTATED))
    assert "Holds the middle." in html
    assert "#step-12-variation-" in html


def test_notes_and_variations_are_on_the_page_and_in_its_download(visit, me):
    Path("game.rally").write_text(ANNOTATED)
    page = visit(html_of(me, "replay", "game.rally"), step_link(11))
    expect(page.locator("#caption .written")).to_have_text(f"Out by a mile. {MARKUP}")
    expect(page.locator("#made")).to_have_count(0)
    assert "Holds the middle." in me("replay", downloaded(page)).out

    page.locator("#notes").get_by_role("link", name="12. N move f10").click()
    expect_step(page, 12, "Variation · step")
    expect(page.locator("#caption .written")).to_have_text("Holds the middle.")
    page.keyboard.press("v")
    page.reload()
    expect(page.locator("#court")).to_have_attribute("aria-label", re.compile("N on e9"))
    expect(page.locator(".side-line .side-line [aria-current]")).to_contain_text("move e9")
    expect(page.locator("#caption .written")).to_have_count(0)

    downloaded(page, "this line")
    branch, whatif = commands_on(page)
    assert "Last: N move e9" in me.typed(branch).out
    assert "S's options after step 12" in me.typed(whatif + QUICKLY).out
    page.keyboard.press("Escape")
    expect_step(page, 10)
    page.get_by_role("link", name="Variation: aim straight").click()
    expect_step(page, 11, "Variation · step")


def taps_to_the_end(page):
    """Walks along the line that is shown, and gives each step as the caption marks it."""
    taps = []
    while True:
        taps.append(page.locator(".line [aria-current]").text_content())
        if button(page, "Next step").is_disabled():
            return taps
        page.keyboard.press("ArrowRight")


def test_the_better_line_is_played_out_on_the_court_and_can_be_branched(visit, me):
    review, html = reviewed("pickleball")
    step = review.steps[BLUNDERS["pickleball"]]
    page = visit(html, step_link(step.step))
    page.get_by_role("group", name="Better").get_by_role("link").first.click()
    expect_step(page, step.step, "Better line · step")
    expect(page.locator(".mark.shot.shot-red")).to_be_visible()
    expect(page.locator("#score-S")).to_have_text("0")
    taps, written = taps_to_the_end(page), step.decision.why.line
    assert all(each.endswith(tap) for tap, each in zip(taps, written, strict=True))
    expect(page.locator(".remark .why")).to_have_text(step.decision.why.sentence)

    downloaded(page, "this line")
    assert f"Last: {written[-1]}" in me.typed(commands_on(page)[0]).out
    page.keyboard.press("Escape")
    expect_step(page, step.step)


def test_the_punishing_line_goes_by_what_the_seat_knew(visit):
    review, html = reviewed("dice-tennis")
    step = review.steps[BLUNDERS["dice-tennis"]]
    page = visit(html, step_link(step.step))
    at_the_mistake = commands_on(page)
    page.keyboard.press("r")
    page.reload()
    expect_step(page, step.step + 1, "Punishing line · step")
    expect(page.locator("#seat-N .die.secret")).to_have_count(8)
    expect(page.locator(".remark")).to_contain_text("a likely hand")
    taps, written = taps_to_the_end(page), step.decision.why.reply[1:]
    assert all(each.endswith(tap) for tap, each in zip(taps, written, strict=True))
    assert commands_on(page) == at_the_mistake
    page.keyboard.press("b")
    expect_step(page, step.step, "Better line · step")


def test_a_study_has_a_page_with_a_chapter_of_each_game(visit, me):
    chapters = [(MARKUP, tree_of(ANNOTATED)), ("Dice", tree_of(DICE_TENNIS))]
    page = visit(render_study_page(f"Zoë's {MARKUP}", chapters, "The text, ünchanged.\n"))
    expect(page.locator("h1")).to_have_text(f"Zoë's {MARKUP}")
    expect(page.locator("#made")).to_have_count(0)
    assert downloaded(page, "the study").read_text("utf-8") == "The text, ünchanged.\n"

    page.get_by_label("Chapter", exact=True).select_option("2. Dice")
    page.keyboard.press("End")
    page.reload()
    expect(page.get_by_label("Chapter", exact=True)).to_have_value("2. Dice")
    expect(page.locator("#side-S h2")).to_contain_text("Ann")
    expect(page.locator("#court.lanes .pawn")).to_have_count(2)
    downloaded(page, "this line")
    assert "Last: S keep" in me.typed(commands_on(page)[0]).out

    page.get_by_role("link", name="12. N move f10").click()
    expect(page.locator("#court.squares")).to_have_attribute("aria-label", re.compile("N on f10"))
    expect(page.locator(".side-line [aria-current]")).to_contain_text("move f10")
    page.go_back()
    expect(page.locator("#court.lanes")).to_be_visible()


def test_a_study_may_be_empty_and_so_may_a_chapter(visit):
    expect(visit(render_study_page("New", [], "")).locator("header")).to_contain_text("no chapters")
    chapters = [("Blank", tree_of("game: dice-tennis\n")), ("Full", tree_of(PICKLEBALL))]
    page = visit(render_study_page("New", chapters, ""))
    page.keyboard.press("c")
    expect(page.locator(".rally")).to_have_count(3)
    button(page, "Previous chapter").click()
    expect(page.locator("#rallies")).to_have_text("No rallies yet.")
