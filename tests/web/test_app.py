"""Each screen of the app, used as a person would, and checked by axe."""

import re

import pytest
from playwright.sync_api import expect

from rallylog_client import Client
from rallylog_present.toolkit import PRESENTERS
from rallylog_replay import built_in_card
from tests.support.web import WebServer
from tests.web.browsers import CLUB, PHONE, Browsers, serious_faults
from tests.web.playing import button, choice, expect_step, make, prefer, press, square

MARKUP = '<img src=x onerror="alert(1)">'
DARK_PHONE = PHONE | {"color_scheme": "dark"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    store = f"sqlite:///{tmp_path_factory.mktemp('app') / 'store.db'}"
    with WebServer(store, "--web-host", CLUB, "--analysis-workers", "1") as running:
        yield running


@pytest.fixture(scope="module")
def learners_phone(browser, server):
    """Opening a browser takes longer than most of these tests, so those of learning share one."""
    with Browsers(browser, server.url) as opened:
        yield prefer(opened.open(**PHONE))
    assert opened.trouble == []


@pytest.fixture
def learning(learners_phone):
    learners_phone.evaluate("location.hash = '#/learn'")
    return learners_phone


def pick(page, row, option):
    page.get_by_role("radiogroup", name=row, exact=True).get_by_role("radio", name=option).check()


def is_accessible(page):
    assert serious_faults(page) == []


def seated(browsers, server, game, settings=None, seed="lesson-1366", **options):
    """Gives South's laptop and North's phone in a new match."""
    with Client(server.address) as client:
        created = client.create(game, settings, seats=[], seed=seed, **options)
    links = {seat: f"#/join/{created.match}/{each.code}" for seat, each in created.invites.items()}
    return prefer(browsers.open(links["S"])), prefer(browsers.open(links["N"], **PHONE))


def expect_all_in_view(page):
    for part in (".bar", ".far", ".stage", ".near", ".words", ".buttons"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_game_against_a_bot_by_touch_with_a_hint_undo_back_and_resigning(browsers):
    page = prefer(browsers.open(**PHONE))
    expect(page.get_by_text(re.compile(r"About \d+ minutes"))).to_be_visible()
    is_accessible(page)
    button(page, "Play").tap()

    press(square(page, "h1"))
    expect(page.locator(".words")).to_contain_text("Serve from h1, where it is good at 8 to 12.")
    expect_step(page, 0)
    expect_all_in_view(page)
    button(page, "Confirm h1").tap()
    expect(choice(page, "finesse 4")).to_have_text(re.compile(r"4 \d+%"))
    expect(page.get_by_role("log")).to_contain_text("North stands on")
    button(page, "Hint").tap()
    expect(page.locator(".choice.advised")).to_be_visible()
    is_accessible(page)
    page.set_viewport_size({"width": 667, "height": 331})
    expect_all_in_view(page)

    page.locator(".far .seat").tap()
    expect(page.get_by_role("img", name="Deck: A A 2 2 3 3")).to_have_count(2)
    expect(page.get_by_role("dialog")).to_contain_text("A spare card worth 1")
    is_accessible(page)
    button(page, "Close").tap()
    button(page, "Undo").tap()
    expect_step(page, 0)

    page.go_back()
    expect(page.get_by_role("region", name="My games")).to_contain_text("You v Casual bot")
    page.go_forward()
    button(page, "More").tap()
    button(page, "Resign").tap()
    page.get_by_role("dialog", name="Resign").get_by_role("button", name="Resign").tap()
    expect(page.get_by_text("North wins the match by resignation.").first).to_be_visible()
    is_accessible(page)


def test_a_friend_joins_by_link_names_stay_text_and_a_link_moves_the_player(browsers):
    host = prefer(browsers.open(color_scheme="dark"))
    pick(host, "North", "Friend")
    host.get_by_text("More settings").click()
    host.get_by_label("South's name").fill(MARKUP)
    host.get_by_label("Points").fill("none")
    expect(host.locator(".problem")).to_contain_text("points")
    is_accessible(host)
    host.get_by_label("Points").fill("3")
    button(host, "Invite and play").click()
    expect(host.get_by_role("img", name="A QR code of the link")).to_be_visible()
    is_accessible(host)
    link = host.get_by_label("Link: For North").input_value()
    button(host, "Copy link").click()
    expect(button(host, "Copied")).to_be_visible()

    friend = prefer(browsers.open(link, **DARK_PHONE))
    expect(friend.locator(".far bdi")).to_have_text(MARKUP)
    assert "join" not in friend.url
    expect(host.get_by_role("dialog")).to_have_count(0)
    late = browsers.open(link)
    expect(late.get_by_role("heading", name="The seat is taken")).to_be_visible()
    late.get_by_role("link", name="Play", exact=True).click()
    expect(late.get_by_role("region", name="Live games")).to_contain_text(f"{MARKUP} v North")
    assert late.locator('img[src="x"]').count() == 0

    button(friend, "More").tap()
    button(friend, "Move to another device").tap()
    late.goto(friend.get_by_label("Link: For your other device").input_value())
    button(late, "Play here").click()
    make(host, "stand h1")
    make(prefer(late), "stand e12")
    expect_step(friend, 2)


def test_four_people_take_the_open_seats_of_doubles(browsers):
    host = prefer(browsers.open(**PHONE))
    pick(host, "Format", "Doubles")
    for seat in ("S2", "N1", "N2"):
        pick(host, seat, "Anyone")
    button(host, "Invite and play").tap()
    button(host, "Close").tap()
    expect(host.get_by_text("Waiting for S2, N1, N2.")).to_be_visible()
    pages = {"S1": host} | {seat: browsers.open(host.url) for seat in ("N1", "S2", "N2")}
    for seat in ("N1", "S2", "N2"):
        button(prefer(pages[seat]), f"Play as {seat}").click()
        expect(pages[seat].locator(".near")).to_contain_text(f"{seat}You")
    expect(host.get_by_text("Waiting for")).to_have_count(0)
    for seat, place in [("S2", "l1"), ("S1", "d3"), ("N1", "c12"), ("N2", "k12")]:
        make(pages[seat], f"stand {place}")
    court = "The court: N1 on c12, N2 on k12, S1 on d3, S2 on l1"
    expect(host.get_by_role("img", name=court)).to_be_visible()
    expect_all_in_view(host)
    is_accessible(host)


def test_an_undo_is_offered_the_keyboard_plays_and_north_aims_from_its_own_end(browsers, server):
    south, north = seated(browsers, server, "pickleball")
    make(south, "stand h1")
    make(north, "stand e12")
    expect_step(south, 2)
    button(south, "Undo").click()
    expect(north.get_by_text("South asks to take back the last 2 steps.")).to_be_visible()
    is_accessible(north)
    button(north, "Decline").tap()
    expect(south.get_by_text("The undo was declined.")).to_be_visible()
    button(south, "Undo").click()
    button(north, "Accept").tap()
    expect_step(north, 0)
    expect(square(south, "h1")).to_be_visible()
    expect(button(south, "Hint")).to_have_count(0)

    for key in ("g", "1", "ArrowRight", "Enter"):
        south.keyboard.press(key)
    make(north, "stand e12")
    expect(south.get_by_role("img", name="S on h1")).to_be_visible()
    for name, key in [("finesse 4", "4"), ("draw", "d"), ("hold", "h"), ("stay", "s")]:
        expect(choice(south, name)).to_be_visible()
        south.keyboard.press(key)
    make(north, "finesse 3")
    make(north, "draw")
    aims = [re.compile(each) for each in ("↖ left .+: .+", "↑ straight .+: .+", "↗ right .+: .+")]
    expect(north.locator(".choice")).to_have_text(aims)
    is_accessible(south)


def test_a_clock_runs_out_and_the_other_side_claims(browsers, server):
    north = browsers.open(**PHONE)
    expect(north.get_by_role("region", name="Open seats")).to_be_visible()
    with Client(server.address) as client:
        client.create("dice-tennis", seats=["S"], open_seats=["N"], clock=0.5)
    button(north, "Play as North").tap()
    expect(north.get_by_role("timer")).to_have_text(["N0:00.5", "S0:00.0"])
    button(north, "Claim the match").tap()
    expect(north.get_by_role("heading", name="You win!")).to_be_visible()


def test_the_arbiter_pauses_adds_time_and_moves_a_seat_to_another_phone(browsers, server):
    arbiter = prefer(browsers.open(**PHONE))
    pick(arbiter, "Game", "Dice tennis")
    for side in ("South", "North"):
        pick(arbiter, side, "Anyone")
    pick(arbiter, "Clock", "+10")
    button(arbiter, "Invite and play").tap()
    button(arbiter, "Close").tap()
    match = arbiter.url.split("/")[-1]
    with Client(server.address) as south, Client(server.address) as north:
        north.take_open_seat(south.take_open_seat(match, "S"), "N")
        expect(arbiter.locator(".clock.running")).to_contain_text("S")
        for action in ("Pause the clocks", "Add a minute for North"):
            button(arbiter, "Arbiter").tap()
            button(arbiter, action).tap()
        minutes = round(south.summary(match).created.bank.seconds / 60) + 1
        phone = prefer(browsers.open(f"#/match/{match}", **DARK_PHONE))
        expect(phone.get_by_role("timer").last).to_have_text(f"N{minutes}:00paused")
        button(phone, "More").tap()
        button(phone, "Take over my seat").tap()
        arbiter.goto(phone.get_by_label("Link: For the arbiter to scan").input_value())
        pick(arbiter, "Seat", "South")
        button(arbiter, "Move it").tap()
        expect(choice(phone, "keep")).to_be_visible()
        assert not south.view(match).seats
    button(arbiter, "Resume").tap()
    expect(phone.locator(".clock.running")).to_be_in_viewport()
    expect_all_in_view(phone)
    is_accessible(phone)


def test_two_people_on_one_device_never_see_each_others_dice(browsers):
    page = prefer(browsers.open(**DARK_PHONE))
    pick(page, "Game", "Dice tennis")
    pick(page, "North", "Me")
    button(page, "Play").tap()
    shown_dice = page.locator(".die:not(.secret)")
    for side, next_side in [("South", "North"), ("North", "South")]:
        expect(page.get_by_role("heading", name=f"Pass the device to {side}")).to_be_visible()
        expect(shown_dice).to_have_count(0)
        button(page, "Show my dice").tap()
        expect(page.locator(".near")).to_contain_text(side)
        expect(page.locator(".near .die:not(.secret)")).to_have_count(8)
        expect(shown_dice).to_have_count(8)
        expect_all_in_view(page)
        if next_side == "North":
            is_accessible(page)
        make(page, "keep")
    button(page, "More").tap()
    button(page, "Step back").tap()
    expect(page.get_by_text("Step 3 of 4")).to_be_visible()
    expect(shown_dice).to_have_count(0)


@pytest.mark.parametrize("game", PRESENTERS)
def test_a_guided_rally(learning, game):
    page = learning
    panel = page.get_by_role("region", name=game.replace("-", " "))
    panel.get_by_role("button", name="Rules").tap()
    expect(page.get_by_role("dialog").get_by_role("heading", name="A hit")).to_be_visible()
    assert not re.search(r"[*|#`]", page.get_by_role("dialog").inner_text())
    button(page, "Close").tap()
    panel.get_by_role("button", name="Guided rally").tap()
    make(page, "stand g1" if game == "pickleball" else "keep")
    expect(page.get_by_text("For this lesson, follow the words")).to_be_visible()
    for each in PRESENTERS[game].guide.lesson.taps:
        if each.text:
            expect(page.locator(".advice")).to_have_text(each.text)
            make(page, each.tap)
    expect(page.get_by_role("heading", name="Your first point!")).to_be_visible()


def test_a_situation_hides_its_advice_and_leads_to_the_next_card(learning):
    page = learning
    expect(page.locator(".situation .court")).to_have_count(12)
    is_accessible(page)
    page.get_by_role("button", name="The put-away").click()
    advice = page.get_by_text(built_in_card("put-away").advice)
    expect(button(page, "Advice")).to_be_visible()
    expect(advice).to_have_count(0)
    button(page, "Advice").click()
    expect(advice).to_be_visible()
    page.keyboard.press("Escape")
    for tap in ("volley S1", "finesse A", "hold", "dink i8"):
        make(page, tap)
    expect(page.get_by_role("heading", name="You won the rally")).to_be_visible()
    button(page, "Next card").click()
    expect(page.get_by_role("heading", name=built_in_card("lob").title)).to_be_visible()
    page.go_back()
    button(page, "Play on").click()
    expect(page.locator(".wanted.mine")).to_contain_text("is to stand")


def test_the_only_legal_tap_is_made_and_undo_goes_back_past_it(learning):
    page = learning
    page.get_by_role("button", name=built_in_card("fatigue").title).click()
    make(page, "fatigue")
    make(page, "hold")
    expect(choice(page, "aim straight")).to_be_visible()  # Only S1 could reach the ball.
    expect_step(page, 3)
    button(page, "Undo").click()
    expect_step(page, 1)


def test_large_text_fits_the_width_of_a_phone(browsers):
    page = browsers.open(**PHONE)
    page.evaluate("document.documentElement.style.fontSize = '150%'")
    expect(button(page, "Play")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    button(page, "Play").tap()
    make(page, "stand h1")
    expect(choice(page, "finesse 4")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_locked_server_asks_for_its_access_key(browser, sqlite_url):
    key = "the-access-key-of-the-club"
    server = WebServer(sqlite_url, "--web-host", CLUB, "--access-key", key)
    with server, Browsers(browser, server.url) as browsers:
        page = browsers.open(**PHONE)
        page.get_by_label("Access key").fill("a-guess")
        button(page, "Enter").tap()
        expect(page.get_by_text("That was not the key.")).to_be_visible()
        is_accessible(page)
        page.get_by_label("Access key").fill(key)
        button(page, "Enter").tap()
        expect(button(page, "Play")).to_be_visible()


def test_an_address_that_leads_nowhere_says_so(learning):
    page = learning
    page.evaluate("location.hash = '#/match/nosuchmatch1'")
    expect(page.get_by_role("heading", name="That did not open")).to_be_visible()
    expect(page.locator(".message")).to_contain_text("nosuchmatch1")
    button(page, "Settings").tap()
    is_accessible(page)
