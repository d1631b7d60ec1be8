"""Events in the app: setting one up, entering it, following it and organising it."""

import re

import pytest
from playwright.sync_api import expect

from rallylog_client import new_key
from tests.support.club import (
    SHORT,
    games_of,
    live_games,
    name_of,
    play_on,
    south_wins_round,
    until,
)
from tests.support.web import WebServer
from tests.web.browsers import CLUB, PHONE, serious_faults
from tests.web.evenings import (
    client_of,
    expect_at_table,
    give_reason,
    in_sheet,
    link_in,
    manage,
    part,
    shown_standings,
    visit,
)
from tests.web.playing import button

MARKUP = '<img src=x onerror="alert(1)">'
NARROW = PHONE | {"viewport": {"width": 320, "height": 553}}
PROJECTOR = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = f"sqlite:///{tmp_path_factory.mktemp('events') / 'store.db'}"
    with WebServer(store, "--web-host", CLUB, "--analysis-workers", "1") as running:
        yield running


@pytest.fixture
def desk(browsers):
    """The organiser's phone."""
    return visit(browsers, "#/events", **NARROW)


@pytest.fixture
def organiser(desk, server):
    with client_of(desk, server) as client:
        yield client


def is_sound(page):
    """The page has no fault that axe knows of, no markup from a name, and nothing sticks out."""
    assert serious_faults(page) == []
    assert page.locator("img[onerror]").count() == 0
    too_wide = page.locator("html, .panel, .sheet-body").evaluate_all(
        "(all) => all.filter((each) => each.scrollWidth > each.clientWidth).map((e) => e.className)"
    )
    assert too_wide == []


def show(page, event, screen="event"):
    page.evaluate("(address) => { location.hash = address }", f"#/{screen}/{event.tournament_id}")
    expect(page.get_by_role("heading", level=1)).to_have_text(event.name)


def signed_up(organiser, event, names):
    players = [organiser.with_key(new_key()) for _ in names]
    for player, name in zip(players, names, strict=True):
        player.sign_up(event, name)
    return players


