"""The director through two servers, restarts, backups and quotas."""

import asyncio
from datetime import timedelta

import pytest

from rallylog_client import Client, Reason, Refusal, new_key
from rallylog_host import hosting_in_background
from rallylog_host.club import reminders
from rallylog_server import ServerOptions
from tests.support.club import (
    SHORT,
    audited,
    evening,
    games_of,
    is_over,
    live_games,
    play_on,
    south_wins_round,
    until,
)
from tests.support.command import User
from tests.support.stores import on_store
from tests.support.waiting import until as eventually

NAMES = ["Bob", "Cy", "Di", "Ed"]


def test_two_servers_begin_each_game_once_and_then_forget_the_tournament(store_url, monkeypatch):
    monkeypatch.setattr(reminders, "ON_ITS_WAY", timedelta(seconds=0.2))
    with (
        hosting_in_background(store_url) as one,
        hosting_in_background(store_url) as two,
        Client(one) as ann,
        Client(two, ann.key) as ann_again,
    ):
        event, players = evening(ann, NAMES, format="round-robin")
        for round in (1, 2, 3):
            event = until(ann_again, event, lambda now, n=round: len(games_of(now, n)) == 2)
            for game in live_games(event):
                players[event.entrants[game.north - 1].name].resign(game.match_id)
        event = until(ann, event, is_over)
        assert sorted(m.match for m in ann.matches()) == sorted(g.match_id for g in games_of(event))
        assert audited(ann_again, event).ok
        eventually(lambda: not on_store(store_url, reminders.all_reminders))


def test_nobody_misses_a_game_while_no_server_is_up(sqlite_url):
    key = new_key()
    with hosting_in_background(sqlite_url) as address, Client(address, key) as ann:
        event, players = evening(ann, NAMES[:2], allowance=4)
        [game] = live_games(event)
        deadline = ann.summary(game.match_id).time + timedelta(seconds=4)

    async def wait_past_the_deadline(store):
        await asyncio.sleep((deadline - store.now()).total_seconds())

    on_store(sqlite_url, wait_past_the_deadline)
    with hosting_in_background(sqlite_url) as address, Client(address, key) as ann:
        # The director has looked at everything by the time that a command is answered.
        assert live_games(ann.direct(event, entrant=1, rename="Bobby")) == [game]
        clients = [ann.with_key(player.key) for player in players.values()]
        assert play_on(clients, game.match_id, lambda view: view.result).result.by == "score"
        assert until(ann, event, is_over).standings[0].points == 1


def test_a_prune_between_rounds_and_a_restore_change_nothing(sqlite_url, tmp_path):
    key, operator, backup = new_key(), User(tmp_path / "home"), tmp_path / "backup"
    with hosting_in_background(sqlite_url) as address, Client(address, key) as ann:
        event, _ = evening(ann, NAMES)
        before = south_wins_round(ann, ann.direct(event, hold=True))
        operator("backup", "-o", backup, "--prune", "--store", sqlite_url)
        first = games_of(before)[0].match_id
        assert ann.summary(first).pruned
        assert ann.tournament(event) == before
        with pytest.raises(Refusal, match="rallylog restore"):
            ann.direct(event, match_id=first, rule="N", reason="Too late")
        with pytest.raises(Refusal, match="rallylog restore"):
            audited(ann, event)
        drawn = ann.direct(event, hold=False)
        operator("backup", "-o", backup, "--store", sqlite_url)

    other = f"sqlite:///{tmp_path / 'other.db'}"
    operator("restore", backup, "--store", other)
    operator("reindex", "--store", other)
    operator("audit", backup / "journals" / f"{event.tournament_id}.jsonl")
    with hosting_in_background(other) as address, Client(address, key) as ann:
        assert ann.tournament(event) == drawn
        assert [each.name for each in ann.tournaments(ann.player)] == ["Friday"]
        assert is_over(south_wins_round(ann, drawn))
        assert audited(ann, event).ok


def test_what_a_tournament_stores_counts_against_its_organiser(sqlite_url):
    options = ServerOptions(max_mib_per_day=1)
    with hosting_in_background(sqlite_url, options=options) as address, Client(address) as ann:
        event, players = evening(ann, NAMES[:2], games=2)
        labels = {f"filler{number}": "x" * 200 for number in range(60)}
        for filling in (labels, {}):
            with pytest.raises(Refusal) as raised:  # noqa: PT012
                while True:
                    ann.create("dice-tennis", SHORT, labels=filling)
            assert raised.value.reason is Reason.LIMIT
        players["Bob"].resign(live_games(event)[0].match_id)
        until(ann, event, lambda now: now.obstacle or len(games_of(now)) == 2)
        stuck = ann.tournament(event)
        assert "1 MiB a day" in stuck.obstacle
        assert len(games_of(stuck)) == 1
