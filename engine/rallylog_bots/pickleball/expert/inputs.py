"""A ball in play, as inputs to the shot network and the wait network.

An input is a *code*, which is on or off, or a *fact*, which is a number. Squares are told by depth
and relative to the ball, so both sides and both wings share weights.
"""

from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from rallylog_bots.pickleball.expert.cards import TURN_FACTS, turns_of
from rallylog_bots.pickleball.expert.grid import grid_of
from rallylog_bots.pickleball.expert.net import Floats, Indexes
from rallylog_bots.pickleball.expert.returning import BALL_FACTS, Balls
from rallylog_engine.pickleball.toolkit import (
    BEHIND_BASELINE,
    FIRST_OPEN_SHOT,
    KITCHEN,
    MOVE_RANGE,
    Pickleball,
    depth,
    half_of,
    other_side,
    side_of,
)

FAR = 10
ACE_DUE = 0.25  # the fact for each earned Ace that is due

_CODES = {
    "level and shot": 6,
    "width": 4,
    "dink": 2,
    "server": 4,
    "starters": 4,
    "ball": 49,
    "ball's depth and steps": 77,
    "steps": 11,
    "ball deeper": 11,
    "near depth": 7,
    "far depth": 7,
    "far across": 15,
    "far steps": 11,
    "hitter's depth and across": 105,
    "hitter's and ball's depth": 49,
    "hitter off straight": 20,
    "hitter off diagonal": 28,
    "kitchen within": 11,
    "baseline within": 11,
    "kitchen within after moving": 11,
    "token within": 11,
}
_FIRST_CODE = dict(zip(_CODES, accumulate(_CODES.values(), initial=0), strict=False))
CODES = sum(_CODES.values())


class Layout(NamedTuple):
    """Says which rows of a first layer belong to which facts. They follow the codes' rows."""

    context: slice
    ball: slice
    hitters: tuple[slice, ...]  # for each turn

    @property
    def size(self) -> int:
        return int(self.hitters[-1].stop)


@cache
def layout_of(doubles: bool) -> Layout:
    turns = 1 + doubles
    sizes = [2 + turns * TURN_FACTS, BALL_FACTS, *[TURN_FACTS] * turns]
    starts = accumulate(sizes, initial=CODES)
    context, ball, *hitters = (slice(at, at + n) for n, at in zip(sizes, starts, strict=False))
    return Layout(context, ball, tuple(hitters))


class PairCodes(NamedTuple):
    """Holds the codes for each pair of squares."""

    near: Indexes  # the ball's, and the nearer receiver's
    far: Indexes
    hitter: Indexes  # the ball's, and either hitter's
    cover: Indexes  # the two hitters'


