"""What `options` and `chances` promise, checked against the rules themselves."""

from functools import cache
from itertools import islice, product
from math import exp
from random import Random
from statistics import fmean

import pytest

from rallylog_bots.pickleball import STRATEGY, weights
from rallylog_bots.pickleball.evaluator import landed, pawns_from, receivers_of
from rallylog_bots.pickleball.network import SCALE, UNITS, Network
from rallylog_bots.pickleball.scoring import between_rallies
from rallylog_engine import CHANCE, Setup
from rallylog_engine.game import other_side, side_of
from rallylog_engine.pickleball import PICKLEBALL, Phase
from rallylog_engine.pickleball.rally import end_rally
from rallylog_engine.pickleball.state import receiving_side
from rallylog_engine.strategy import Chances
from rallylog_replay.analysis.selfplay import play
from tests.support.records import given, mid_rally, when

SETTINGS = [
    {"level": "advanced", "finesse": "2 4 5", "power": "A 3 5 7 7 10", "stall": "2", "width": "6"},
    {"level": "advanced", "format": "doubles", "finesse": "2 4", "power": "3 5 8", "width": "6"},
    {"format": "doubles", "finesse": "A 3", "power": "2 4 6 7", "dink": "in-range", "width": "6"},
]


def erratic(state, rng):
    if rng.random() < 0.2:
        return rng.choice(PICKLEBALL.legal(state))
    return STRATEGY.quick(state, rng)


@cache
def states(*phases, most=12):
    """A few of each phase, from games with so few cards that they keep running out."""
    found = []
    for settings in SETTINGS:
        steps = play(Setup.of("pickleball", settings), {"S": erratic, "N": erratic}, "states")
        seen = [step.state for step in islice(steps, 1500)]
        for phase in phases:
            of_phase = [state for state in seen if state.phase is phase]
            found += Random(0).sample(of_phase, min(most, len(of_phase)))
    assert {state.phase for state in found} == set(phases)
    return found


@cache
def duel():
    """Each state of a duel that goes all the way."""
    fields = {"level": "advanced", "decks": {"S": "A 4 9", "N": "4 6"}}
    position = when(mid_rally("f6", S="f5", N="f10", **fields), "S finesse 5; S hold")
    position, found = when(position, "S aim straight; S move f6; N volley N"), []
    for step in ("S hit", "N flip", "* power 4", "S flip", "* power 4"):
        found.append(position.state)
        position = when(position, step)
    return found


def after(state, step):
    state = PICKLEBALL.apply(state, step)
    chances = STRATEGY.chances(state)
    if not state.rally:
        return chances
    return Chances({"S": 1, "N": 0, None: 0.5}[state.rally.winner], chances.game)


def test_the_mean_luck_of_a_draw_is_zero():
    flips = [state for state in duel() if state.next == CHANCE]
    for state in states(Phase.WIND, Phase.SERVE_DRAW, Phase.HIT_DRAW) + flips:
        draw = PICKLEBALL.draw(state)
        outcomes = [after(state, draw.outcome(ticket)) for ticket in range(draw.size)]
        assert STRATEGY.chances(state) == pytest.approx([*map(fmean, zip(*outcomes, strict=True))])


def test_an_option_is_worth_the_state_that_it_leads_to():
    """The search of a hit or a serve takes short cuts. Here the rules take every step."""
    phases = (Phase.SERVE_FINESSE, Phase.SERVE_POWER, Phase.STARTER, Phase.CONTROLLER, Phase.PAWN)
    for state in states(*phases, most=25) + duel():
        options = STRATEGY.options(state)
        assert tuple(options) == PICKLEBALL.legal(state)
        for tap, chances in options.items():
            if state.phase is not Phase.SERVE_POWER or tap == "draw":
                assert chances == pytest.approx(after(state, tap)), tap


def test_a_decision_is_worth_its_best_option():
    for state in states(Phase.STAND, Phase.AIM, Phase.MOVE, Phase.VOLLEY, most=2):
        side, options = side_of(state.next), STRATEGY.options(state)
        assert tuple(options) == PICKLEBALL.legal(state)
        best = max(chances.of(side) for chances in options.values())
        assert STRATEGY.chances(state).of(side) == pytest.approx(best)


