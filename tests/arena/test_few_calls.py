"""Our own clients ask a server for no more than they need."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf

import pytest

from rallylog_arena.sitting import Sitting
from rallylog_arena.tournaments import seats
from rallylog_client import Client, Detail, new_key
from rallylog_server.stores.sqlite_store import SqliteStore
from rallylog_server.tally import TALLY
from tests.support.waiting import until


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


def test_the_screen_shows_a_tap_from_its_watch_alone(ann):
    match, changes = ann.create("pickleball").match, []
    sitting = Sitting(ann, match, 0, lambda view: None)
    sitting.start(lambda: changes.append(1))
    until(lambda: changes)
    before = TALLY.calls.copy()
    for tap in ("stand h1", "stand f11"):
        sitting.send(partial(Client.tap, match=match, tap=tap, detail=Detail.RECEIPT))
    calls, line = TALLY.calls - before, list(ann.line(match))
    sitting.close()
    assert calls == {("Tap", "OK"): 2}
    assert [view.position for view in sitting.snapshot.line] == [view.position for view in line]


def test_a_player_who_is_watching_asks_for_only_a_receipt(ann, monkeypatch):
    new, bob = ann.create("dice-tennis", {"points": 1}, seats=["S"]), ann.with_key(new_key())
    bob.join(new.invites["N"])
    tap, details = Client.tap, Counter()

    def counted_tap(client, view, text, detail):
        details[client.player, detail] += 1
        return tap(client, view, text, detail=detail)

    monkeypatch.setattr(Client, "tap", counted_tap)
    with ThreadPoolExecutor() as threads:
        ends = list(threads.map(lambda c: c.play(new.match, lambda v: v.legal[0]), (ann, bob)))
    assert ends[0].result.by == "score"
    assert details[ann.player, Detail.RECEIPT] > 0
    assert details[bob.player, Detail.RECEIPT] > 0


def test_a_tournaments_games_go_in_step_so_that_their_taps_share_commits(ann, monkeypatch):
    games, key = [], new_key()
    for _ in range(8):
        new = ann.create("dice-tennis", {"points": 1}, seats=[], seed="1")
        passes = {s: seats.SeatPass("casual", key, each, "1") for s, each in new.invites.items()}
        games.append(seats.BotsGame(ann.summary(new.match), passes))
    append_soon, matches = SqliteStore.append_soon, []

    def note_the_match(store, match, *rest):
        matches.append(match)
        append_soon(store, match, *rest)

    monkeypatch.setattr(SqliteStore, "append_soon", note_the_match)
    monkeypatch.setattr(seats, "_JOB_SECONDS", inf)
    seats.play_bots(partial(Client, ann.address), games)
    assert matches[:16] == [game.match.match for game in games] * 2
    assert [ann.view(game.match.match).result.by for game in games] == ["score"] * 8
