"""A Swiss of browsers, gRPC bots and built-in bots, through two servers that are each killed."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from rallylog_client import Client
from tests.support.club import audited, first_legal, games_of, is_over, name_of
from tests.support.waiting import DEADLINE_SECONDS, until
from tests.support.web import WebServer
from tests.web.browsers import CLUB, PHONE, Browsers
from tests.web.evenings import (
    client_of,
    expect_at_table,
    give_reason,
    link_in,
    manage,
    part,
    shown_standings,
    tap_briefly,
    visit,
)
from tests.web.playing import button, expect_step

SETTINGS = {"points": 2, "dice": 3}
BUILT_IN = {"House": "casual", "Spare": "random"}


@pytest.fixture
def servers(redis_url):
    with ExitStack() as stack:
        both = [WebServer(redis_url, "--web-host", CLUB, "--analysis-workers", "1") for _ in "AB"]
        for each in both:
            stack.callback(each.close)
            each.launch()
        for each in both:
            each.start()
        yield both


def be_a_bot(client, event):
    """Gives what the bot has learnt by the end."""
    for view in client.tournament_games(event):
        client.play(view, first_legal)
    return client.tournament(event)


class Evening:
    def __init__(self, stack, browser, servers):
        self.first, self.second = servers
        self.browsers = [stack.enter_context(Browsers(browser, each.url)) for each in servers]
        self.desk = visit(self.browsers[0], "#/events")
        self.organiser = stack.enter_context(client_of(self.desk, self.first))
        self.people = {}  # a client for each page
        self.programs = [stack.enter_context(Client(each.address)) for each in servers]
        self._stack = stack

    def set_up(self):
        """The seeds make the two people meet in round 1."""
        self.event = event = self.organiser.create_tournament(
            "Friday", "dice-tennis", SETTINGS, format="swiss", rounds=2, rated=True, bank=900
        )
        self.link = f"#/event/{event.tournament_id}"
        self.ann = self._sign_up("Ann", self.browsers[0], self.first, **PHONE)
        self.programs[0].sign_up(event, "Program 1")
        self.organiser.direct(event, add_entrant={"name": "House", "bot": BUILT_IN["House"]})
        self.ben = self._sign_up("Ben", self.browsers[1], self.second)
        self.organiser.direct(event, add_entrant={"name": "Spare", "bot": BUILT_IN["Spare"]})
        self.programs[1].sign_up(event, "Program 2")
        self.desk.goto(self.browsers[0].url + self.link)

    def _sign_up(self, name, browsers, server, **options):
        page = visit(browsers, self.link, **options)
        page.get_by_label("Your name").fill(name)
        button(page, "Sign up").click()
        expect(part(page, "You")).to_contain_text("Wait for the organiser to start.")
        self.people[page] = self._stack.enter_context(client_of(page, server))
        return page

    @property
    def now(self):
        return self.organiser.tournament(self.event)

    def play_until(self, holds):
        while not holds():
            until(lambda: holds() or self._make_a_tap())

    def _make_a_tap(self):
        for page, client in self.people.items():
            match = client.tournament(self.event).you.match_id
            if match and (view := client.view(match)).my_turn:
                tap_briefly(page, view)
                return until(lambda: client.view(match).step > view.step)  # noqa: B023
        self.desk.wait_for_timeout(100)  # It is a bot's turn, and asking is not free.
        return False

    def play_with_a_server_killed(self, killed, stranded, match):
        """The other server has the game meanwhile, and the page that lost its own comes back."""
        killed.kill()
        expect(stranded.get_by_text("No connection. Trying again.")).to_be_visible()
        survivor = self.programs[0 if killed is self.second else 1]
        assert not survivor.view(match).result
        killed.start()
        expect(stranded.get_by_text("No connection. Trying again.")).to_be_hidden()

    def settle(self, disputed):
        """The organiser has the last rally played again. Gives the match that goes on."""
        game = games_of(self.now, 1)[0]
        title = f"{name_of(self.now, game.south)} v {name_of(self.now, game.north)}"
        *_, before_the_last, _ = (view for view in self.organiser.line(disputed) if view.rally)
        manage(self.desk, title, "Go on from an earlier point")
        expect_step(self.desk, before_the_last.step)
        button(self.desk, "Go on from here").click()
        give_reason(self.desk, "A die was misread", "Go on")
        expect(part(self.desk, "Pairings")).to_contain_text("This one does not count.")
        going_on = until(lambda: self.people[self.ann].tournament(self.event).you.match_id)
        assert self.organiser.view(going_on).score == before_the_last.score
        return going_on

    def seed_another_event(self):
        """The entrants come weakest first, so only their ratings can put them in order."""
        ladder = self.organiser.ladder("dice-tennis")
        ratings = {row.player: row.rating for row in ladder.ratings}
        clients = sorted([*self.people.values(), *self.programs], key=lambda c: ratings[c.player])
        self.desk.goto(self.browsers[0].url + "#/new-event")
        self.desk.get_by_label("Name", exact=True).fill("Next Friday")
        self.desk.get_by_role("radio", name="Dice tennis").check()
        self.desk.get_by_role("radio", name="By rating").check()
        button(self.desk, "Create").click()
        another = link_in(self.desk).rpartition("/")[2]
        for number, client in enumerate(clients):
            client.sign_up(another, f"Entrant {number}")
        button(self.desk, "Start with 4").click()
        expect(part(self.desk, "Entrants")).to_contain_text("seed 4 · rated")
        seeded = sorted(self.organiser.tournament(another).entrants, key=lambda each: each.seed)
        best_first = sorted((ratings[client.player] for client in clients), reverse=True)
        assert [ratings[each.players[0]] for each in seeded] == best_first
        assert [each.rating for each in seeded] == pytest.approx(best_first, abs=0.1)


def test_a_whole_evening(browser, servers):
    first, second = servers
    with ThreadPoolExecutor(2) as threads, ExitStack() as stack:
        evening = Evening(stack, browser, servers)
        evening.set_up()
        organiser, desk, ann, ben = evening.organiser, evening.desk, evening.ann, evening.ben
        bots = [threads.submit(be_a_bot, each, evening.event) for each in evening.programs]
        button(desk, "Start with 6").click()
        button(desk, "Hold next round").click()
        expect(button(desk, "Release next round")).to_be_visible()

        disputed = until(lambda: evening.people[ann].tournament(evening.event).you.match_id)
        expect_at_table(ben, disputed)
        evening.play_until(lambda: organiser.view(disputed).step > 2)
        evening.play_with_a_server_killed(first, ann, disputed)
        evening.play_until(lambda: organiser.view(disputed).result)
        expect(part(ben, "You")).to_contain_text("The organiser has held the next round.")

        going_on = evening.settle(disputed)
        evening.play_until(lambda: organiser.view(going_on).result)
        button(desk, "Release next round").click()
        bens = until(lambda: evening.people[ben].tournament(evening.event).you.match_id)
        evening.play_with_a_server_killed(second, ben, bens)
        evening.play_until(lambda: is_over(evening.now))

        event = evening.now
        standings = [(row.name, row.points) for row in event.standings]
        counting = [game for game in games_of(event) if game.counts]
        assert len(counting) == sum(points for _, points in standings) == 6
        assert {organiser.view(game.match_id).result.by for game in counting} == {"score"}
        for page in (desk, ann, ben):
            expect(page.locator(".event-progress")).to_contain_text(f"{standings[0][0]} has won")
            assert shown_standings(page) == standings
        for bot in bots:
            assert bot.result(DEADLINE_SECONDS).standings == event.standings
        assert audited(evening.programs[1], event).ok
        evening.seed_another_event()
        assert [each.trouble for each in evening.browsers] == [[], []]
