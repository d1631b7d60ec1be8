"""Clocks on a server: outages, and a seat that is moved. The tests move the store's time on."""

from datetime import timedelta

import pytest

from rallylog_client import Bank, Client, Reason, Refusal
from rallylog_engine import Outage, Tapped
from rallylog_replay import Archive, audit
from rallylog_server import ServerOptions, outages, serving_in_background
from rallylog_server.cache import Cache
from rallylog_server.outages import TO_RECONNECT, Outages
from rallylog_server.stores import open_store
from rallylog_server.stores.redis.store import RedisStore
from rallylog_server.stores.sqlite_store import SqliteStore
from rallylog_server.tally import TALLY
from tests.support.desk import Desk
from tests.support.raw import Raw, receipt, refused, request
from tests.support.secrecy import every_read

KEY = "a-key-of-ann-that-is-long-enough"
IN_A_COMMAND = ServerOptions(on_demand=True)


class Time:
    """It stands still unless it is moved. To a running server, a leap looks like a freeze."""

    def __init__(self):
        self.now = Desk.of_mode("basic singles").now.event.time + timedelta(seconds=1)

    def passes(self, seconds):
        self.now += timedelta(seconds=seconds)


@pytest.fixture
def time(monkeypatch):
    time = Time()
    for store in (SqliteStore, RedisStore):
        monkeypatch.setattr(store, "now", lambda _: time.now)
    return time


def reason_of(command, *arguments):
    with pytest.raises(Refusal) as refused:
        command(*arguments)
    return refused.value.reason


def test_a_frozen_server_charges_nobody_and_tells_those_who_follow_the_clock(store_url, time):
    with serving_in_background(store_url) as address, Client(address) as ann:
        first = ann.create("pickleball", clock=Bank(60, 5)).view
        updates = ann.watch(first, first, follow_clock=True)
        assert next(updates).view.deadline == first.deadline
        time.passes(600)
        assert reason_of(ann.claim, first) is Reason.NO_TIMEOUT
        assert next(updates).view.deadline == first.deadline + timedelta(seconds=600) + TO_RECONNECT
        assert ann.view(first).seconds_left("S", time.now) == 60
        assert ann.tap(first, "stand h1").clock.south == 65
        bodies = [event.body for event in next(updates).events]
        assert bodies == [Outage(2, 600_000), Tapped("S", "stand h1")]
        assert audit(Archive(ann.export(first))).ok


def test_a_tap_that_follows_an_outage_is_known_when_it_is_sent_again(sqlite_url, time):
    with serving_in_background(sqlite_url) as address, Raw(address, "ann") as ann:
        view = ann.CreateMatch(game="pickleball", seating={"bank": {"seconds": 60}}).view
        time.passes(600)
        tap = request("Tap", match_id=view.match_id, tap="stand h1")
        answer = ann.send("Tap", tap)
        assert answer.events[0].outage.seconds == 600
        assert ann.send("Tap", tap) == answer


@pytest.mark.parametrize("clock", [3, Bank(3)])
def test_the_time_without_a_server_is_not_charged_and_the_rest_is(
    sqlite_url, time, clock, monkeypatch
):
    with serving_in_background(sqlite_url) as address, Client(address, KEY) as ann:
        match = ann.create("pickleball", clock=clock).match
        time.passes(2)
    time.passes(600)
    with serving_in_background(sqlite_url, options=IN_A_COMMAND) as at, Client(at, KEY) as ann:
        assert reason_of(ann.claim, match) is Reason.NO_TIMEOUT
    with serving_in_background(sqlite_url) as address, Client(address, KEY) as ann:
        assert ann.view(match).deadline == time.now + TO_RECONNECT + timedelta(seconds=1)
        monkeypatch.setattr(outages, "STALE", timedelta(hours=1))  # The next leap is no freeze.
        time.passes(11)
        assert reason_of(ann.claim, match) is Reason.NO_TIMEOUT
        time.passes(0.01)
        assert ann.claim(match).result.by == "timeout"
        assert audit(Archive(archive := ann.export(match))).ok
        assert (b'"format":2' in archive) == isinstance(clock, Bank)


def test_the_time_between_two_commands_is_no_outage(sqlite_url, time):
    with serving_in_background(sqlite_url):
        pass
    time.passes(0.1)
    with serving_in_background(sqlite_url, options=IN_A_COMMAND) as at, Client(at, KEY) as ann:
        match = ann.create("pickleball", clock=1).match
    time.passes(2)
    with serving_in_background(sqlite_url, options=IN_A_COMMAND) as at, Client(at, KEY) as ann:
        assert ann.claim(match).result.by == "timeout"


