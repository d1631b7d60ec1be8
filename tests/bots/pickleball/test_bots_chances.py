"""What `options` and `chances` promise, checked against the rules themselves."""

from functools import cache
from itertools import islice, product
from random import Random
from statistics import fmean

import numpy as np
import pytest

from rallylog_bots.pickleball import STRATEGY
from rallylog_bots.pickleball.expert.following import search_for, start_of_serve
from rallylog_bots.pickleball.expert.grid import grid_of
from rallylog_bots.pickleball.expert.hitting import HitSearch, HitSoFar
from rallylog_bots.pickleball.expert.inputs import CODES, Plays, spelled_out
from rallylog_bots.pickleball.expert.lookahead import worths
from rallylog_bots.pickleball.expert.moving import Waiting
from rallylog_bots.pickleball.expert.net import fitted_model
from rallylog_bots.pickleball.expert.returning import landings
from rallylog_bots.pickleball.expert.serving import is_too_long, search_serve
from rallylog_bots.pickleball.scoring import between_rallies
from rallylog_engine import CHANCE, Setup
from rallylog_engine.game import other_side, side_of
from rallylog_engine.pickleball import PICKLEBALL, Phase
from rallylog_engine.pickleball.rally import end_rally
from rallylog_engine.pickleball.state import HIT_PHASES, receiving_side
from rallylog_engine.strategy import Chances
from rallylog_replay.analysis.selfplay import play
from tests.support.records import SAMPLES, given, mid_rally, when

SETTINGS = [
    {"level": "advanced", "finesse": "2 4 5", "power": "A 3 5 7 7 10", "stall": "2", "width": "6"},
    {"level": "advanced", "format": "doubles", "finesse": "2 4", "power": "3 5 8", "width": "6"},
    {"format": "doubles", "finesse": "A 3", "power": "2 4 6 7", "dink": "in-range", "width": "6"},
]


def erratic(state, rng):
    if rng.random() < 0.2:
        return rng.choice(PICKLEBALL.legal(state))
    return STRATEGY.casual(state, rng)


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
        for tap in options:
            if state.phase is not Phase.SERVE_POWER or (tap == "draw" and not is_too_long(state)):
                assert_same(state, options, tap)


def assert_same(state, options, tap):
    """No tap is shown above one that wins the rally for certain, and no fault above a shot."""
    side, found = side_of(state.next), after(state, tap)
    best = max((chances.of(side) for chances in options.values()), key=lambda each: each[::-1])
    if best.rally == 1 or (state.phase is Phase.AIM and found.of(side).rally == 0):
        found = Chances(found.of(side).rally, min(found.of(side).game, best.game)).of(side)
    assert options[tap] == pytest.approx(tuple(found), abs=1e-8), tap


def test_a_decision_is_worth_its_best_option():
    phases = (Phase.SERVER_STAND, Phase.STAND, Phase.STARTER, Phase.AIM, Phase.MOVE, Phase.VOLLEY)
    for state in states(*phases, most=2):
        side, options = side_of(state.next), STRATEGY.options(state)
        assert tuple(options) == PICKLEBALL.legal(state)
        best = max((chances.of(side) for chances in options.values()), key=lambda each: each[::-1])
        assert STRATEGY.chances(state).of(side) == pytest.approx(best)


def test_a_figure_is_the_same_whichever_search_it_comes_from():
    """Otherwise a what-if would depend on which worker played which rollouts."""
    rng, followed = Random(0), 0
    for state in states(Phase.STARTER, most=25):
        model = fitted_model(state.rules.doubles)
        while state.phase in HIT_PHASES:
            if state.next == CHANCE:
                steps = [f"power {card}" for card in PICKLEBALL.draw(state).pool]
            else:
                steps, (search, so_far) = PICKLEBALL.legal(state), search_for(model, state)
                own = HitSearch(model, state)
                alone = own.worths(state, HitSoFar(own.here))
                assert search.worths(state, so_far).tolist() == alone.tolist()
                followed += search.state != state
            state = PICKLEBALL.apply(state, rng.choice(steps))
    assert followed > 75


