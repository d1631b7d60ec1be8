"""The bots play legally and sensibly, under any settings."""

import subprocess
import sys
from hashlib import sha256
from itertools import islice
from random import Random

import pytest

from rallylog_bots.pickleball import STRATEGY
from rallylog_engine import Rally, Setup
from rallylog_engine.pickleball import PICKLEBALL
from rallylog_replay import built_in_cards
from rallylog_replay.analysis.selfplay import play
from tests.support.records import given, mid_rally, when

LEVELS = ("casual", "quick", "strong", "expert")
SETTINGS = {
    "default": {},
    "advanced doubles": {"level": "advanced", "format": "doubles"},
    "narrow": {"format": "doubles", "width": "6", "dink": "in-range", "stall": "2"},
    "diagonal singles": {"level": "advanced", "serve": "diagonal", "wind": "-5 +5"},
    "two cards": {"level": "advanced", "width": "6", "finesse": "3", "power": "6 9"},
    "low cards": {"width": "6", "finesse": "A " * 60, "power": "A 2 " * 30},
    "high cards": {"width": "6", "finesse": "2 10", "power": "8 9 10 " * 20, "stall": "99"},
}


def anything(state, rng):
    return rng.choice(PICKLEBALL.legal(state))


def steps_of(setup, south, north, seed):
    """`play` refuses an illegal tap."""
    bots = {"S": getattr(STRATEGY, south), "N": getattr(STRATEGY, north, anything)}
    return islice(play(setup, bots, seed), 5000)


def tap_of(level, position):
    return getattr(STRATEGY, level)(position.state, Random(0))


@pytest.mark.parametrize(
    ("name", "south", "north"),
    [(name, "strong", "random") for name in SETTINGS]
    + [(name, "expert", "random") for name in SETTINGS]
    + [(name, "quick", "casual") for name in SETTINGS if name != "low cards"],
)
def test_a_game_is_played_to_its_end(name, south, north):
    setup = Setup.of("pickleball", SETTINGS[name] | {"points": "1"})
    *_, last = steps_of(setup, south, north, name)
    assert last.state.winner


def test_with_only_low_cards_a_server_draws_on_for_an_ace():
    """A server can get no nearer than 4 to a dinked return, and no total is above 3."""
    setup = Setup.of("pickleball", SETTINGS["low cards"] | {"points": "1"})
    *_, last = steps_of(setup, "quick", "casual", "low")
    assert last.state.rally == Rally("S", "ace")


@pytest.mark.parametrize("name", built_in_cards())
def test_every_bot_finishes_the_rally_of_a_situation(name):
    setup = built_in_cards()[name].setup()
    assert 0 <= STRATEGY.chances(setup.start().state).game <= 1
    for level in LEVELS:
        assert any(step.state.rally for step in steps_of(setup, level, "random", name))


@pytest.mark.parametrize("level", LEVELS)
def test_a_tap_depends_on_the_state_and_the_generator_alone(level):
    setup, bot = Setup.of("pickleball", {"level": "advanced"}), getattr(STRATEGY, level)
    steps = islice(steps_of(setup, "casual", "random", "again"), 150)
    states = [step.state for step in steps if PICKLEBALL.legal(step.state)]
    forward = [bot(state, Random(1)) for state in states]
    assert [bot(state, Random(1)) for state in reversed(states)] == forward[::-1]


@pytest.mark.parametrize("level", LEVELS)
def test_a_pawn_in_the_kitchen_is_hit(level):
    position = when(mid_rally("f6", S="f5", N="c8", tokens="f6"), "S finesse 2; S hold")
    assert tap_of(level, position) == "dink c8"


@pytest.mark.parametrize("level", LEVELS)
def test_the_only_aim_that_stays_in_is_found(level):
    position = when(mid_rally("f2", S="f3", N="f9"), "S finesse 2; S draw; * power 5")
    assert tap_of(level, position) == "aim straight"


@pytest.mark.parametrize("level", LEVELS)
def test_a_ball_just_out_of_reach_is_bounced_nearer(level):
    position = mid_rally("b7", S="g6", N="f9", hands={"S": "4"}, decks={"S": "10"})
    assert tap_of(level, position) in ("bounce c6", "bounce c7")


@pytest.mark.parametrize("level", LEVELS)
def test_a_server_draws_while_short_and_holds_a_good_serve(level):
    position = given("game: pickleball\n\nS stand h1; N stand e12; S finesse 3; S draw; * power 2")
    assert tap_of(level, position) == "draw"
    assert tap_of(level, when(position, "S draw; * power 6")) == "hold"


def test_strong_beats_casual():
    setup = Setup.of("pickleball", {})
    winners = [list(steps_of(setup, "strong", "casual", str(n)))[-1].state.winner for n in range(6)]
    assert winners.count("S") >= 5


def test_casual_is_frozen():
    """The published figures are against this player."""
    setup = Setup.of("pickleball", {"level": "advanced", "format": "doubles"})
    *_, last = steps_of(setup, "casual", "casual", "frozen")
    assert (last.number, str(last.state.score)) == (2347, "S 11 N 8")


@pytest.mark.parametrize(
    ("name", "digest"),
    [("default", "5192e6b0c729"), ("advanced doubles", "77c2eb457c1d"), ("narrow", "605ae3c4b014")],
)
def test_strong_taps_as_it_did_in_the_first_release(name, digest):
    steps = islice(steps_of(Setup.of("pickleball", SETTINGS[name]), "strong", "strong", name), 600)
    assert sha256(str([step.tap for step in steps]).encode()).hexdigest()[:12] == digest


def test_only_the_evaluator_loads_numpy():
    script = """
import random, sys
from rallylog_engine.pickleball import PICKLEBALL
strategy, state = PICKLEBALL.strategy(), PICKLEBALL.start({}, {})
for bot in (strategy.casual, strategy.strong, strategy.expert):
    bot(state, random.Random(0))
    print("numpy" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.split() == ["False", "False", "True"]
