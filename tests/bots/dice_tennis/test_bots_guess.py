"""Guessing at the dice behind the other screen."""

from random import Random

import pytest

from rallylog_bots.dice_tennis import STRATEGY
from rallylog_engine import Setup
from rallylog_engine.dice_tennis import DICE_TENNIS as GAME
from rallylog_engine.dice_tennis import HIDDEN
from rallylog_replay.analysis.selfplay import play
from tests.support.records import given


def norths_guesses(steps, dice=6, with_taps=False):
    """500 guesses at South's dice."""
    line = given(f"game: dice-tennis\ndice: {dice}\n{steps}").line.since(0)
    seen = [GAME.seen_by(step.state, ("N",)) for step in line]
    taps, rng = [step.tap for step in line[1:]] if with_taps else (), Random(3)
    return [STRATEGY.guess(seen, rng, taps).players["S"].dice for _ in range(500)]


def share_holding(face, hands):
    return sum(face in hand for hand in hands) / len(hands)


@pytest.mark.parametrize("dice", [1, 3, 6])
@pytest.mark.parametrize("seats", [("S",), ("N",), ()])
def test_a_guess_fills_in_what_is_hidden_and_changes_nothing_else(dice, seats):
    setup = Setup.of("dice-tennis", {"dice": str(dice), "points": "3"})
    bots = dict.fromkeys("SN", lambda seen, rng: rng.choice(GAME.legal(seen)))
    seen = []
    for step in play(setup, bots, f"guess/{seats}"):
        seen.append(GAME.seen_by(step.state, seats))
        for remembered in (seen, seen[-3:], seen[-1:]):
            guess = STRATEGY.guess(remembered, Random(step.number))
            assert guess == STRATEGY.guess(remembered, Random(step.number))
            assert GAME.seen_by(guess, seats) == seen[-1]
            for player in guess.players.values():
                assert HIDDEN not in player.dice
                assert list(player.dice) == sorted(player.dice)


def test_a_small_last_reroll_tells_of_more_faces_than_a_large_one():
    def faces(last_reroll):
        steps = f"* roll 1 1 1 1 1 1; S reroll 1 1 1 1; * roll 1 1 1 1; S reroll {last_reroll}"
        hands = norths_guesses(f"{steps}; * roll {last_reroll}")
        return sum(len(set(hand)) for hand in hands) / len(hands)

    assert faces("1") > faces("1 1 1") + 0.3


OPENED = "* roll 1 2 3 4 5 6; S keep; * roll 1 2 3 4 5 6; N keep; S stand 3; N stand 3; S hit 2"


def test_a_face_that_was_played_is_less_likely_to_be_held():
    hands = norths_guesses(OPENED)
    assert share_holding(2, hands) < share_holding(4, hands) - 0.3


def test_paying_a_useful_face_tells_that_there_was_no_worse_one():
    steps = f"{OPENED}; * land 3; N hit 3; * land 5; S hit 5 from 4 pay"
    # From 4 a 1 is the dearest face to play, so whoever holds one pays it sooner than a 6.
    after_a_6, after_a_3 = (norths_guesses(f"{steps} {face}", with_taps=True) for face in (6, 3))
    assert share_holding(1, after_a_6) < share_holding(1, after_a_3) - 0.1
    assert norths_guesses(f"{steps} 6") == norths_guesses(f"{steps} 3")  # No state shows the face.


def test_taps_that_do_not_fit_the_states_are_refused():
    with pytest.raises(ValueError, match="steps"):
        STRATEGY.guess([given("game: dice-tennis").state], Random(0), ["keep"])