def test_an_event_is_set_up_from_names_a_sheet_and_bots(desk, organiser):
    button(desk, "New tournament").tap()
    desk.get_by_label("Name", exact=True).fill(MARKUP)
    desk.get_by_role("radio", name="Dice tennis").check()
    desk.get_by_label("Rounds").fill("2")
    desk.get_by_role("radio", name="Other").check()
    desk.get_by_label("Minutes", exact=True).fill("7")
    desk.get_by_label("Names").fill(" Ann \n\nann")
    sheet = "Name;Bot\r\nZoë;\r\nHouse;casual\r\n".encode("utf-8-sig")
    desk.locator("[type=file]").set_input_files(
        {"name": "sheet.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    expect(button(desk, "Remove Zoë")).to_be_visible()
    button(desk, "+ Random bot").tap()
    expect(desk.locator(".go")).to_contain_text(re.compile(r"2 rounds, about \d+ "))
    is_sound(desk)

    button(desk, "Create").tap()
    expect(desk.get_by_text("There is already an entrant called")).to_be_in_viewport()
    desk.get_by_label("Names").fill("Ann")
    button(desk, "Create").tap()
    expect(desk.get_by_role("img", name="A QR code of the link")).to_be_visible()
    event = organiser.tournament(link_in(desk).rpartition("/")[2])
    assert [(each.name, each.bot) for each in event.entrants] == [
        ("Ann", ""),
        ("Zoë", ""),
        ("House", "casual"),
        ("Random bot", "random"),
    ]
    assert (event.terms.game, event.terms.rounds, event.terms.bank) == ("dice-tennis", 2, 420)
    is_sound(desk)
    desk.get_by_role("link", name="Tournaments").tap()
    expect(part(desk, "About to start").get_by_role("link").first).to_contain_text(MARKUP)
    is_sound(desk)


def test_two_people_sign_up_check_in_and_change_a_device(browsers, desk, organiser):
    event = organiser.create_tournament(
        "Pairs", "pickleball", {"format": "doubles"}, format="swiss", check_in=True,
        bots={"House": "random"},
    )  # fmt: skip
    starter = visit(browsers, f"#/event/{event.tournament_id}", **NARROW)
    starter.get_by_label("We are two people").check()
    starter.get_by_label("Your side's name").fill(MARKUP)
    starter.keyboard.press("Enter")
    invite = link_in(part(starter, "You"))
    is_sound(starter)
    partner = visit(browsers, invite)
    button(partner, f"Play as {MARKUP}").click()
    button(partner, "Check in").click()
    expect(part(starter, "You")).to_contain_text("Wait for the organiser to start.")
    assert invite.rpartition("/")[2] not in partner.url

    partner.get_by_role("link", name="Learn").click()
    partner.reload()
    show(desk, event)
    button(desk, "Start with 2").tap()
    match = live_games(until(organiser, event, live_games))[0].match_id
    expect_at_table(starter, match)
    expect_at_table(partner, match)

    manage(desk, MARKUP, "Move to another device (person 2)")
    spare = visit(browsers, invite)
    expect(part(spare, "You")).to_contain_text("This invite has been used")
    spare.goto(link_in(desk.get_by_role("dialog")))
    button(spare, f"Play as {MARKUP}").click()
    expect_at_table(spare, match)
    expect(partner.get_by_text("Watching")).to_be_visible()
    expect(desk.get_by_role("dialog")).to_be_hidden()

    button(desk, "More").tap()
    in_sheet(desk, "End the tournament").tap()
    in_sheet(desk, "End it").tap()
    button(starter, "Back to the tournament").tap()
    starter.get_by_role("link", name="Analyse your last game").tap()
    expect(starter).to_have_url(re.compile(f"#/analysis/{match}"))
    partner.goto(invite)
    expect(part(partner, "You")).to_contain_text("Pairs is over.")
    assert len(shown_standings(partner)) == 2


def test_the_organiser_runs_a_swiss_that_a_room_follows(browsers, desk, organiser):
    event = organiser.create_tournament("Friday", "pickleball", format="swiss", rounds=1)
    players = signed_up(organiser, event, [MARKUP, "Ben", "Cy", "Di"])
    wall = visit(browsers, f"#/projector/{event.tournament_id}", viewport=PROJECTOR)
    expect(wall.get_by_role("img", name="A QR code of the link")).to_be_in_viewport(ratio=1)
    show(desk, event)
    button(desk, "Start with 4").tap()
    button(desk, "Hold next round").tap()
    event = until(organiser, event, lambda now: now.held and live_games(now))
    game = live_games(event)[0]
    step = play_on(players, game.match_id, lambda view: view.step > 1).step
    for page in (desk, wall):
        expect(page.locator(f'.live-board[data-step="{step}"] .pawn:visible')).to_have_count(2)
        assert not re.search(r"0\s*[-\N{EN DASH}]\s*0", page.locator("main").inner_text())
        is_sound(page)

    button(desk, "Pause all").tap()
    expect(wall.locator(".live-board.is-paused")).to_have_count(2)
    before = organiser.view(game.match_id).clock
    title = f"{name_of(event, game.south)} v {name_of(event, game.north)}"
    manage(desk, title, "Add a minute for Cy")
    expect(part(desk, "History")).to_contain_text("The organiser gave Cy 60 s more")
    assert organiser.view(game.match_id).clock != before
    manage(desk, title, "Play it again")
    give_reason(desk, "The wrong phone", "Play it again")
    expect(part(desk, "Pairings")).to_contain_text("The wrong phone")

    manage(desk, title, "Rule on the result")
    desk.get_by_role("radio", name="Nobody").check()
    give_reason(desk, "A flat battery", "Rule")
    expect(part(desk, "Pairings")).to_contain_text("A flat battery")
    manage(desk, title, "Go on from where it stopped")
    give_reason(desk, "It is charged", "Go on")
    expect(part(desk, "Pairings")).to_contain_text("It is charged")

    manage(desk, "Di", "Mend the name")
    desk.get_by_role("dialog").get_by_label("Name", exact=True).fill("Dee")
    in_sheet(desk, "Save").tap()
    south_wins_round(organiser, organiser.tournament(event))
    manage(desk, "Dee", "Withdraw")
    expect(part(desk, "Standings")).to_contain_text("withdrawn")
    manage(desk, "Dee", "Let back in")
    expect(part(desk, "History")).to_contain_text("The organiser let Dee back in.")
    expect(wall.get_by_text("by seed")).to_have_count(4)

    button(desk, "More").tap()
    in_sheet(desk, "Add an entrant").tap()
    desk.get_by_role("radio", name="Random bot").check()
    is_sound(desk)
    in_sheet(desk, "Add").tap()
    button(desk, "More").tap()
    in_sheet(desk, "Add a round").tap()
    button(desk, "Release next round").tap()
    expect(wall.get_by_role("status").first).to_have_text("Round 2 of 2 is being played.")
    expect(wall.locator(".standings tbody tr").nth(4)).to_be_in_viewport(ratio=1)
    expect(part(desk, "Pairings")).to_contain_text("bye")


def test_overruling_a_knockout_warns_and_offers_to_draw_again(desk, organiser):
    event = organiser.create_tournament("Cup", "dice-tennis", SHORT, format="knockout")
    signed_up(organiser, event, ["Ann", "Ben", "Cy", MARKUP])
    event = south_wins_round(organiser, organiser.direct(event, start=True))
    game = games_of(event, 1)[0]
    south, north = name_of(event, game.south), name_of(event, game.north)
    show(desk, event)
    final = part(desk, "Bracket").locator(".box").last
    expect(final).to_contain_text(south)
    is_sound(desk)

    desk.get_by_role("radio", name="1", exact=True).press("Space")
    button(desk, f"Manage {south} v {north}").press("Enter")
    in_sheet(desk, "Overrule the result").press("Enter")
    desk.get_by_role("radio", name=north).press("Space")
    is_sound(desk)
    give_reason(desk, "The score was misread", "Rule")
    expect(desk.get_by_role("dialog")).to_contain_text("Round 2 was drawn from this game's result.")
    in_sheet(desk, "Rule").press("Enter")
    expect(desk.get_by_role("heading", name="Draw round 2 again?")).to_be_visible()
    desk.keyboard.press("Escape")
    button(desk, "Draw it again").press("Enter")
    in_sheet(desk, "Draw again").press("Enter")
    expect(final).to_contain_text(north)
    expect(button(desk, "Draw it again")).to_be_hidden()
