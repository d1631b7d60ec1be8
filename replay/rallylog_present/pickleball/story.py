"""Pickleball's steps as sentences."""

from rallylog_engine import View
from rallylog_engine.pickleball import Phase, Pickleball, ShotKind
from rallylog_engine.pickleball.toolkit import CARDS, cards_total, last_shot, whose_deck
from rallylog_engine.toolkit import side_of
from rallylog_present.pickleball.court import state_of
from rallylog_present.pickleball.endings import why_ended
from rallylog_present.words import Told, called, ending_text

# verb: as it happened, as advice
_PHRASES = {
    "stand": ("stands on {}", "stand on {}"),
    "move": ("moves to {}", "move to {}"),
    "bounce": ("calls BOUNCE to {}", "BOUNCE to {}"),
    "finesse": ("plays {}", "play the {}"),
    "ace": ("plays an earned Ace", "play the earned Ace"),
    "pass": ("passes", "pass"),
    "draw": ("calls for a Power card", "draw"),
    "hold": ("holds", "hold"),
    "fatigue": ("is fatigued: a flat 5", "take the fatigued 5"),
    "shot": ("turns to {}", "turn to {}"),
    "pawn": ("sends {} to the ball", "send {}"),
    "aim": ("aims {}", "aim {}"),
    "dink": ("dinks to {}", "dink to {}"),
    "volley": ("calls a volley for {}", "volley with {}"),
    "let": ("lets it go", "let it go"),
    "hit": ("calls HIT", "call HIT"),
    "allow": ("allows the volley", "allow the volley"),
    "flip": ("calls for a card to flip", "flip"),
    "take": ("takes the HIT", "take the HIT"),
}


def advise(tap: str) -> str:
    verb, _, argument = tap.partition(" ")
    return _PHRASES[verb][1].format(argument)


def tell(before: View, view: View) -> Told:
    old, state = state_of(before), state_of(view)
    # A tap that only calls for a card can leave the telling to that card.
    is_minor = view.tap in ("draw", "flip")
    return Told(_step(old, state, view), _ending(old, state), is_minor, why_ended(before, view))


def _step(before: Pickleball, after: Pickleball, view: View) -> str:
    verb, _, argument = (view.tap or "").partition(" ")
    who = called(view.by)
    if verb == "wind":
        return f"The Wind is {argument}."
    if verb == "power":
        is_flip = before.phase in (Phase.ANSWER_FLIP, Phase.REPLY_FLIP)
        total = cards_total(before.swing) + CARDS[argument]
        sum_up = "" if is_flip or total == CARDS[argument] else f", making {total}"
        return f"{called(whose_deck(before))} {'flips' if is_flip else 'draws'} {argument}{sum_up}."
    if after.shots > before.shots and verb != "dink":
        stroke = {ShotKind.SERVE: "serves", ShotKind.LOB: "lobs"}.get(last_shot(after).kind, "hits")
        where = f"to {after.ball}" if after.ball else "off the board"
        return f"{who} {stroke} {where}."
    if verb == "move" and str(before.players[view.by or ""].pawn) == argument:
        return f"{who} stays."
    if verb == "volley" and argument == view.by:
        return f"{who} volleys."
    if verb == "pawn" and argument == view.by:
        return f"{who} takes the ball."
    return f"{who} {_PHRASES[verb][0].format(argument)}."


def _ending(before: Pickleball, after: Pickleball) -> str:
    if not (rally := after.rally):
        return ""
    if rally.winner is None:
        result = "Serve again."
    elif rally.winner == side_of(before.server) or after.winner:
        result = f"Point to {called(rally.winner)}."
    elif after.score != before.score:
        result = f"Point and serve to {called(rally.winner)}."
    elif side_of(after.server) == side_of(before.server):
        result = "Second server."
    else:
        result = f"Side out: {called(rally.winner)} serves."
    how = ending_text(rally)
    return f"{how[0].upper()}{how[1:]}! {result}"
