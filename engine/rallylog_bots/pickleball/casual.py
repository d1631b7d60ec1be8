"""A careful beginner: rules of thumb and no look-ahead.

This is the yardstick for `strong`, so a change here voids the figures in the docs.
"""

from collections.abc import Callable, Iterable
from random import Random
from statistics import fmean
from typing import TypeVar

from rallylog_bots.pickleball.strokes import court_of, fitting_sums, steps_to
from rallylog_engine.pickleball.toolkit import (
    ACE,
    CARDS,
    FATIGUE_TOTAL,
    FIRST_OPEN_SHOT,
    GOOD_SERVE,
    KITCHEN,
    KITCHEN_LINE,
    SQUARES,
    Phase,
    Pickleball,
    Square,
    Volley,
    ball_of,
    cards_total,
    controller,
    depth,
    distance,
    is_east,
    is_good_serve,
    is_lob,
    last_shot,
    legal_aims,
    legal_taps,
    other_side,
    partner,
    pawn_of,
    pawn_on,
    rank_at,
    receiving_side,
    serve_landing,
    side_of,
    to_tap,
)

T = TypeVar("T")

_MIDDLE_SERVE = 10
_COLORS = {"gray": 0, "purple": 1, "yellow": 2, "red": 3, "green": 3, "blue": 3}
_HIT = 4


def casual(state: Pickleball, rng: Random) -> str:
    taps = legal_taps(state)
    if len(taps) == 1:
        return taps[0]
    match state.phase:
        case Phase.SERVER_STAND:
            return _pick(taps, lambda tap: _serving_spot(state, _square(tap)), rng)
        case Phase.STAND:
            return _stand(state, taps, rng)
        case Phase.SERVE_FINESSE:
            return _serve_finesse(state, taps, rng)
        case Phase.SERVE_POWER:
            short = cards_total(state.swing) + (state.wind or 0) < GOOD_SERVE.start
            return taps[0] if short else "hold"
        case Phase.STARTER:
            return _start(state, taps, rng)
        case Phase.CONTROLLER:
            return _control(state, taps, rng)
        case Phase.PAWN:
            pawns = {tap: pawn_of(state, tap.removeprefix("pawn ")) for tap in taps}
            return _pick(taps, lambda tap: -distance(pawns[tap], ball_of(state)), rng)
        case Phase.AIM:
            return _aim(state, rng)
        case Phase.MOVE:
            return _move(state, taps, rng)
        case Phase.VOLLEY:
            return _volley(state)
        case _:
            return taps[0]  # In a duel: `hit`, then `flip`.


def _pick(choices: Iterable[T], merit: Callable[[T], float], rng: Random) -> T:
    merits = {choice: merit(choice) for choice in choices}
    best = max(merits.values())
    return rng.choice([choice for choice, each in merits.items() if each == best])


def _square(tap: str) -> Square:
    return SQUARES[tap.partition(" ")[2]]


def _card(tap: str) -> int:
    if tap.startswith("finesse"):
        return CARDS[tap.removeprefix("finesse ")]
    return ACE if tap == "ace" else 0


def _serving_spot(state: Pickleball, spot: Square) -> float:
    """Rates a spot by how many serves from it are good, and then by how central it is."""
    good = sum(is_good_serve(spot, ranks, state.rules) for ranks in GOOD_SERVE)
    return 100 * good - abs(spot.file - (state.rules.width + 1) / 2)


def _nearest(taps: Iterable[str], file: float, rank: int, rng: Random) -> str:
    return _pick(
        taps, lambda tap: -((_square(tap).file - file) ** 2 + (_square(tap).rank - rank) ** 2), rng
    )


def _home_file(state: Pickleball, east: bool) -> float:
    width = state.rules.width
    middle = (width + 1) / 2
    if not state.rules.doubles:
        return middle
    return middle + width / 4 if east else middle - width / 4


def _stand(state: Pickleball, taps: tuple[str, ...], rng: Random) -> str:
    """One receiver waits beside the serve's line. A partner covers the other side."""
    seat, spot = to_tap(state), pawn_of(state, state.server)
    landings = {serve_landing(spot, ranks, state.rules) for ranks in GOOD_SERVE}
    safe = [tap for tap in taps if _square(tap) not in landings]
    mate = state.players[partner(seat)].pawn
    if mate is None:
        return _nearest(safe, *serve_landing(spot, _MIDDLE_SERVE, state.rules), rng)
    file = _home_file(state, not is_east(mate, state.rules.width))
    return _nearest(safe, file, rank_at(side_of(seat), KITCHEN_LINE), rng)


