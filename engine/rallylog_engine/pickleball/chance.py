"""Pickleball's chance steps: the Wind deck and the Power decks."""

from functools import lru_cache

from rallylog_engine.game import Draw, no_draw
from rallylog_engine.pickleball.cards import CARD_NAMES, Pile, wind_name
from rallylog_engine.pickleball.state import Phase, Pickleball, controller, last_shot
from rallylog_engine.pickleball.stroke import volleyer


def whose_deck(state: Pickleball) -> str:
    match state.phase:
        case Phase.HIT_DRAW:
            return controller(state)
        case Phase.SERVE_DRAW:
            return state.server
        case Phase.ANSWER_FLIP:
            return volleyer(state)
        case Phase.REPLY_FLIP:
            return last_shot(state).hitter
        case _:
            raise no_draw(state)


def pending_draw(state: Pickleball) -> Draw:
    if state.phase is Phase.WIND:
        winds = _wind_names(state.wind_deck)
        return Draw(f"wind/{state.wind_draws}", "wind", winds, seat=state.server)
    seat = whose_deck(state)
    player = state.players[seat]
    return Draw(f"power/{seat}/{player.draws}", "power", _names(player.deck), seat=seat)


@lru_cache(maxsize=4096)
def _names(deck: Pile) -> tuple[str, ...]:
    return tuple([CARD_NAMES[card] for card in deck])


@lru_cache(maxsize=1024)
def _wind_names(deck: Pile) -> tuple[str, ...]:
    return tuple(map(wind_name, deck))


def is_possible(draw: Draw, verb: str, card: str) -> bool:
    return verb == draw.verb and card in draw.pool
