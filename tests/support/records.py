"""Tests written as short records that a player could check at the table."""

from pathlib import Path
from textwrap import dedent

import pytest

from rallylog_engine import IllegalTap
from rallylog_engine.notation import split_seat
from rallylog_replay import read_record

SAMPLES = Path(__file__).parent.parent / "samples"


class Position:
    """A game's state, with its legal taps and their colors."""

    def __init__(self, game, line):
        self.game = game
        self.line = line
        self.state = line.state
        self.legal = set(game.legal(line.state))
        self.colors = {aim.tap: aim.color for aim in game.aims(line.state)}
        self.paths = {aim.tap: aim.path for aim in game.aims(line.state)}

    def __getattr__(self, name):
        return getattr(self.state, name)


def given(record):
    opening = read_record(dedent(record)).opening
    return Position(opening.setup.game, opening.line)


def when(position, steps):
    """Plays steps with `;` between. Unlike a record, nothing may be left out."""
    game, line = position.game, position.line
    for step in steps.split(";"):
        by, tap = split_seat(step)
        line = line.then(game, by, game.read(tap))
    return Position(game, line)


def refusal(position, step):
    """The sentence with which the step is refused."""
    with pytest.raises(IllegalTap) as refused:
        when(position, step)
    return refused.value.message
