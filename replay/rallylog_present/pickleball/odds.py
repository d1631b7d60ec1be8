"""The arithmetic that a player would do at the table. Every deck's cards are public."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from rallylog_engine import CHANCE
from rallylog_engine.pickleball import PICKLEBALL, Phase, Pickleball, Settings, Square
from rallylog_engine.pickleball.toolkit import (
    FATIGUE_TOTAL,
    GOOD_SERVE,
    SERVED_ACE,
    Pile,
    cards_total,
    hit_total,
    is_good_serve,
    is_lob,
    pawn_of,
    without,
)

_CARD_TAPS = ("draw", "hold", "fatigue")
_SETTLED_PHASES = (Phase.MOVE, Phase.PAWN, Phase.DUEL_CALL)


def percent(chance: float) -> str:
    """Never gives 0% or 100% for what could still go either way."""
    chance = round(chance, 9)
    return f"{min(max(chance, 0.01), 0.99) if 0 < chance < 1 else chance:.0%}"


def of_reaching(state: Pickleball, tap: str) -> float:
    """Gives the chance of reaching the ball, with the better of `draw` and `hold` after the tap."""
    return _of_hit(PICKLEBALL.apply(state, tap), lambda reached: 1)


def of_landing_in(state: Pickleball, tap: str) -> float:
    """Gives the chance of reaching the ball with a total that leaves a shot that is no fault."""
    return _of_hit(PICKLEBALL.apply(state, tap), _has_good_shot)


def _of_hit(state: Pickleball, worth: Callable[[Pickleball], float]) -> float:
    if state.rally:
        return 0
    if state.next == CHANCE:
        return _over_cards(state, lambda drawn: _of_hit(drawn, worth))
    if state.phase is Phase.AIM:
        return worth(state)
    taps = PICKLEBALL.legal(state)
    # Either pawn would hit the same ball as far.
    taps = taps[:1] if state.phase is Phase.PAWN else tuple(t for t in taps if t in _CARD_TAPS)
    return max(_of_hit(PICKLEBALL.apply(state, tap), worth) for tap in taps)


def of_returning(state: Pickleball) -> float:
    """Gives the best chance of a good shot in answer to the ball that was just struck."""
    good_shots: dict[tuple[Square | None, int, bool], float] = {}

    def chance(state: Pickleball) -> float:
        if state.rally:
            return 0
        if state.phase is Phase.AIM:
            if (key := (state.ball, hit_total(state), is_lob(state))) not in good_shots:
                good_shots[key] = _has_good_shot(state)
            return good_shots[key]
        if state.next == CHANCE:
            return _over_cards(state, chance)
        best, taps = 0.0, PICKLEBALL.legal(state)
        # No move and no choice of pawn makes a shot a fault. A duel is taken to be waived.
        for tap in taps[-1:] if state.phase in _SETTLED_PHASES else taps:
            if (best := max(best, chance(PICKLEBALL.apply(state, tap)))) == 1:
                break
        return best

    return chance(state)


def _over_cards(state: Pickleball, worth: Callable[[Pickleball], float]) -> float:
    draw = PICKLEBALL.draw(state)
    return sum(
        count * worth(PICKLEBALL.apply(state, f"{draw.verb} {card}"))
        for card, count in Counter(draw.pool).items()
    ) / len(draw.pool)


def _has_good_shot(state: Pickleball) -> float:
    return any(aim.color != "gray" for aim in PICKLEBALL.aims(state))


def good_flights(spot: Square, rules: Settings) -> tuple[int, ...]:
    return tuple(ranks for ranks in GOOD_SERVE if is_good_serve(spot, ranks, rules))


def good_totals(state: Pickleball) -> tuple[int, ...]:
    """Lists the totals that make a good serve in this Wind, other than an Ace."""
    flights = good_flights(pawn_of(state, state.server), state.rules)
    return tuple(t for ranks in flights if (t := ranks - (state.wind or 0)) != SERVED_ACE)


def of_serving(state: Pickleball, must_draw: bool = False) -> float:
    """Gives the chance of a good serve or an Ace, if the server stops drawing at the best time."""
    chance = _after_drawing if must_draw else _at_best
    return chance(cards_total(state.swing), state.players[state.server].deck, good_totals(state))


@lru_cache(maxsize=8192)
def _at_best(total: int, deck: Pile, good: tuple[int, ...]) -> float:
    return 1 if total == SERVED_ACE or total in good else _after_drawing(total, deck, good)


def _after_drawing(total: int, deck: Pile, good: tuple[int, ...]) -> float:
    if not deck:
        return float(FATIGUE_TOTAL in good)
    if total > max((SERVED_ACE, *good)):
        return float(FATIGUE_TOTAL in good)  # by drawing the deck dry
    return sum(
        count * _at_best(total + card, without(deck, card), good)
        for card, count in Counter(deck).items()
    ) / len(deck)


def of_drawing(deck: Pile, is_wanted: Callable[[int], bool]) -> float:
    return sum(map(is_wanted, deck)) / len(deck)