def _serve_finesse(state: Pickleball, taps: tuple[str, ...], rng: Random) -> str:
    """Plays the card that an average draw turns into a middling serve."""
    deck = state.players[state.server].deck
    wanted = _MIDDLE_SERVE - (state.wind or 0) - (fmean(deck) if deck else 0)
    return _pick([tap for tap in taps if tap != "fatigue"], lambda t: -abs(_card(t) - wanted), rng)


def _fits(state: Pickleball, ball: Square, lob: bool = False) -> int:
    pawns = tuple(pawn_of(state, seat) for seat in state.rules.seats_of(receiving_side(state)))
    return fitting_sums(court_of(state.rules), ball, steps_to(ball, pawns), lob)


def _share(state: Pickleball, card: int, fits: int) -> float:
    """Gives the share of the Controller's deck that makes a fitting total with this card."""
    deck = state.players[controller(state)].deck
    if not deck:
        return fits >> FATIGUE_TOTAL & 1
    return sum(fits >> card + drawn & 1 for drawn in deck) / len(deck)


def _safety(state: Pickleball, tap: str, ball: Square) -> float:
    """Rates a Starter's tap. A card that fits by itself is best, and the lower the better."""
    fits, card = _fits(state, ball), _card(tap)
    if tap == "fatigue":
        return fits >> FATIGUE_TOTAL & 1
    return 2 - card / 100 if card and fits >> card & 1 else _share(state, card, fits)


def _start(state: Pickleball, taps: tuple[str, ...], rng: Random) -> str:
    if "shot flat" in taps:
        return "shot flat"
    cards = [tap for tap in taps if not tap.startswith(("shot", "bounce"))]
    best = _pick(cards, lambda tap: _safety(state, tap, ball_of(state)), rng)
    if _safety(state, best, ball_of(state)) < 1:
        rescues = [
            bounce
            for bounce in taps
            if bounce.startswith("bounce")
            and any(_safety(state, tap, _square(bounce)) >= 1 for tap in cards)
        ]
        if rescues:
            return rng.choice(rescues)
    return best


def _control(state: Pickleball, taps: tuple[str, ...], rng: Random) -> str:
    """Holds a total that fits, calls BOUNCE if that makes it fit, and otherwise draws."""
    if "hold" in taps:
        total, lob = cards_total(state.swing), is_lob(state)
        if _fits(state, ball_of(state), lob) >> total & 1:
            return "hold"
        rescues = [
            tap
            for tap in taps
            if tap.startswith("bounce") and _fits(state, _square(tap), lob) >> total & 1
        ]
        if rescues:
            return rng.choice(rescues)
    return taps[0]


def _aim(state: Pickleball, rng: Random) -> str:
    """Takes a HIT if there is one, or else the best color, as far from the opponents as it goes."""
    rivals = tuple(pawn_of(state, s) for s in state.rules.seats_of(other_side(to_tap(state))))
    open_shot, merits = state.shots + 1 >= FIRST_OPEN_SHOT, {}
    for aim in legal_aims(state):
        if aim.color == "gray":
            merits[aim.tap] = 0
            continue
        end = SQUARES[aim.path[-1]]
        unanswered = end in rivals and (depth(end) == KITCHEN or is_lob(state) or not open_shot)
        merits[aim.tap] = 100 * (_HIT if unanswered else _COLORS[aim.color]) + steps_to(end, rivals)
    return _pick(merits, merits.__getitem__, rng)


def _move(state: Pickleball, taps: tuple[str, ...], rng: Random) -> str:
    """Moves toward the kitchen line, in the middle of the player's own part of the court."""
    seat = to_tap(state)
    east = (pawn_of(state, seat), seat) > (pawn_of(state, partner(seat)), partner(seat))
    dry = [tap for tap in taps if depth(_square(tap)) != KITCHEN]
    return _nearest(dry, _home_file(state, east), rank_at(side_of(seat), KITCHEN_LINE), rng)


def _volley(state: Pickleball) -> str:
    """Takes any volley but one that invites a duel, unless `let` would be a HIT."""
    chances = last_shot(state).chances
    for seat, chance in chances:
        if chance is not Volley.PLAIN or not state.rules.advanced:
            return f"volley {seat}"
    return f"volley {chances[0][0]}" if pawn_on(state, state.ball) else "let"
