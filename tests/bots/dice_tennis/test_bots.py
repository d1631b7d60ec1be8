"""What every bot owes, under every setting, and how the casual one plays."""

from random import Random

import pytest
from msgspec.structs import replace

from rallylog_bots.dice_tennis import STRATEGY
from rallylog_engine import CHANCE, Setup
from rallylog_engine.dice_tennis import DICE_TENNIS as GAME
from rallylog_engine.game import other_side
from rallylog_replay.analysis.selfplay import play
from tests.support.records import given

LEVELS = ("casual", "quick", "strong", "expert")


def anything(seen, rng):
    return rng.choice(GAME.legal(seen))


def game_of(south, north, seed, dice=8, points=2):
    setup = Setup.of("dice-tennis", {"dice": str(dice), "points": str(points)})
    return list(play(setup, {"S": south, "N": north}, seed))


def tap_of(level, record, dice=8):
    state = given(f"game: dice-tennis\ndice: {dice}\n{record}").state
    return getattr(STRATEGY, level)(GAME.seen_by(state, (state.next,)), Random(0))


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(("dice", "points"), [(1, 99), (10, 1), *[(n, 3) for n in range(1, 10)]])
def test_a_game_finishes_and_repeats_for_its_seed(level, dice, points):
    # `play` raises at an illegal tap.
    bot = getattr(STRATEGY, level)
    once, again = (game_of(bot, anything, f"finish/{dice}", dice, points) for _ in range(2))
    assert once[-1].state.score.of(once[-1].state.winner) == points
    assert [step.tap for step in once] == [step.tap for step in again]


def test_no_bot_reads_the_other_players_dice_even_if_shown_them():
    rng = Random(1)
    for step in game_of(anything, STRATEGY.casual, "peek", points=3):
        state = step.state
        if state.next in (None, CHANCE):
            continue
        other = other_side(state.next)
        dice = tuple(sorted(rng.randint(1, 6) for _ in state.players[other].dice))
        players = {**state.players, other: replace(state.players[other], dice=dice)}
        seen = GAME.seen_by(state, (state.next,))
        for shown in (state, replace(state, players=players)):
            assert STRATEGY.options(shown) == STRATEGY.options(seen)
            for bot in (getattr(STRATEGY, level) for level in LEVELS):
                assert bot(shown, Random(2)) == bot(seen, Random(2))


def test_strong_takes_the_best_option_where_the_plan_falls_short():
    record = "* roll 1 1 1 1 4 4 4 4"
    values = STRATEGY.options(given(f"game: dice-tennis\n{record}").state)
    assert values[tap_of("strong", record)] == max(values.values())
    assert values[tap_of("quick", record)] < max(values.values())


ROLLED = "* roll 1 2 2 3 4 5 6 6; S keep; * roll 1 3 3 4 5 5 6 6; N keep"


@pytest.mark.parametrize(
    ("record", "tap"),
    [
        ("* roll 1 1 2 4 4 4 5 6", "reroll 1 4 4"),
        ("* roll 1 1 2 3 4 4 5 6", "keep"),
        (ROLLED, "stand 3"),
        (f"{ROLLED}; S stand 3", "stand 4"),
        ("* roll 1 1 1 1 6 6 6 6; S keep; * roll 1 2 3 4 5 6 6 6; N keep", "stand 2"),
        (f"{ROLLED}; S stand 3; N stand 4", "hit 2"),
        (f"{ROLLED}; S stand 3; N stand 4; S hit 2; * land 1", "hit 1 from 2 pay 5 6"),
        (f"{ROLLED}; S stand 3; N stand 4; S hit 2; * land 2", "miss"),
    ],
)
def test_casual_keeps_one_of_each_face_and_runs_no_farther_than_needed(record, tap):
    assert tap_of("casual", record) == tap


@pytest.mark.parametrize("level", ["quick", "strong"])
def test_looking_ahead_pays_with_the_die_that_could_never_be_played(level):
    # From 3, a last die showing 6 is out of reach and a 4 is not.
    record = "* roll 1 1 1; S keep; * roll 2 4 6; N keep; S stand 1; N stand 4; S hit 1; * land 2"
    assert tap_of(level, record, dice=3) == "hit 2 from 3 pay 6"
