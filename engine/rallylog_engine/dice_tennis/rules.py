"""A round of dice tennis: roll, stand, hit."""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations

from msgspec.structs import replace

from rallylog_engine.dice_tennis.state import (
    FACES,
    HIDDEN,
    DiceTennis,
    Faces,
    Phase,
    Player,
    Settings,
)
from rallylog_engine.dice_tennis.taps import Hit, faces_in, faces_text, hit_in
from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.game import CHANCE, SIDES, Draw, Rally, Score, other_side

MAX_ROLLS = 3  # the first and two rerolls
REACH = 1

_POOL = tuple(map(str, FACES))
_WITHIN_REACH = {face: [s for s in FACES if abs(s - face) <= REACH] for face in FACES}
_STAND_TAPS = tuple(f"stand {square}" for square in FACES)


def new_round(rules: Settings, first: str, score: Score, rally: Rally | None = None) -> DiceTennis:
    players = dict.fromkeys(SIDES, Player())
    return DiceTennis(rules, Phase.ROLL, CHANCE, first, first, players, None, score, rally)


def pending_draw(state: DiceTennis) -> Draw:
    seat, player = state.turn, state.players[state.turn]
    number = state.score.south + state.score.north + 1
    if state.phase is Phase.LAND:
        return _landing(seat, number, player.hits - 1)
    return _roll(seat, number, player.rolls, state.rules.dice - len(player.dice))


# Cached values are shared, which also keeps a server's folded logs small.
@cache
def _landing(seat: str, round: int, earlier: int) -> Draw:
    return Draw(f"land/{seat}/{round}/{earlier}", "land", _POOL, seat=seat)


@cache
def _roll(seat: str, round: int, earlier: int, dice: int) -> Draw:
    return Draw(f"roll/{seat}/{round}/{earlier}/{dice}", "roll", _POOL, dice, seat)


def is_possible(draw: Draw, step: str) -> bool:
    return _faces_thrown(draw.verb, step) == draw.count


@lru_cache(maxsize=8192)
def _faces_thrown(verb: str, step: str) -> int:
    faces = faces_in(step)
    return len(faces) if step == f"{verb} {faces_text(faces)}" else 0


def legal_taps(state: DiceTennis) -> tuple[str, ...]:
    phase, player = state.phase, state.players[state.turn]
    if phase is Phase.HIT:
        return _hit_taps(player.dice, player.meeple, state.ball)
    if phase is Phase.KEEP:
        return _keep_taps(player.dice)
    return _STAND_TAPS if phase is Phase.STAND else ()


def check_not_hidden(dice: Faces) -> None:
    """The lists of taps call this as they are cached, so it costs a usual step nothing."""
    if HIDDEN in dice:
        raise Refusal(
            Reason.SECRET,
            "The dice of the seat to tap are hidden in this state. To look ahead, fill them in "
            "first: `game.strategy().guess([state], rng)`.",
        )


@lru_cache(maxsize=65536)
def without(dice: Faces, faces: Faces) -> Faces:
    """Gives the dice that are left without `faces`. Raises ValueError if one is not there."""
    rest = list(dice)
    for face in faces:
        rest.remove(face)
    return tuple(rest)


@lru_cache(maxsize=16384)
def choices(dice: Faces, count: int) -> tuple[Faces, ...]:
    """Gives each distinct way to pick `count` of the dice."""
    return tuple(dict.fromkeys(combinations(dice, count)))


@cache
def _reroll_tap(faces: Faces) -> str:
    return f"reroll {faces_text(faces)}"


@lru_cache(maxsize=8192)
def _keep_taps(dice: Faces) -> tuple[str, ...]:
    check_not_hidden(dice)
    counts = range(1, len(dice) + 1)
    return ("keep", *[_reroll_tap(faces) for count in counts for faces in choices(dice, count)])


def legal_hits(dice: Faces, meeple: int, ball: int | None) -> Iterator[Hit]:
    for face in dict.fromkeys(dice):
        if ball is not None and ball != face:
            continue
        if abs(meeple - face) <= REACH:
            yield Hit(face)
            continue
        spare = without(dice, (face,))
        for square in _WITHIN_REACH[face]:
            for paid in choices(spare, abs(square - meeple)):
                yield Hit(face, square, paid)


_hit_tap = lru_cache(maxsize=None)(Hit.__str__)


@lru_cache(maxsize=65536)
def _hit_taps(dice: Faces, meeple: int, ball: int | None) -> tuple[str, ...]:
    check_not_hidden(dice)
    return tuple(map(_hit_tap, legal_hits(dice, meeple, ball))) or ("miss",)


def play(state: DiceTennis, step: str) -> DiceTennis:
    """Gives the state after a step that the caller has already found to be legal."""
    verb, _, rest = step.partition(" ")
    player, other = state.players[state.turn], other_side(state.turn)
    match verb:
        case "hit":
            face, square, paid = hit_in(rest)
            dice, meeple = without(player.dice, (face, *paid)), square or player.meeple
            players = {
                **state.players,
                state.turn: Player(dice, meeple, player.rolls, player.hits + 1),
            }
            return replace(state, phase=Phase.LAND, next=CHANCE, players=players, ball=face)
        case "land":
            return replace(state, phase=Phase.HIT, next=other, turn=other, ball=int(rest))
        case "roll":
            dice = tuple(sorted(player.dice + faces_in(rest)))
            players = {**state.players, state.turn: Player(dice, None, player.rolls + 1)}
            state = replace(state, phase=Phase.KEEP, next=state.turn, players=players, rally=None)
            return _end_roll(state) if player.rolls + 1 == MAX_ROLLS else state
        case "reroll":
            kept = replace(player, dice=without(player.dice, faces_in(rest)))
            players = {**state.players, state.turn: kept}
            return replace(state, phase=Phase.ROLL, next=CHANCE, players=players)
        case "keep":
            return _end_roll(state)
        case "stand":
            players = {**state.players, state.turn: replace(player, meeple=int(rest))}
            phase = Phase.STAND if state.turn == state.first else Phase.HIT
            return replace(state, phase=phase, next=other, turn=other, players=players)
        case _:
            return _point_to(state, other)


def _end_roll(state: DiceTennis) -> DiceTennis:
    other = other_side(state.turn)
    if state.turn == state.first:
        return replace(state, phase=Phase.ROLL, next=CHANCE, turn=other)
    return replace(state, phase=Phase.STAND, next=other, turn=other)


def _point_to(state: DiceTennis, winner: str) -> DiceTennis:
    score, rally = state.score.with_point(winner), Rally(winner, "missed")
    if score.of(winner) < state.rules.points:
        return new_round(state.rules, winner, score, rally)
    return replace(state, phase=Phase.OVER, next=None, score=score, rally=rally, winner=winner)
