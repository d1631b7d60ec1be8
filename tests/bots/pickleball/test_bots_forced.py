"""The bots take every win that a search of the rules alone can force within a hit or a serve."""

from functools import cache
from itertools import cycle, islice
from random import Random

import pytest

from rallylog_bots.pickleball import STRATEGY
from rallylog_engine import CHANCE, Setup
from rallylog_engine.game import side_of
from rallylog_engine.pickleball import PICKLEBALL, Phase
from rallylog_replay.analysis.selfplay import play

SETTINGS = [
    {"level": "advanced", "width": "6", "finesse": "2 4 5", "power": "3 5 7 8"},
    {"level": "advanced", "format": "doubles", "width": "6", "finesse": "3 5", "power": "4 6 7"},
    {"format": "doubles", "finesse": "A 3 5", "power": "2 4 7 9"},
    {},
]


def careless(state, rng):
    if state.phase in (Phase.MOVE, Phase.STAND) and rng.random() < 0.7:
        return rng.choice(PICKLEBALL.legal(state))
    return STRATEGY.casual(state, rng)


def steps_from(state):
    if state.next == CHANCE:
        return [f"power {card}" for card in PICKLEBALL.draw(state).pool]
    return PICKLEBALL.legal(state)


def is_forced(state, side):
    if state.rally or state.phase is Phase.MOVE:
        return bool(state.rally) and state.rally.winner == side
    if sum(state.swing.power) > 14:
        return False
    combine = all if state.next == CHANCE else any
    return combine(is_forced(PICKLEBALL.apply(state, step), side) for step in steps_from(state))


@cache
def forced(phase, count):
    games = (
        play(Setup.of("pickleball", settings), {"S": careless, "N": careless}, f"forced/{number}")
        for number, settings in enumerate(cycle(SETTINGS))
    )
    states = (step.state for game in games for step in islice(game, 400))
    wins = (s for s in states if s.phase is phase and is_forced(s, side_of(s.next)))
    return list(islice(wins, count))


@pytest.mark.parametrize("level", ["quick", "expert"])
@pytest.mark.parametrize(("phase", "count"), [(Phase.STARTER, 150), (Phase.SERVE_FINESSE, 50)])
def test_no_forced_win_is_missed(level, phase, count):
    rng = Random(0)
    for state in forced(phase, count):
        side = side_of(state.next)
        assert STRATEGY.chances(state).of(side).rally == 1
        while not state.rally:
            if state.next != CHANCE and side_of(state.next) == side:
                step = getattr(STRATEGY, level)(state, rng)
            else:
                step = rng.choice(steps_from(state))
            state = PICKLEBALL.apply(state, step)
        assert state.rally.winner == side
