"""Dice tennis as numbers. `docs/environments.md` has the tables, which are promised.

An action names dice by their places in the sorted hand, as bits. Naming them by their faces would
need more than three times as many actions.
"""

from functools import lru_cache

from rallylog_engine.dice_tennis import DiceTennis, Phase
from rallylog_engine.dice_tennis.toolkit import (
    FACES,
    MAX_ROLLS,
    Faces,
    faces_in,
    hit_in,
    legal_taps,
    other_side,
)
from rallylog_learn.encoding import Encoding
from rallylog_learn.numbers import one_hot, shares

_MISS = 0  # `stand` has the numbers of its squares
_KEEP = 7
_PHASES = {phase: number for number, phase in enumerate(Phase)}


def _action_count(state: DiceTennis) -> int:
    return _KEEP + ((1 + len(FACES)) << state.rules.dice)


def _taps(state: DiceTennis) -> dict[int, str]:
    return _numbered(legal_taps(state), state.players[state.turn].dice, state.rules.dice)


@lru_cache(maxsize=32768)
def _numbered(taps: tuple[str, ...], hand: Faces, dice: int) -> dict[int, str]:
    return {_action(tap, hand, dice): tap for tap in taps}


def _action(tap: str, hand: Faces, dice: int) -> int:
    verb, _, rest = tap.partition(" ")
    if verb == "miss":
        return _MISS
    if verb == "stand":
        return int(rest)
    if verb == "hit":
        # The number of dice that are paid tells the square, since a meeple runs toward the ball.
        hit = hit_in(rest)
        return _KEEP + (hit.face << dice) + _places(hit.paid, hand)
    return _KEEP + _places(faces_in(rest), hand)


def _places(faces: Faces, hand: Faces) -> int:
    """Gives a bit for each of these dice. Of equal dice in the hand, the first ones are meant."""
    places = 0
    for face in faces:
        place = 1 << hand.index(face)
        while places & place:
            place <<= 1
        places |= place
    return places


def _face(face: int | None) -> bytes:
    return one_hot(len(FACES), None if face is None else face - 1)


@lru_cache(maxsize=8192)
def _hand(hand: Faces, dice: int) -> bytes:
    places = [*hand, *[None] * (dice - len(hand))]
    return b"".join([*map(_face, places), shares(*[hand.count(face) / dice for face in FACES])])


def _pieces(seen: DiceTennis, seat: str) -> list[bytes]:
    dice = seen.rules.dice
    pieces = [
        one_hot(len(_PHASES), _PHASES[seen.phase]),
        shares(seen.turn == seat, seen.first == seat),
        _face(seen.ball),
    ]
    for each in (seat, other_side(seat)):
        player = seen.players[each]
        pieces += (
            _face(player.meeple),
            shares(len(player.dice) / dice, player.rolls / MAX_ROLLS, player.hits / dice),
            shares(seen.score.of(each) / seen.rules.points),
        )
    return [*pieces, _hand(seen.players[seat].dice, dice)]


ENCODING = Encoding(_action_count, _taps, _pieces)
