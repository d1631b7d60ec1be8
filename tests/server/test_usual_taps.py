"""A tap on a `Play` stream has no task of its own, and an update is built once for all watchers."""

import asyncio

import pytest

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1 import view_pb2
from rallylog_engine import Unavailable
from rallylog_server import serving_in_background, updates
from rallylog_server.catalogue.rounds import Rounds
from rallylog_server.lookout import Lookout
from rallylog_server.stores.redis.store import RedisStore
from rallylog_server.stores.sqlite_store import SqliteStore
from tests.support.raw import Raw, command, opponents, reason_of, receipt
from tests.support.waiting import until

STORES = RedisStore, SqliteStore
DETAILS = view_pb2.Detail.values()[1:]


@pytest.fixture
def undisturbed(monkeypatch):
    """A tap is no usual one if it finds its match held by the server's work in the background."""

    async def rest(rounds, number):
        pass

    monkeypatch.setattr(Rounds, "_round", rest)
    monkeypatch.setattr(Lookout, "may_have_grown", lambda lookout, match, seq: None)


def taps(view, *texts):
    return [command(n, "Tap", match_id=view.match_id, tap=tap) for n, tap in enumerate(texts, 1)]


def test_a_frame_keeps_its_order_when_another_server_got_there_first(ann, store_url):
    view = ann.tap(ann.create(), "stand h1")
    with serving_in_background(store_url) as address, Raw(address, "ann") as other:
        other.Undo(match_id=view.match_id)
        other.Tap(match_id=view.match_id, tap="stand g1")
    with ann.play() as play:
        replies = play.ask(*taps(view, "stand f11", "pass", "draw"))
    assert [reply.tap.events[0].step for reply in replies] == [2, 3, 4]
    assert replies[0].tap.events[0].seq == view.seq + 3


@pytest.mark.usefixtures("undisturbed")
def test_a_tap_that_the_store_fails_is_refused_and_the_match_plays_on(ann, monkeypatch):
    def fail(store, match, seq, last_hash, entries, then):
        asyncio.get_running_loop().call_soon(then, Unavailable("The disk is full."))

    view = ann.create()
    with ann.play() as play:
        with monkeypatch.context() as patch:
            for store in STORES:
                patch.setattr(store, "append_soon", fail)
            [reply] = play.ask(*taps(view, "stand h1"))
        assert reason_of(reply.refusal) == "UNAVAILABLE"
        [reply] = play.ask(*taps(view, "stand g1"))
    assert (reply.tap.view.step, reply.tap.view.tap) == (1, "stand g1")


@pytest.mark.usefixtures("undisturbed")
def test_a_tap_whose_stream_has_gone_still_reaches_watchers(ann, spectator, monkeypatch):
    held_back = []

    def hold_back(append_soon):
        def append(store, *arguments):
            held_back.append((asyncio.get_running_loop(), append_soon, store, *arguments))

        return append

    view = ann.create()
    watch = spectator.watch(view)
    for store in STORES:
        monkeypatch.setattr(store, "append_soon", hold_back(store.append_soon))
    with ann.play() as play:
        play.send(*taps(view, "stand h1"))
        until(lambda: held_back)
    ann.create()  # The server has seen the stream close by now.
    loop, *append = held_back[0]
    loop.call_soon_threadsafe(*append)
    assert next(watch).view.tap == "stand h1"
    assert ann.Tap(match_id=view.match_id, tap="stand f11").view.step == 2


@pytest.mark.parametrize(("game", "built"), [("pickleball", 1), ("dice-tennis", 3)])
def test_a_view_is_built_once_for_all_who_see_the_same(
    ann, bob, spectator, monkeypatch, game, built
):
    view, views = opponents(ann, bob, game), []
    watches = [raw.watch(view) for raw in (ann, bob, *[spectator] * 5)]
    view_for = updates.view_for
    monkeypatch.setattr(updates, "view_for", lambda *given: views.append(1) or view_for(*given))
    ann.tap(view, view.legal[0])
    south, north, *others = map(next, watches)
    assert len(views) == built
    assert (south.view, north.view) == (ann.view(view), bob.view(view))
    assert [update.view for update in others] == [spectator.view(view)] * 5


@pytest.mark.parametrize("game", ["pickleball", "dice-tennis"])
def test_an_update_equals_the_answer_in_every_detail_and_under_any_tag(ann, bob, game):
    view = opponents(ann, bob, game)
    for tag, detail in zip((127, 128, 2**14, 2**32 - 1), DETAILS, strict=True):
        mover = ann if view.next == "S" else bob
        view = mover.view(view)
        asked = {"match_id": view.match_id, "detail": detail}
        with mover.play() as play:
            play.ask(command(tag, "Watch", after=receipt(view), **asked))
            answer = mover.Tap(tap=view.legal[0], **asked)
            [reply] = play.read(1)
            while not reply.watch.latest:
                [reply] = play.read(1)
        assert reply == pb.Reply(tag=tag, watch=reply.watch)
        assert reply.watch.view == answer.view
        assert reply.watch.events[-1].hash == answer.view.hash
        view = mover.view(view)
