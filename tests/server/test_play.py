"""`Play`: many matches on one stream."""

import pytest

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1 import view_pb2
from tests.support.raw import command, kinds, reason_of, receipt, refused

CODE = "an-entrants-own-invite-code"


def answers(replies):
    return [reason_of(r.refusal) if r.HasField("refusal") else "ok" for r in replies]


def test_many_matches_are_played_in_a_few_frames_each_in_the_order_sent(ann):
    taps = ("stand h1", "stand f11", "pass", "draw")
    with ann.play() as play:
        created = play.ask(*(command(n, "CreateMatch", game="pickleball") for n in range(1, 101)))
        ids = [reply.create_match.view.match_id for reply in created]
        assert len(set(ids)) == 100
        wanted = [(match_id, tap) for tap in taps for match_id in ids]
        replies = play.ask(
            *(command(n, "Tap", match_id=m, tap=tap) for n, (m, tap) in enumerate(wanted, 1))
        )
    assert [(r.tap.view.match_id, r.tap.events[0].tapped.tap) for r in replies] == wanted


def test_every_command_for_one_match_keeps_its_place_in_the_frame(ann, bob):
    view = ann.create(seating=pb.Seating(no_seat=True, invites={"S": CODE, "N": CODE}))
    match = {"match_id": view.match_id}
    with bob.play() as play:
        replies = play.ask(
            command(1, "JoinMatch", code=CODE, **match),
            command(2, "Tap", tap="stand h1", **match),
            command(3, "GetView", **match),
            command(4, "Undo", **match),
            command(5, "AnswerOffer", accept=True, **match),
            command(6, "Resign", **match),
            command(7, "Branch", **match),
        )
    assert answers(replies) == ["ok", "ok", "ok", "ok", "NO_UNDO", "ok", "ok"]
    assert replies[2].get_view.view == replies[1].tap.view


def test_a_command_means_the_same_as_the_single_call_even_as_its_repeat(ann):
    view = ann.create()
    tap = command(1, "Tap", match_id=view.match_id, tap="stand h1")
    illegal = command(2, "Tap", match_id=view.match_id, tap="stand h1")
    with ann.play() as play:
        done, refusal = play.ask(tap, illegal)
    assert ann.send("Tap", tap.tap) == done.tap
    assert refused("FAILED_PRECONDITION", "ILLEGAL_TAP", ann.send, "Tap", illegal.tap) == (
        refusal.refusal
    )


def test_a_refusal_leaves_the_stream_open(ann):
    match = {"match_id": ann.create().match_id}
    with ann.play() as play:
        replies = play.ask(
            command(0, "Tap", tap="stand g1", **match),
            command(1, "Tap", tap="nonsense", **match),
            command(2, "Tap", tap="pass", match_id="abcdefgh2345"),
            pb.Command(tag=3),
            command(4, "Watch", match_id="abcdefgh2345"),
            command(5, "Watch", match_id="?"),
            command(6, "Watch", after=pb.Receipt(seq=9, hash="x"), **match),
            command(7, "Watch", detail=9, **match),
        )
        assert answers(replies) == [
            *("BAD_REQUEST", "UNREADABLE_TAP", "NO_MATCH", "BAD_REQUEST"),
            *("NO_MATCH", "NO_MATCH", "LOG_GONE", "BAD_REQUEST"),
        ]
        assert answers(play.ask(command(8, "Tap", tap="stand h1", **match))) == ["ok"]
        assert play.finish() == []


def test_a_spectators_stream_watches_many_matches_until_it_unwatches(ann, spectator):
    first, second = ann.create(), ann.create()
    with spectator.play() as play:
        greetings = play.ask(
            command(1, "Watch", match_id=first.match_id),
            command(2, "Watch", match_id=second.match_id, after=receipt(second)),
            command(3, "Tap", match_id=first.match_id, tap="stand h1"),
        )
        assert [len(reply.watch.events) for reply in greetings] == [3, 0, 0]
        assert answers(greetings) == ["ok", "ok", "NO_KEY"]
        ann.tap(first, "stand h1")
        [update] = play.read(1)
        assert (update.tag, kinds(update.watch.events)) == (1, ["tapped"])

        play.send(pb.Command(tag=1, unwatch={}))
        play.ask(command(4, "GetView", match_id=first.match_id))
        ann.Resign(match_id=first.match_id)
        ann.tap(second, "stand g1")
        [update] = play.read(1)
        assert (update.tag, update.watch.view.tap) == (2, "stand g1")
        play.send(pb.Command(tag=2, unwatch={}))
        assert play.finish() == []


def test_a_watch_that_is_ended_before_it_has_begun_sends_nothing(ann):
    match = {"match_id": ann.create().match_id}
    with ann.play() as play:
        play.send(
            command(1, "Watch", **match),
            pb.Command(tag=1, unwatch={}),
            command(2, "GetView", **match),
        )
        assert [reply.tag for reply in play.finish()] == [2]


@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
def test_a_frame_takes_1000_commands_and_a_larger_one_is_refused_whole(ann):
    views = [ann.create() for _ in range(20)]
    view, look = views[0], {"detail": view_pb2.DETAIL_RECEIPT}
    full = [command(n + 1, "GetView", match_id=views[n % 20].match_id, **look) for n in range(1000)]
    with ann.play() as play:
        play.send(command(1001, "Tap", match_id=view.match_id, tap="stand h1"), *full)
        [reply] = play.read(1)
        assert (reply.tag, reason_of(reply.refusal)) == (0, "LIMIT")
        assert "1,000 commands" in reply.refusal.message
        for _ in range(4):  # more than the server takes before it stops reading for a while
            play.send(*full)
        assert [reply.get_view.view.seq for reply in play.finish()] == [view.seq] * 4000


def test_watches_that_end_before_they_begin_do_not_block_the_stream(ann):
    view = ann.create()
    pair = command(1, "Watch", match_id=view.match_id), pb.Command(tag=1, unwatch=pb.Unwatch())
    with ann.play() as play:
        for _ in range(8):
            play.send(*pair * 500)
        assert play.ask(command(2, "GetView", match_id=view.match_id))[0].get_view.view == view
