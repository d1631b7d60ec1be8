"""Bots and analysis under `scoring: rally`, beside what they make of the same under `side-out`."""

from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from rallylog_bots.pickleball import STRATEGY
from rallylog_bots.pickleball.expert.worth import Stakes
from rallylog_bots.pickleball.scoring import between_rallies, game_chance
from rallylog_engine import Score, Setup
from rallylog_engine.pickleball import PICKLEBALL
from rallylog_replay.analysis import WhatIf, review, simulate
from tests.support.records import mid_rally, when

SERVE = 0.3


def before_a_serve(south, north, server, **settings):
    state = Setup.of("pickleball", {"scoring": "rally"} | settings).start().state
    return replace(state, score=Score(south, north), server=server, next=server)


def receiver_at_game_point(scoring):
    """North served. South's 3 HITs North's pawn if it is aimed straight, and is out to the left."""
    position = mid_rally(
        "c5", shots=3, S="c4", N="c8", score={"S": 10, "N": 9}, scoring=scoring, hands={"S": "3"}
    )
    return when(position, "S finesse 3; S hold")


def test_the_servers_chance_at_deuce_is_what_algebra_gives():
    """From x = p(p + q(1 - x)) + qqx, where p is the server's share of rallies and q the rest."""
    for points in (10, 11, 40):
        chance = between_rallies(before_a_serve(points, points, "S"), SERVE)
        assert chance == pytest.approx(1 / (3 - 2 * SERVE), abs=1e-6)


def test_the_games_chance_agrees_with_the_rules_at_every_score():
    for south, north, server in product(range(3), range(3), ("S1", "S2", "N1", "N2")):
        state = before_a_serve(south, north, server, format="doubles", points="3")
        rally = SERVE if server[0] == "S" else 1 - SERVE
        assert between_rallies(state, SERVE) == pytest.approx(game_chance(state, rally, SERVE))


@pytest.mark.parametrize(("scoring", "matters"), [("rally", False), ("side-out", True)])
def test_the_cards_left_by_a_rally_that_wins_the_game_are_worth_nothing(scoring, matters):
    stakes = Stakes(before_a_serve(10, 9, "N", scoring=scoring), SERVE)
    edges = np.array([-0.1, 0.1])
    poor, good = (stakes.chances(each).game for each in stakes.worths("S", 1.0, edges, edges))
    assert (poor < good < 1) if matters else (poor == good == pytest.approx(1))


def test_a_receiver_at_game_point_has_the_game_with_the_rally():
    rally, side_out = (
        STRATEGY.chances(receiver_at_game_point(scoring).state) for scoring in ("rally", "side-out")
    )
    assert rally.rally == side_out.rally == 1
    assert rally.game == pytest.approx(1)
    assert side_out.game < 0.9


def test_a_review_charges_the_receiver_for_the_game_that_it_threw_away(executor):
    line = when(receiver_at_game_point("rally"), "S aim left").line
    *_, before, fault = review(PICKLEBALL, line, executor).steps
    assert before.south.game == pytest.approx(1)
    assert fault.decision.loss.game > 0.3


def test_a_what_if_sees_the_receivers_win(executor):
    def best(scoring):
        states = [receiver_at_game_point(scoring).state]
        return WhatIf(PICKLEBALL, states, rollouts=2).run(executor).options[0]

    assert best("rally").game.p == pytest.approx(1)
    assert best("side-out").game.p < 0.9


def test_a_simulation_finds_the_game_shorter(executor):
    setups = [Setup.of("pickleball", {"points": "3", "scoring": s}) for s in ("side-out", "rally")]
    [rallies] = (m for m in simulate(setups, 12, executor).measures if m.key == "rallies")
    assert rallies.difference.high < 0
