"""`play` against a real server: offers, and a store that loses the end of a log."""

import asyncio

import pytest

from rallylog_client import Client, Reason, Refusal
from rallylog_server import lookout
from tests.support.tampering import cut_log
from tests.support.waiting import DEADLINE_SECONDS, eventually


@pytest.fixture(autouse=True)
def _quick_sweep(monkeypatch):
    monkeypatch.setattr(lookout, "_SWEEP_SECONDS", 0.02)


@pytest.fixture
def ann(address):
    with Client(address) as client:
        yield client


async def test_a_tap_on_a_lost_log_is_chosen_again(connect, address, store_url):
    client, asked = connect(address), []
    start = (await client.create("pickleball")).view

    with Client(address, client.key) as same:

        def choose(view):
            asked.append(view.step)
            if asked == [0, 1]:
                cut_log(store_url, view.match, keep=start.seq)
            elif len(asked) == 4:
                same.resign(view.match)
            return view.legal[0]

        assert (await client.play(start, choose)).result
    assert asked == [0, 1, 0, 1]


async def test_a_waiting_player_taps_again_when_its_tap_is_lost(connect, address, store_url, ann):
    new, bot, asked = ann.create("pickleball", seats=["N"]), connect(address), []
    start = await bot.join(new.invites["S"])

    def choose(view):
        asked.append(view.step)
        return ("stand h1", "stand g1")[len(asked) - 1]

    playing = asyncio.ensure_future(bot.play(start, choose))
    await eventually(lambda: ann.view(new.match).tap == "stand h1")
    cut_log(store_url, new.match, keep=start.seq)
    await eventually(lambda: playing.done() or ann.view(new.match).tap == "stand g1")
    ann.resign(new.match)
    assert (await asyncio.wait_for(playing, DEADLINE_SECONDS)).result.winner == "S"
    assert asked == [0, 0]


async def test_a_player_whose_seat_is_lost_is_told(connect, address, store_url, ann):
    new, bot = ann.create("pickleball", seats=["N"]), connect(address)

    def choose(view):
        cut_log(store_url, new.match, keep=new.view.seq)
        return view.legal[0]

    with pytest.raises(Refusal, match="lost your seat") as raised:
        await bot.play(await bot.join(new.invites["S"]), choose)
    assert raised.value.reason is Reason.LOG_GONE


@pytest.mark.parametrize(
    ("options", "bodies"), [({}, {"Tapped"}), ({"accept_offers": True}, {"Undone"})]
)
async def test_an_offer_is_accepted_only_if_asked(connect, address, ann, options, bodies):
    new, bot = ann.create("pickleball", seats=["S"], undo="fair", clock=600), connect(address)
    await bot.join(new.invites["N"])
    offered = ann.undo(ann.tap(new.match, "stand h1"))
    assert offered.offer
    playing = asyncio.ensure_future(bot.play(new.match, lambda view: view.legal[0], **options))
    events = await eventually(lambda: list(ann.events(offered, after=offered)))
    ann.resign(new.match)
    await playing
    assert {type(event.body).__name__ for event in events} == bodies
