"""Names, rated games, the ladder and a player's page, in the app."""

import re

from playwright.sync_api import expect

from rallylog_client import Client, new_key
from tests.support.players import beats, played_badly
from tests.web.boards import without_options
from tests.web.browsers import PHONE, serious_faults
from tests.web.playing import button

MARKUP = "<img src=x onerror=alert(1)>WW"


def expect_it_is_usable(page):
    page.set_viewport_size({"width": 320, "height": 553})
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert serious_faults(page) == []


def test_a_player_takes_a_name_plays_a_rated_game_and_retries_a_mistake(server, browsers):
    page = without_options(browsers.open("#/ladder", **PHONE))
    expect(page.get_by_text("No rated game has ended here yet.")).to_be_visible()
    with Client(server.address, page.evaluate("localStorage['rallylog.key']")) as me:
        rival = me.with_key(new_key())
        rival.take_name(MARKUP)
        button(page, "Take a name").click()
        page.keyboard.type(MARKUP.upper() + "\n")
        expect(page.locator("dialog .problem")).to_contain_text("Another player has the name")
        page.get_by_role("textbox", name="Name").fill("Ann")
        page.keyboard.press("Enter")
        expect(page.get_by_text("You are Ann.")).to_be_visible()

        page.get_by_role("link", name="Play", exact=True).click()
        page.get_by_role("radiogroup", name="North").get_by_label("Anyone").check()
        page.get_by_role("radio", name="Rated", exact=True).check()
        button(page, "Invite and play").click()
        page.wait_for_url(re.compile("#/match/"))
        created = me.summary(page.url.rpartition("/")[2]).created
        assert (created.rated, created.labels) == (True, {"south": "Ann"})
        rival.take_open_seat(created.match)
        expect(page.locator(".table").get_by_text(MARKUP).first).to_be_visible()

        beats(rival, me)
        played_badly(me, 0, "S")
        worst = rival.insights("Ann").kinds[0].to_retry[0]

    page.evaluate("location.hash = '#/ladder'")
    expect(page.locator(".ranking tbody th")).to_have_text([MARKUP, "Ann"])
    expect_it_is_usable(page)
    page.get_by_role("link", name="Ann", exact=True).click()
    graph = page.get_by_role("slider", name="Rating in Dice tennis")
    expect(graph).to_have_attribute("aria-valuetext", re.compile(r"lost, \D79 to 1421"))
    graph.press("ArrowLeft")
    expect(graph).to_have_attribute("aria-valuetext", "From 1500")
    expect(page.get_by_role("region", name="Games")).to_contain_text(f"{MARKUP} v You")
    page.locator(".kind summary").first.press("Enter")
    expect_it_is_usable(page)

    page.get_by_role("link", name="Retry").first.click()
    expect(page.locator(".verdict")).to_contain_text(f"Find a better tap. You played {worst.tap}")
    expect(page.locator(".board")).to_have_attribute("data-step", str(worst.step - 1))
    page.go_back()
    expect(page.get_by_role("heading", name="Ann")).to_be_visible()
