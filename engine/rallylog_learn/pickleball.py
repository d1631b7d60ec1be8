"""Pickleball as numbers. `docs/environments.md` has the tables, which are promised.

North's squares are turned by half a circle, so that one policy can play every seat.
"""

from functools import cache, lru_cache

from rallylog_engine.pickleball import Phase, Pickleball, Shot, ShotKind, Square, Volley
from rallylog_engine.pickleball.toolkit import (
    CARDS,
    DIRECTIONS,
    MAX_WIDTH,
    RANKS,
    cards_total,
    legal_taps,
    other_side,
    partner,
    side_of,
    to_tap,
)
from rallylog_learn.encoding import Encoding
from rallylog_learn.numbers import one_hot, pile_shares, shares

_FILES = MAX_WIDTH + 2
_OWN_HALF = [Square(file, rank) for rank in range(1, RANKS // 2 + 1) for file in range(_FILES)]
_FAR_KITCHEN = [Square(file, RANKS // 2 + 1) for file in range(1, MAX_WIDTH + 1)]
_WORDS = ("ace", "pass", "draw", "hold", "fatigue", "let", "hit", "allow", "flip", "take")

_PHASES = {phase: number for number, phase in enumerate(Phase)}
_KINDS = {kind: number for number, kind in enumerate(ShotKind)}
_VOLLEYS = {volley: number for number, volley in enumerate(Volley)}
_CARDS, _WINDS = range(1, 11), range(-5, 6)
_TOTALS, _SHOTS, _LEADS = range(19), range(4), range(-2, 3)
_MANY_ACES = 4
_NO_SHOT = Shot("", ShotKind.SERVE)


def _turned(square: Square, side: str, width: int) -> Square:
    return square if side == "S" else Square(width + 1 - square.file, RANKS + 1 - square.rank)


@cache
def _actions(seat: str, width: int) -> dict[str, int]:
    """Gives the action of each tap of a seat. In singles, the partner's are never legal."""

    def on(verb: str, squares: list[Square]) -> list[str | None]:
        return [
            f"{verb} {_turned(square, side_of(seat), width)}" if square.file <= width + 1 else None
            for square in squares
        ]

    def by(verb: str) -> list[str | None]:
        return [f"{verb} {seat}", f"{verb} {partner(seat)}" if partner(seat) != seat else None]

    taps = [
        *on("stand", _OWN_HALF),
        *on("move", _OWN_HALF),
        *on("bounce", _OWN_HALF),
        *on("dink", _FAR_KITCHEN),
        *[f"finesse {card}" for card in CARDS],
        *[f"aim {direction}" for direction in DIRECTIONS],
        *("shot flat", "shot lob"),
        *by("pawn"),
        *by("volley"),
        *_WORDS,
    ]
    return {tap: action for action, tap in enumerate(taps) if tap}


def _action_count(state: Pickleball) -> int:
    return _actions("S", MAX_WIDTH)[_WORDS[-1]] + 1


def _taps(state: Pickleball) -> dict[int, str]:
    return _numbered(legal_taps(state), to_tap(state), state.rules.width)


@lru_cache(maxsize=16384)
def _numbered(taps: tuple[str, ...], seat: str, width: int) -> dict[int, str]:
    actions = _actions(seat, width)
    return {actions[tap]: tap for tap in taps}


@cache
def _square(square: Square | None, side: str, width: int) -> bytes:
    if square is None:
        return one_hot(_FILES + RANKS, None)
    file, rank = _turned(square, side, width)
    return one_hot(_FILES, file) + one_hot(RANKS, rank - 1)


@lru_cache(maxsize=1024)
def _tokens(tokens: tuple[Square, ...], side: str, width: int) -> bytes:
    marks = [0] * (_FILES * RANKS)
    for token in tokens:
        file, rank = _turned(token, side, width)
        marks[(rank - 1) * _FILES + file] = 1
    return shares(*marks)


@cache
def _among(values: range, value: int | None) -> bytes:
    """Gives a one-hot of the value. One that is out of range counts as the nearest."""
    if value is None:
        return one_hot(len(values), None)
    return one_hot(len(values), values.index(max(values[0], min(value, values[-1]))))


def _pieces(seen: Pickleball, seat: str) -> list[bytes]:
    rules, swing, shot = seen.rules, seen.swing, seen.shot or _NO_SHOT
    side, other, width = side_of(seat), other_side(seat), rules.width
    ours, theirs = seen.score.of(side), seen.score.of(other)
    pieces = [
        one_hot(len(_PHASES), _PHASES[seen.phase]),
        shares(ours / rules.points, theirs / rules.points, ours % 2, theirs % 2),
        _among(_LEADS, ours - theirs),
        shares(seen.server.endswith("2"), seen.fatigued_shots / rules.stall),
        _among(_SHOTS, seen.shots),
        _square(seen.ball, side, width),
        _square(shot.start, side, width),
        one_hot(len(_KINDS), _KINDS[shot.kind] if seen.shot else None),
        shares(shot.volleyed, swing.finesse is not None, swing.fatigued, swing.turned),
        _among(_TOTALS, cards_total(swing)),
        _among(_CARDS, seen.card_to_beat),
        _among(_WINDS, seen.wind),
        pile_shares(seen.wind_deck, rules.wind, _WINDS),
        _tokens(seen.tokens, side, width),
    ]
    volleys = {each: _VOLLEYS[volley] for each, volley in shot.chances}
    own_seats = (seat, partner(seat)) if rules.doubles else (seat,)
    for each in (*own_seats, *rules.seats_of(other)):
        player = seen.players[each]
        pieces += (
            _square(player.pawn, side, width),
            pile_shares(player.hand, rules.finesse, _CARDS),
            pile_shares(player.deck, rules.power, _CARDS),
            shares(player.aces / _MANY_ACES, player.aces_due / _MANY_ACES, player.shows_lob),
            shares(
                each == seen.next,
                each == seen.server,
                each == seen.starters[side_of(each)],
                each == shot.hitter,
                each == swing.volleyer,
            ),
            one_hot(len(_VOLLEYS), volleys.get(each)),
        )
    return pieces


ENCODING = Encoding(_action_count, _taps, _pieces)