def test_the_games_chance_goes_by_the_cards_that_the_next_server_has():
    """With a 5 in hand and a 7 to draw, the next serve is an Ace."""
    sure, hopeless = (
        when(
            mid_rally("f6", S="f5", N="c8", hands={"S": "2 5"}, decks={"S": deck}),
            "S finesse 2; S hold; S dink c8",
        )
        for deck in ("7", "A")
    )
    assert STRATEGY.chances(sure.state).game > STRATEGY.chances(hopeless.state).game + 0.005


def test_a_serve_that_can_be_counted_is_counted():
    """Two Aces among eight cards make 12, and every other card faults."""
    record = "game: pickleball\npower: A A 2 3 4 5 6 7 9\n\n"
    position = given(record + "S stand g1; N stand e11; S finesse 2; S draw; * power 9")
    assert STRATEGY.options(position.state)["draw"].rally == 0.25


def test_a_move_into_a_certain_hit_is_worth_nothing():
    line = given((SAMPLES / "advanced-doubles.rally").read_text()).line
    state = line.since(0)[770].state
    assert STRATEGY.options(state)["move m5"].rally == 0
    assert "move m5" not in {bot(state, Random(0)) for bot in (STRATEGY.quick, STRATEGY.expert)}


def test_a_tap_that_ends_the_rally_is_worth_its_result():
    ends = set()
    for state in states(Phase.SERVE_POWER, Phase.AIM, Phase.VOLLEY, most=40):
        for tap, chances in STRATEGY.options(state).items():
            if rally := PICKLEBALL.apply(state, tap).rally:
                ends.add(rally.reason)
                assert chances.rally == after(state, tap).rally
                assert_same(state, STRATEGY.options(state), tap)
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
        balls = landings(state, receiving_side(state), state.shots)
        chance = balls.most[grid_of(state.rules.width).number(state.ball)]
        assert chance == pytest.approx(best_chance_of_a_return(state))
        found.add(chance)
    assert len(found) > 2


def test_the_evaluator_adds_up_the_inputs_that_the_fit_learns_from():
    for state in states(Phase.MOVE, most=4):
        model, squares = fitted_model(state.rules.doubles), np.array([3])
        waiting = Waiting(model, state)
        movers, mates = waiting.lineups()
        plays = Plays(squares.repeat(len(movers)), movers, mates)
        context, balls, first = waiting.context, waiting.balls, model.wait.first
        codes, facts = spelled_out(state.rules.width, context, balls, plays, waiting.turns)
        rest, _ = model.wait.outputs(first[codes].sum(axis=1) + facts @ first[CODES:])
        south = waiting.worths(squares, movers, mates)[0, :, 0]
        assert (south if context.receivers == "S" else 1 - south) == pytest.approx(
            balls.most[3] * rest
        )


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


def test_expert_plays_the_best_option_and_a_best_move_is_worth_what_follows():
    phases = (Phase.STAND, Phase.SERVE_POWER, Phase.STARTER, Phase.AIM, Phase.MOVE, Phase.VOLLEY)
    for state in states(*phases, most=3):
        side, options = side_of(state.next), STRATEGY.options(state)
        tap = STRATEGY.expert(state, Random(0))
        assert options[tap].of(side).game == max(each.of(side).game for each in options.values())
        if state.phase is Phase.MOVE:
            assert options[tap] == pytest.approx(tuple(after(state, tap)))


def test_one_search_of_a_serve_does_for_its_later_steps():
    serving = [state for state in states(Phase.SERVE_POWER, most=25) if start_of_serve(state)]
    assert len(serving) > 40
    for state in serving:
        model = fitted_model(state.rules.doubles)
        alone = search_serve(model, state).power_worths(PICKLEBALL.legal(state))
        assert worths(model, state) == pytest.approx(alone[:, :4], abs=1e-12)
