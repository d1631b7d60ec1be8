"""The evaluator, against counting every outcome through the engine."""

from collections import Counter
from functools import cache
from random import Random

import pytest

from rallylog_bots.dice_tennis import STRATEGY
from rallylog_engine import CHANCE, Setup
from rallylog_engine.dice_tennis import DICE_TENNIS as GAME
from rallylog_engine.dice_tennis import Phase
from rallylog_replay.analysis.selfplay import play
from tests.support.records import SAMPLES, given


def position(steps, dice, points=6):
    return given(f"game: dice-tennis\ndice: {dice}\npoints: {points}\n{steps}").state


def options(state):
    return STRATEGY.options(GAME.seen_by(state, (state.next,)))


def random_states(dice, points, seed):
    setup = Setup.of("dice-tennis", {"dice": str(dice), "points": str(points)})
    bots = dict.fromkeys("SN", lambda seen, rng: rng.choice(GAME.legal(seen)))
    return [step.state for step in play(setup, bots, seed)]


@cache
def outcomes(draw):
    return Counter(map(draw.outcome, range(draw.size)))


def mean_over_draw(state, value):
    draw = GAME.draw(state)
    return sum(n * value(GAME.apply(state, step)) for step, n in outcomes(draw).items()) / draw.size


def counter(result, choose=None):
    """South's chance, by playing out every line until `result` gives one.

    Both follow `quick`, or else `choose` picks from what each legal tap is worth.
    """
    known = {}

    def value(state):
        if (key := repr(state)) not in known:
            known[key] = count(state)
        return known[key]

    def count(state):
        if winner := result(state):
            return float(winner == "S")
        if state.next == CHANCE:
            return mean_over_draw(state, value)
        if choose:
            return choose[state.next](value(GAME.apply(state, tap)) for tap in GAME.legal(state))
        return value(GAME.apply(state, STRATEGY.quick(state, Random(0))))

    return value


def round_winner(state):
    return state.rally and state.rally.winner


@pytest.mark.parametrize(("dice", "points"), [(1, 3), (2, 1)])
def test_the_games_chance_is_that_of_playing_out_every_line(dice, points):
    counted = counter(lambda state: state.winner)
    for state in random_states(dice, points, "game"):
        assert STRATEGY.chances(state).game == pytest.approx(counted(state), abs=1e-12)


@pytest.mark.parametrize("dice", [3, 6])
def test_the_rounds_chance_is_that_of_playing_out_every_line(dice):
    counted = counter(round_winner)
    for state in random_states(dice, 4, "round"):
        if state.phase in (Phase.STAND, Phase.HIT, Phase.LAND):
            assert STRATEGY.chances(state).rally == pytest.approx(counted(state), abs=1e-12)


def test_the_plan_is_close_to_the_best_play_with_all_dice_on_view():
    solved = counter(round_winner, {"S": max, "N": min})
    states = [state for state in random_states(4, 12, "solve") if state.phase is Phase.HIT]
    gaps = [abs(STRATEGY.chances(state).rally - solved(state)) for state in states]
    assert sum(gaps) / len(gaps) < 0.002


@pytest.mark.parametrize("dice", [1, 4, 6])
def test_the_mean_luck_of_every_draw_is_nothing(dice):
    for state in random_states(dice, 2, "luck"):
        if state.next == CHANCE:
            rally = mean_over_draw(state, lambda after: STRATEGY.chances(after).rally)
            game = mean_over_draw(state, lambda after: STRATEGY.chances(after).game)
            assert STRATEGY.chances(state) == pytest.approx((rally, game), abs=1e-12)


def test_with_one_die_the_first_player_loses_only_to_a_matching_ball():
    assert STRATEGY.chances(position("", dice=1)).rally == pytest.approx(5 / 6)


def test_options_are_the_mean_of_the_chances_while_the_other_has_not_rolled():
    state = position("* roll 1 1 2 4 4 4 5 6", dice=8)
    assert options(state) == {
        tap: STRATEGY.chances(GAME.apply(state, tap)) for tap in GAME.legal(state)
    }


def test_a_hit_that_cannot_come_back_is_worth_exactly_1():
    steps = "* roll 1 1 4; S keep; * roll 3 4 6; N keep; S stand 1; N stand 6"
    state = position(f"{steps}; S hit 4 from 3 pay 1 1; * land 4", dice=3, points=1)
    assert len(options(state)) > 1
    assert {value.of("N") for value in options(state).values()} == {(1, 1)}
    assert STRATEGY.chances(state).of("N") == (1, 1)


def test_holding_every_face_is_a_certain_win_against_a_last_die():
    steps = "* roll 1 1 1 1 1 1 1 6; S keep; * roll 1 2 3 3 4 4 5 6; N keep; S stand 1; N stand 3"
    steps += "; S hit 1; * land 3; N hit 3; * land 6; S hit 6"
    one_left = position(f"{steps} from 6 pay 1 1 1 1 1; * land 4", dice=8)
    assert options(one_left)["hit 4"].of("N").rally == 1
    two_left = position(f"{steps} from 5 pay 1 1 1 1; * land 4", dice=8)
    assert options(two_left)["hit 4"].of("N").rally < 1


def test_a_miss_loses_the_round_and_leaves_the_game_as_the_next_round_finds_it():
    steps = given((SAMPLES / "dice-tennis.rally").read_text(encoding="utf-8")).line.since(1)
    misses = [step for step in steps if step.tap == "miss"]
    for step in misses:
        [value] = options(step.previous.state).values()
        assert value == STRATEGY.chances(step.previous.state)
        assert value.of(step.by).rally == 0
        assert value.game == pytest.approx(STRATEGY.chances(step.state).game)
    assert STRATEGY.chances(misses[-1].state) == (0, 0)


def test_chances_refuse_a_view_with_hidden_dice():
    with pytest.raises(ValueError, match="both players' dice"):
        STRATEGY.chances(GAME.seen_by(position("* roll 1 2", dice=2), ("N",)))