async def test_one_death_among_two_servers_costs_only_the_time_to_reconnect(store_url, time):
    match = Desk.of_mode("basic singles", clock=Bank(600)).now
    store = await open_store(store_url)
    one, other = (Outages(store, lambda: None) for _ in range(2))

    async def serve(seconds, *servers):
        for _ in range(seconds // 2):
            time.passes(2)
            for server in servers:
                await server.look()

    try:
        await one.start_beating()
        await other.start_beating()
        await serve(20, one, other)
        assert not one.excused(match)
        other._beating.cancel()
        await serve(100, one)
        assert one.excused(match, time.now) == timedelta(seconds=6) + TO_RECONNECT
        await other.catch_up()  # It was only frozen, and finds that the store was served.
        assert other.excused(match) == one.excused(match)
        late = Desk.of_mode("basic singles", clock=Bank(5)).now
        assert not one.excused(late)
    finally:
        await one.close()
        await other.close()
        await store.close()


async def test_an_outage_begins_at_the_last_beat_that_the_store_took(sqlite_url, time, monkeypatch):
    match = Desk.of_mode("basic singles", clock=Bank(600)).now
    store = await open_store(sqlite_url)
    server, find, freezes = Outages(store, lambda: None), store.find, [60]

    async def find_after_a_freeze(*arguments):
        time.passes(freezes.pop() if freezes else 0)
        return await find(*arguments)

    await server.start_beating()
    time.passes(2)
    monkeypatch.setattr(store, "find", find_after_a_freeze)
    await server.look()
    assert server.excused(match, time.now) == timedelta(seconds=62)
    await server.close()
    await store.close()


def test_a_bank_is_kept_by_a_match_that_is_only_a_tip(sqlite_url, time, monkeypatch):
    monkeypatch.setattr(Cache.__init__, "__defaults__", (40, None))
    with serving_in_background(sqlite_url) as address, Client(address) as ann:
        view = ann.create("pickleball", clock=Bank(60, 5)).view
        for _ in range(15):
            ann.create("pickleball")
        loads = TALLY.cache_loads
        time.passes(3)
        assert ann.tap(view, "stand h1").clock.south == 62
        assert TALLY.cache_loads == loads


def test_after_a_move_the_old_key_sees_and_does_what_a_spectator_does(address):
    with (
        Raw(address, "ann") as ann,
        Raw(address, "old") as old,
        Raw(address, "new") as new,
        Raw(address, "bob") as bob,
        Raw(address, "spectator") as spectator,
    ):
        made = ann.CreateMatch(game="dice-tennis", seating={"no_seat": True, "clock": 600})
        match = {"match_id": made.view.match_id}
        old.JoinMatch(**match, code=made.invites["S"])
        bob.JoinMatch(**match, code=made.invites["N"])
        dice = old.GetView(**match).view.tap.split()[1:]
        old.send("Tap", reroll := request("Tap", **match, tap=f"reroll {dice[0]}"))
        seen = old.GetView(**match).view
        watches = [raw.Watch(**match, after=receipt(seen)) for raw in (old, spectator)]
        assert all(map(next, watches))

        taken = "ALREADY_EXISTS", "SEAT_TAKEN"
        new_id = refused(*taken, new.JoinMatch, **match, code=made.invites["S"]).message[-64:]
        answers = [
            ann.Pause(**match),
            ann.AddTime(**match, side="S", seconds=5),
            ann.MoveSeat(**match, seat="S", to=new_id.upper()),
        ]
        assert all("?" in answer.view.tap and not answer.view.legal for answer in answers)
        assert new.GetView(**match).view.legal == seen.legal
        new.Tap(**match, tap="keep")
        for _ in range(4):
            olds, spectators = map(next, watches)
        assert olds == spectators
        assert every_read(old, made.view.match_id) == every_read(spectator, made.view.match_id)
        assert old.send("Tap", reroll).view.tap == "roll ?"
        refused("PERMISSION_DENIED", "NO_SEAT", old.Resign, **match)
        refused(*taken, old.JoinMatch, **match, code=made.invites["S"])
        assert len(new.ListMatches(holder=new_id).matches) == 1
