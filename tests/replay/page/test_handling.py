"""The page on small screens, and with the focus and the browser's history."""

import pytest
from playwright.sync_api import expect

from rallylog_replay.page import step_link
from tests.replay.page.matches import (
    OVERFLOWING,
    button,
    expect_step,
    is_clear_of_the_controls,
    reviewed,
)

TOUCH = {"is_mobile": True, "has_touch": True}


@pytest.mark.parametrize(("width", "height"), [(320, 640), (667, 375)])
def test_a_small_screen_shows_the_court_with_both_hands_and_decks(visit, width, height):
    screen = {"width": width, "height": height}
    page = visit(reviewed("pickleball")[1], step_link(11), viewport=screen, **TOUCH)
    graph = page.locator("#graph")
    graph.evaluate("(graph) => graph.scrollIntoView()")
    graph.tap(position={"x": graph.bounding_box()["width"] * 7 / 17, "y": 2})
    expect_step(page, 7)
    for part in ("#court", "#seat-N", "#seat-S", "#table"):
        assert is_clear_of_the_controls(page, part), part
    expect(page.locator("#seat-S .pile-deck .card:visible")).to_have_count(19)
    assert page.evaluate(OVERFLOWING) == []


def test_space_plays_after_a_click_and_presses_a_button_that_was_reached_by_tab(visit):
    page = visit(reviewed("pickleball")[1], step_link(5))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    for control in (button(page, "Previous step"), page.locator("summary").last):
        control.click()
        before = int(page.locator("#scrubber").input_value())
        page.keyboard.press("Space")
        expect(button(page, "Pause")).to_be_visible()
        page.keyboard.press("Space")
        expect(button(page, "Play")).to_be_visible()
        expect_step(page, before + 1)
    expect(page.locator("details").last).to_have_attribute("open", "")

    button(page, "Start").click()
    page.keyboard.press("End")
    button(page, "Previous rally").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect_step(page, 16)


def test_back_returns_from_each_jump_and_passes_over_single_steps(visit):
    page = visit(reviewed("pickleball")[1])
    for key in ("ArrowRight", "ArrowRight", "End", "ArrowLeft"):
        page.keyboard.press(key)
    box = page.locator("#graph").bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 7 / 17, box["y"] + 2, steps=4)
    page.mouse.up()
    page.locator("#decisions").get_by_role("link", name="Step 11", exact=True).click()
    expect_step(page, 11)
    for step in (7, 16, 2):
        page.go_back()
        expect_step(page, step)
    page.go_forward()
    expect_step(page, 16)
