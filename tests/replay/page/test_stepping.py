"""The page in Chromium, used as a reader would use it."""

import re

import pytest
from playwright.sync_api import expect

from rallylog_engine import Setup
from rallylog_engine.opening import Opening
from rallylog_replay.page import Link, step_link
from tests.replay.page.matches import (
    BLUNDERS,
    RECORDS,
    SECOND_RALLY,
    button,
    commands_on,
    expect_step,
    page_of,
    reviewed,
)
from tests.support.desk import Desk

both_games = pytest.mark.parametrize("game", RECORDS)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def square_name(page, name):
    return page.locator(".square-name").get_by_text(name, exact=True).first


@both_games
def test_buttons_and_keys_step_through_the_match(visit, game):
    review, html = reviewed(game)
    page, last = visit(html), review.steps[-1].step
    expect_step(page, 0)
    expect(button(page, "Previous step")).to_be_disabled()
    moves = [
        ("Next step", "ArrowRight", 1),
        ("Next rally", "Shift+ArrowRight", SECOND_RALLY),
        ("Previous step", "ArrowLeft", SECOND_RALLY - 1),
        ("Previous rally", "Shift+ArrowLeft", 1),
        ("End", "End", last),
        ("Start", "Home", 0),
    ]
    for name, _, step in moves:
        button(page, name).click()
        expect_step(page, step)
    for _, key, step in moves:
        page.keyboard.press(key)
        expect_step(page, step)

    page.get_by_role("link", name="Rally 2 ").first.click()
    expect_step(page, SECOND_RALLY)
    page.locator(".move").nth(2).click()
    expect_step(page, SECOND_RALLY + 2)
    expect(page.locator("#rallies [aria-current=step]")).to_contain_text(review.steps[14].tap)
    page.get_by_role("slider", name="Step").fill("5")
    expect_step(page, 5)


@both_games
def test_play_goes_on_until_it_is_paused_or_the_match_ends(visit, game):
    review, html = reviewed(game)
    page = visit(html)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    page.keyboard.press("Space")
    page.clock.run_for(1500)
    button(page, "Pause").click()
    paused = page.locator("#scrubber").input_value()
    assert 1 < int(paused) < 10
    page.clock.run_for(60_000)
    expect_step(page, paused)

    button(page, "Play").click()
    page.clock.run_for(60_000)
    expect_step(page, review.steps[-1].step)
    expect(button(page, "Play")).to_be_visible()


@both_games
def test_any_step_has_a_link(visit, game):
    review, html = reviewed(game)
    page = visit(html, step_link(7), permissions=["clipboard-read"])
    expect_step(page, 7)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("#step-8$"))
    button(page, "Copy link").click()
    expect(page.get_by_role("status")).not_to_have_text("Not copied")
    expect(page.locator("#copy-link")).to_have_attribute("data-label", "Link")
    assert page.evaluate("navigator.clipboard.readText()") == page.url

    page.evaluate("location.hash = '#step-99999'")
    expect_step(page, review.steps[-1].step)
    page.locator("#verdict").click()
    expect(page.locator("#audit")).to_be_in_viewport()
    page.reload()
    expect_step(page, review.steps[-1].step)


def test_the_court_shows_pawns_cards_and_each_shot_in_its_color_with_the_word(visit):
    page = visit(reviewed("pickleball")[1], step_link(10))
    court = "The court: S on g3, N on e10, the ball on e10."
    expect(page.locator("#court")).to_have_attribute("aria-label", court)
    x, y = centre(page.locator("#pawn-S"))
    assert x == pytest.approx(centre(square_name(page, "g"))[0], abs=3)
    assert y == pytest.approx(centre(square_name(page, "3"))[1], abs=3)
    hand = page.locator("#seat-N").get_by_role("img", name="Hand").locator(".card")
    expect(hand).to_have_text(["A", "A", "2", "2", "3", "3", "4", "4", "5"])
    expect(page.locator("#table")).to_contain_text("Total 7")
    expect(page.locator(".tag")).to_have_text(["gray", "red", "gray"])
    expect(page.locator(".aim.shot-red .stroke")).to_have_css("stroke", "rgb(255, 107, 97)")

    page.keyboard.press("ArrowRight")
    expect(page.locator(".mark.shot.shot-gray")).to_be_visible()
    expect(page.locator(".tag.shot-gray")).to_have_text("gray: out")
    expect(page.locator("#caption")).to_contain_text("Ann wins the rally: North hit out.")
    expect(page.locator("#score-S")).to_have_text("1")


