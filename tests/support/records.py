"""Tests written as short records that a player could check at the table."""

from pathlib import Path
from textwrap import dedent

import pytest

from rallylog_engine import IllegalTap
from rallylog_engine.notation import split_seat
from rallylog_engine.pickleball.settings import SETTING_NAMES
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

    @property
    def wanted(self):
        return self.game.wanted(self.state)

    def options(self, verb):
        """What may follow `verb` in a legal tap."""
        return {tap.partition(" ")[2] for tap in self.legal if tap.startswith(verb + " ")}

    def pawn(self, seat):
        return str(self.state.players[seat].pawn)

    def __getattr__(self, name):
        return getattr(self.state, name)


def given(record):
    opening = read_record(dedent(record)).opening
    return Position(opening.setup.game, opening.line)


def mid_rally(ball, shots=4, **fields):
    """Pickleball, with the ball from shot number `shots` lying on `ball`.

    `mid_rally("f4", S="f5", N="f11", level="advanced", hands={"S": "2 3"})`: a seat names its
    pawn's square, and four seats make it doubles. The rest are settings or a Situation's fields.
    """
    pawns = {seat: fields.pop(seat) for seat in list(fields) if seat[0] in "SN"}
    seat_1 = "1" if len(pawns) == 4 else ""
    receivers, hitters = "SN" if int(ball[1:]) <= 7 else "NS"
    server = (hitters if shots % 2 else receivers) + seat_1
    card = {"title": "Test", "advice": "None.", "server": server, "hitter": hitters + seat_1}
    card |= {"ball": ball, "shots": shots, "pawns": pawns}
    lines = ["game: pickleball", f"format: {'doubles' if seat_1 else 'singles'}"]
    for keyword, value in (card | fields).items():
        name = keyword.replace("_", "-")
        if isinstance(value, dict):
            lines += [f"situation.{name}.{key}: {each}" for key, each in value.items()]
        else:
            lines.append(f"{'' if name in SETTING_NAMES else 'situation.'}{name}: {value}")
    return given("\n".join(lines))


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