@cache
def pair_codes(width: int) -> PairCodes:
    grid = grid_of(width)
    inward = np.minimum(grid.file, width + 1 - grid.file)
    east, row, steps = grid.file > width // 2, grid.depth - 1, np.minimum(grid.steps, FAR)
    ball_row, ball_inward = row[:, None], inward[:, None]
    across = 7 + (width // 2 + 1 - inward) * np.where(east[:, None] == east, 1, -1)
    files, front = abs(grid.file[:, None] - grid.file), np.minimum(row, 3)

    def worst_run(to_depth: int) -> Indexes:
        runs = steps[:, (grid.depth == to_depth) & (inward > 0)]
        return np.minimum(runs[:, None], runs).max(axis=2)

    # A pawn in the kitchen would be HIT, so it does not count as a place to move to.
    may_move = (grid.steps <= MOVE_RANGE) & (grid.depth != KITCHEN)
    moved = worst_run(KITCHEN)
    for _ in range(2):
        moved = np.array([moved[squares].min(axis=0) for squares in may_move]).T

    def coded(named: dict[str, Indexes]) -> Indexes:
        codes = [_FIRST_CODE[name] + values for name, values in named.items()]
        return np.stack(np.broadcast_arrays(steps, *codes)[1:], axis=2)

    near = {
        "ball": ball_row * 7 + ball_inward,
        "ball's depth and steps": ball_row * 11 + steps,
        "steps": steps,
        "ball deeper": 5 + np.clip(ball_row - row, -5, 5),
        "near depth": row,
    }
    hitter = {
        "hitter's depth and across": row * 15 + across,
        "hitter's and ball's depth": row * 7 + ball_row,
        "hitter off straight": front * 5 + np.minimum(files, 4),
        "hitter off diagonal": front * 7 + 3 + np.clip(files - (ball_row + row + 1), -3, 3),
    }
    cover = {
        "kitchen within": worst_run(KITCHEN),
        "baseline within": worst_run(BEHIND_BASELINE - 1),
        "kitchen within after moving": moved,
    }
    far = {"far depth": row, "far across": across, "far steps": steps}
    return PairCodes(coded(near), coded(far), coded(hitter), coded(cover))


class Context(NamedTuple):
    """Holds the inputs that are the same for every ball that the hitters may strike."""

    receivers: str
    codes: list[int]
    facts: Floats  # The first is the receivers' earned Aces that are due.
    tokens: list[int]  # in the hitters' kitchen

    def token_codes(self, width: int, hitter: Indexes, mate: Indexes) -> Indexes:
        """Codes the hitters' longest run to a token, where they could not BOUNCE a dink."""
        if not self.tokens:
            return np.full(len(hitter), _FIRST_CODE["token within"])
        runs = grid_of(width).steps[self.tokens]
        longest = np.minimum(runs[:, hitter], runs[:, mate]).max(axis=0)
        return _FIRST_CODE["token within"] + np.minimum(longest, FAR)


def context_of(state: Pickleball, next_starter: str, shots: int) -> Context:
    """Describes shot number `shots`, by the side whose next hit `next_starter` will start."""
    rules, side, grid = state.rules, side_of(next_starter), grid_of(state.rules.width)
    receivers = other_side(side)
    starter = state.starters[receivers]
    named = {
        "level and shot": 3 * rules.advanced + min(shots, FIRST_OPEN_SHOT) - 1,
        "width": rules.width // 2 - 3,
        "dink": rules.dink_in_range,
        "server": 2 * (side_of(state.server) == side) + state.server.endswith("1"),
        "starters": 2 * starter.endswith("1") + next_starter.endswith("1"),
    }
    due = [
        ACE_DUE * sum([state.players[seat].aces_due for seat in rules.seats_of(each)])
        for each in (receivers, side)
    ]
    return Context(
        receivers,
        [_FIRST_CODE[name] + value for name, value in named.items()],
        np.concatenate([due, *(turn[0] for turn in turns_of(state, starter))], dtype=np.float32),
        [grid.number(t) for t in state.tokens if half_of(t) == side and depth(t) == KITCHEN],
    )


class Plays(NamedTuple):
    """Lists balls in play: which of some `Balls` each one is, and where the hitters stand."""

    ball: Indexes
    hitter: Indexes
    mate: Indexes  # in singles, the same as `hitter`


def spelled_out(
    width: int, context: Context, balls: Balls, plays: Plays, hitters_turns: list[Floats]
) -> tuple[Indexes, Floats]:
    """Gives each play's codes and facts, for the fit. `Umpire` adds up the same ones, faster."""
    pairs, (ball, hitter, mate) = pair_codes(width), plays
    square, each = balls.square[ball], (len(ball), 1)
    codes = (
        np.tile(context.codes, each),
        pairs.near[square, balls.near[ball]],
        pairs.far[square, balls.far[ball]],
        pairs.cover[hitter, mate],
        context.token_codes(width, hitter, mate)[:, None],
        pairs.hitter[square, hitter],
        pairs.hitter[square, mate],
    )
    turns = np.concatenate(hitters_turns, axis=1)
    facts = (np.tile(context.facts, each), balls.facts[ball], turns.repeat(len(ball), axis=0))
    return np.concatenate(codes, axis=1), np.concatenate(facts, axis=1)