def test_dice_are_shown_and_stay_on_the_table_at_a_miss(visit):
    page = visit(reviewed("dice-tennis")[1], step_link(7))
    paid = page.get_by_role("img", name="Paid to run: 1 2 2 3 4")
    assert [die.locator("circle").count() for die in paid.locator(".die").all()] == [1, 2, 2, 3, 4]
    x, _ = centre(page.locator("#pawn-S"))
    assert x == pytest.approx(centre(square_name(page, "6"))[0], abs=3)

    page.evaluate("location.hash = '#step-11'")
    expect(page.locator("#caption")).to_contain_text("Bo wins the rally: South missed.")
    expect(page.locator("#seat-S").get_by_role("img", name="Dice: 5 6")).to_be_visible()


@both_games
def test_a_review_adds_the_graph_and_the_better_tap(visit, game):
    review, html = reviewed(game)
    page, last, blunder = visit(html), review.steps[-1].step, review.steps[BLUNDERS[game]]
    graph = page.locator("#graph")
    box = graph.bounding_box()
    graph.click(position={"x": box["width"] * blunder.step / last, "y": 2})
    expect_step(page, blunder.step)
    assert centre(page.locator(".graph-cursor"))[0] == pytest.approx(
        box["x"] + box["width"] * blunder.step / last, abs=2
    )
    gauge = page.locator("#gauge").bounding_box()["height"]
    south = page.locator("#gauge div").bounding_box()["height"]
    assert south / gauge == pytest.approx(blunder.south.game, abs=0.01)
    expect(page.locator(".remark .grade")).to_have_text(blunder.decision.grade)
    expect(page.locator(".tag.better")).to_contain_text(f"better: {blunder.decision.best}")
    expect(page.locator(".mark.better").last).to_be_visible()
    assert [text.split(" --")[1] for text in commands_on(page)] == [f"at {blunder.step - 1}"] * 2

    graded = [step.step for step in review.steps if step.decision and step.decision.grade]
    page.keyboard.press("Home")
    expect(page.locator(".better")).to_have_count(0)
    page.keyboard.press("]")
    expect_step(page, graded[0])
    page.get_by_role("link", name=f"Step {graded[-1]}", exact=True).click()
    expect_step(page, graded[-1])
    expect(page.locator("#court")).to_be_in_viewport()
    skill = review.skill_of("S")
    favored = f"Skill favored {'Ann' if skill > 0 else 'Bo'} by {abs(skill):.1%}"
    expect(page.locator("#luck-and-skill")).to_contain_text(favored)


@pytest.mark.parametrize(
    ("game", "first", "kept", "undone"),
    [
        ("pickleball", 1, "stand j1", ["stand h1", "stand f11", "stand c9"]),
        ("dice-tennis", 5, "stand 6", ["stand 1", "stand 2", "stand 3"]),
    ],
)
def test_undone_taps_are_side_lines_even_within_side_lines(visit, game, first, kept, undone):
    desk = Desk(Opening.new(Setup.of(game)))
    if game == "dice-tennis":
        desk.tap("keep", "keep")
    desk.tap(*undone[:2])
    inner = desk.now.seq
    desk.do("ann", "undo")
    desk.tap(undone[2])
    outer = desk.now.seq
    desk.do("ann", "undo")
    desk.do("ann", "undo")
    desk.tap(kept)
    page = visit(page_of(desk, source="m"), step_link(first))
    expect(page.locator(".side-line")).to_have_count(2)
    expect(page.locator(".side-line .move")).to_contain_text([undone[0], undone[2], undone[1]])
    squares = [tap.split()[1] for tap in undone]

    page.locator(".side-line .side-line .move").click()
    expect_step(page, first + 1, "Undone · step")
    expect(page).to_have_url(re.compile(f"{step_link(first + 1, inner)}$"))
    page.reload()
    south, north = ("South's ", "North's ") if game == "dice-tennis" else ("", "")
    court = re.compile(f"S on {south}{squares[0]}, N on {north}{squares[1]}")
    expect(page.locator("#court")).to_have_attribute("aria-label", court)
    assert f"rallylog branch m --at {first + 1} --seq {inner}" in commands_on(page)

    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".said")).to_have_text(f"North stands on {squares[2]}.")
    assert f"rallylog branch m --at {first + 1} --seq {outer}" in commands_on(page)
    page.keyboard.press("Escape")
    expect_step(page, first - 1)
    page.keyboard.press("u")
    expect_step(page, first, "Undone · step")
    button(page, "Main line").click()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".said")).to_have_text(f"South stands on {kept.split()[1]}.")


