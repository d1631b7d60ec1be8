"""`Watch`: from any seq, then live, with no gap or repeat."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import grpc
import pytest
from structlog.testing import capture_logs

from rallylog.v1 import match_service_pb2 as pb
from rallylog_server.service import streams
from tests.support.raw import RECORD, Raw, kinds, opponents, receipt, refusal_in, refused
from tests.support.records import SAMPLES
from tests.support.waiting import until

SERVE = ("stand h1", "stand f11", "pass", "draw")


def caught_up(stream):
    updates = [next(stream)]
    while not updates[-1].latest:
        updates.append(next(stream))
    return updates


def events_in(updates):
    return [event for update in updates for event in update.events]


def test_a_watch_gives_the_past_a_command_at_a_time_and_then_what_happens(ann, spectator):
    view = ann.tap(ann.create(), *SERVE)
    stream = spectator.Watch(match_id=view.match_id)
    past = caught_up(stream)
    assert [len(update.events) for update in past] == [3, 1, 1, 1, 2]
    assert [receipt(u.view) for u in past] == [receipt(u.events[-1]) for u in past]
    answer = ann.Resign(match_id=view.match_id)
    update = next(stream)
    assert (update.events, update.view.result) == (answer.events, answer.view.result)
    assert update.latest


def test_a_watch_resumes_after_any_event(ann):
    view = ann.tap(ann.create(), *SERVE)
    events = ann.events(view)
    for seen in events:
        updates = caught_up(ann.Watch(match_id=view.match_id, after=receipt(seen)))
        assert (events_in(updates), updates[-1].view) == (events[seen.seq :], view)


@pytest.mark.parametrize("seq", [0, 2, 99])
def test_resuming_from_an_event_that_the_log_lacks_is_log_gone(ann, seq):
    view = ann.create()
    stream = ann.Watch(match_id=view.match_id, after=pb.Receipt(seq=seq, hash=view.hash))
    refused("ABORTED", "LOG_GONE", next, stream)


def test_watchers_that_join_during_play_miss_and_repeat_nothing(ann, spectator):
    def watch_to_the_end(stream):
        events = []
        while kinds(events[-1:]) != ["seed_revealed"]:
            events += next(stream).events
        return events

    view, rng = ann.create(settings={"points": "99"}), Random(0)
    with ThreadPoolExecutor(6) as pool:
        watchers = []
        for number in range(60):
            if number % 10 == 0:
                stream = spectator.Watch(match_id=view.match_id)
                watchers.append(pool.submit(watch_to_the_end, stream))
            view = ann.tap(view, rng.choice(view.legal))
        ann.Resign(match_id=view.match_id)
        assert [watcher.result() for watcher in watchers] == [ann.events(view)] * 6


def test_an_offer_and_an_undo_are_events_with_the_position_after_them(ann, bob, spectator):
    start = opponents(ann, bob)
    view = bob.tap(ann.tap(start, "stand h1"), "stand f11")
    stream = spectator.watch(view)
    ann.Undo(match_id=view.match_id)
    offer = next(stream)
    assert (kinds(offer.events), offer.view.offer.side) == (["undo_offered"], "S")
    assert offer.view.pickleball == view.pickleball
    bob.AnswerOffer(match_id=view.match_id, accept=True)
    undo = next(stream)
    assert (kinds(undo.events), undo.events[0].step, undo.view.step) == (["undone"], 0, 0)
    assert (undo.view.pickleball, undo.view.legal) == (start.pickleball, start.legal)
    assert not undo.view.HasField("offer")


def test_a_watcher_sees_with_the_seat_that_it_takes_later(ann, bob):
    created = ann.CreateMatch(game="dice-tennis", seating=pb.Seating(seats=["N"]))
    stream = bob.watch(created.view)
    joined = bob.JoinMatch(match_id=created.view.match_id, code=created.invites["S"])
    assert next(stream).view == joined.view
    assert joined.view.legal


@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("window", [1_000, 200_000], ids=["at the first update", "later"])
def test_a_watcher_that_stops_reading_is_dropped_and_can_resume(ann, address, monkeypatch, window):
    view = ann.upload((SAMPLES / "rare-doubles.rally").read_bytes(), RECORD).view
    small_window = (("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", window))
    updates = []
    with Raw(address, options=small_window) as slow, capture_logs() as logs:
        with monkeypatch.context() as patch:
            patch.setattr(streams, "STALL_SECONDS", 0.05)
            stream = slow.Watch(match_id=view.match_id)
            until(lambda: "stopped reading" in str(logs))
        with pytest.raises(grpc.RpcError) as dropped:
            updates.extend(stream)
        assert dropped.value.code() is grpc.StatusCode.UNAVAILABLE
        assert "stopped reading" in refusal_in(dropped.value).message
        after = receipt(updates[-1].view) if updates else None
        updates += caught_up(slow.Watch(match_id=view.match_id, after=after))
    assert [event.seq for event in events_in(updates)] == list(range(1, view.seq + 1))
