"""Why a rally of pickleball ended, in the numbers that decided it."""

from rallylog_engine import View
from rallylog_engine.pickleball import Phase, Pickleball
from rallylog_engine.pickleball.toolkit import (
    CARD_NAMES,
    GOOD_SERVE,
    LOB_COST,
    SERVED_ACE,
    ball_of,
    cards_total,
    distance,
    hit_total,
    is_lob,
    last_shot,
    pawn_of,
    pawn_on,
    pawns_allowed,
    volleyer,
    wind_name,
)
from rallylog_engine.toolkit import counted
from rallylog_present.pickleball.court import state_of
from rallylog_present.words import called


def card_text(name: str) -> str:
    return {"A": "an Ace", "8": "an 8"}.get(name, f"a {name}")


def why_ended(before: View, view: View) -> str:
    old, state = state_of(before), state_of(view)
    match state.rally.reason if state.rally else None:
        case "missed":
            return _out_of_reach(state)
        case "hit":
            return _hit(old, state, view.tap or "")
        case "ace":
            return f"The cards make exactly {SERVED_ACE}."
        case "serve-fault":
            return _bad_serve(old, state)
        case "net":
            return f"A total of {hit_total(old)} from {old.ball} does not cross the net."
        case "out":
            return f"A total of {hit_total(old)} from {old.ball} lands outside the court."
        case "smashed":
            return f"The lob lands on {state.ball}, short of the back rows."
        case "stalemate":
            return f"That makes {counted(state.rules.stall, 'fatigued shot')} in a row."
        case _:
            return ""


def _out_of_reach(state: Pickleball) -> str:
    ball = ball_of(state)
    run, seat = min((distance(pawn_of(state, seat), ball), seat) for seat in pawns_allowed(state))
    total = f"the cards make only {cards_total(state.swing)}"
    if is_lob(state):
        total += f", less {LOB_COST} for the lob"
    return f"The ball on {ball} is {counted(run, 'square')} from {called(seat)}, and {total}."


def _hit(before: Pickleball, after: Pickleball, tap: str) -> str:
    if before.phase is Phase.REPLY_FLIP:
        assert before.card_to_beat is not None
        card, beaten = tap.removeprefix("power "), CARD_NAMES[before.card_to_beat]
        hitter, loser = called(last_shot(before).hitter), called(volleyer(before))
        return f"In the duel {hitter} flips {card_text(card)}, which beats {loser}'s {beaten}."
    if tap == "take":
        has_cards = before.players[volleyer(before)].deck
        why = "does not flip a card" if has_cards else "has no card to flip"
        return f"In the duel {called(volleyer(before))} {why}."
    return f"The ball lands on {after.ball}, where {called(pawn_on(after, after.ball))} stands."


def _bad_serve(before: Pickleball, after: Pickleball) -> str:
    cards, wind = cards_total(after.swing), before.wind or 0
    total = f"The cards make {cards}"
    if wind:
        total += f", or {cards + wind} with the Wind of {wind_name(wind)}"
    if cards + wind in GOOD_SERVE:
        return f"{total}, which lands outside the court."
    return f"{total}, and a good serve needs {GOOD_SERVE[0]} to {GOOD_SERVE[-1]}."