@both_games
def test_it_fits_a_phone_and_follows_dark_mode_and_reduced_motion(visit, game):
    phone = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}
    page = visit(reviewed(game)[1], step_link(BLUNDERS[game] - 1), **phone)
    button(page, "Next step").tap()
    expect_step(page, BLUNDERS[game])
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for part in ("#court", ".said", ".controls"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    def brightness(name):
        color = page.evaluate(f"getComputedStyle(document.body).{name}")
        return sum(map(int, re.findall(r"\d+", color))) / 3

    assert brightness("color") < 60 < 200 < brightness("backgroundColor")
    expect(page.locator("#ball")).to_have_css("transition-duration", "0s")
    page.emulate_media(color_scheme="dark", reduced_motion="no-preference")
    assert brightness("backgroundColor") < 60 < 200 < brightness("color")
    expect(page.locator("#ball")).not_to_have_css("transition-duration", "0s")


@both_games
def test_a_label_is_text_wherever_it_goes(visit, game):
    markup = "</title></script><!--<img src=x onerror=alert(1)>\"'><b id=made>&amp; {{ 1 }}"
    wide = "W" * 200
    labels = f"south: {markup}\nnorth: {wide}\nevent: {markup}\nlabel.<i>: {markup}\n"
    desk = Desk.of_record(RECORDS[game].replace("south: Ann\nnorth: Bo\n", labels))
    html = page_of(desk, reviewed(game)[0], source=markup, index=Link(markup, "index.html"))
    page = visit(html, step_link(SECOND_RALLY - 1))
    assert page.title().startswith(f"{markup} v {wide}")
    assert page.locator("[property='og:title']").get_attribute("content") == page.title()
    expect(page.locator("h1")).to_have_text(f"{markup} v {wide}")
    expect(page.locator(".outcome")).to_contain_text(markup if game == "pickleball" else wide)
    expect(page.locator("a[href='index.html']")).to_contain_text(markup)
    expect(page.locator("img, #made, dt i")).to_have_count(0)
    for width in (1280, 800, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_policy_refuses_requests_and_scripts_that_are_not_the_page_s_own(visit):
    stray = "<script>document.title = 'ran'</script></body>"
    page = visit(reviewed("dice-tennis")[1].replace("</body>", stray))
    assert page.title() != "ran"
    assert page.evaluate("fetch('data:,x').then(() => 'fetched', () => 'refused')") == "refused"
    assert "Content Security Policy" in page.trouble[0]
    page.evaluate("0")  # Lets the last console message arrive.
    page.trouble.clear()


def test_a_graded_step_says_why_and_the_account_has_its_remainder(visit):
    review, html = reviewed("pickleball")
    step = next(step for step in review.steps if step.decision and step.decision.grade)
    page = visit(html, step_link(step.step))
    expect(page.locator(".remark .why")).to_have_text(step.decision.why.sentence)
    taps = [written.partition(" ")[2] for written in step.decision.why.line]
    expect(page.get_by_role("group", name="Better").locator("a")).to_contain_text(taps)
    expect(page.locator("#decisions")).to_contain_text(step.decision.why.sentence)
    remainder = page.locator("#account tr", has_text="Remainder")
    expect(remainder).to_contain_text(f"{abs(review.account().remainder):.1%}")