def test_a_tap_that_ends_the_rally_is_worth_its_result():
    ends = set()
    for state in states(Phase.SERVE_POWER, Phase.AIM, Phase.VOLLEY, most=40):
        for tap, chances in STRATEGY.options(state).items():
            if rally := PICKLEBALL.apply(state, tap).rally:
                ends.add(rally.reason)
                assert chances.rally == after(state, tap).rally
                assert not rally.winner or chances.game == after(state, tap).game
    assert ends >= {"serve-fault", "out", "hit", "stalemate"}


def test_a_shot_that_no_cards_can_reach_is_a_winner():
    cards = {"hands": {"N": "A"}, "decks": {"N": "A 2"}}
    position = when(mid_rally("f6", S="f5", N="k12", **cards), "S finesse 2; S hold")
    assert STRATEGY.options(position.state)["dink b8"].rally == 1


def test_match_point_and_the_end_of_the_game():
    position = mid_rally("f6", shots=4, S="f5", N="c8", score={"S": 10, "N": 3})
    position = when(position, "S finesse 2; S hold")
    assert STRATEGY.options(position.state)["dink c8"] == (1, 1)
    over = when(position, "S dink c8").state
    assert STRATEGY.chances(over) == (1, 1)
    assert STRATEGY.options(over) == {}


def best_chance_of_a_return(state):
    if state.phase is Phase.AIM:
        return float(any(aim.color != "gray" for aim in PICKLEBALL.aims(state)))
    if state.rally:
        return 0
    if state.next == CHANCE:
        steps, combine = [f"power {card}" for card in PICKLEBALL.draw(state).pool], fmean
    else:
        steps, combine = PICKLEBALL.legal(state), max
    return combine(best_chance_of_a_return(PICKLEBALL.apply(state, step)) for step in steps)


def landing_balls():
    waiting = [s for s in states(Phase.STARTER, most=25) if not s.swing.turned]
    return [state for state in waiting if not state.swing.volleyer]


def test_the_chance_of_a_return_is_exact():
    found = set()
    for state in landing_balls():
        receivers = receivers_of(Network({}), state, receiving_side(state), state.shots)
        chance, _ = receivers[landed(state.shots, state.tokens)[state.ball]]
        assert chance == pytest.approx(best_chance_of_a_return(state))
        found.add(chance)
    assert len(found) > 2


def test_the_packed_network_gives_what_the_fit_computes():
    rows = weights.fitted().formats["doubles"].shot
    network = Network(rows)
    for state in landing_balls():
        receivers = receivers_of(network, state, receiving_side(state), state.shots)
        ball = landed(state.shots, state.tokens)[state.ball]
        hitters = pawns_from(state, state.shot.hitter)
        used = [rows[name].split() for name in receivers.features(ball, hitters) if name in rows]
        units = [max(0, sum(map(int, column))) / SCALE for column in zip(*used, strict=True)]
        rest = 1 / (1 + exp(sum(units[UNITS // 2 :]) - sum(units[: UNITS // 2])))
        assert receivers.chance(ball, hitters, 0) == pytest.approx(receivers[ball][0] * rest)
        assert receivers.waits(ball, [hitters], 0) == [receivers.chance(ball, hitters, 0)]


@pytest.mark.parametrize(("format", "points"), [*product(("singles", "doubles"), ("1", "11"))])
def test_the_chance_by_score_is_the_mean_over_the_next_rally(format, points):
    state, serve = PICKLEBALL.start({"format": format, "points": points}, {}), 0.4
    for _ in range(320):  # a deuce far longer than the table
        side = side_of(state.server)
        won, lost = (end_rally(state, each, "") for each in (side, other_side(side)))
        mean = serve * between_rallies(won, serve) + (1 - serve) * between_rallies(lost, serve)
        assert between_rallies(state, serve) == pytest.approx(mean, abs=1e-5)
        behind = state.score.of(side) <= state.score.of(other_side(side))
        state = won if behind else lost
    assert min(state.score.south, state.score.north) > 40


def test_a_lead_and_the_serve_are_worth_something():
    start = given("game: pickleball").state
    even, ahead = (STRATEGY.chances(s).game for s in (start, end_rally(start, "S", "")))
    assert 0.5 < even < ahead < 1
