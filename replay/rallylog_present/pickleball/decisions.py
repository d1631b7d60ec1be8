"""The kinds of decision that a player's insights are added up by."""

from collections.abc import Collection

from rallylog_engine.pickleball import Phase, Pickleball

KINDS = {
    "stand": "Stand",
    "serve": "Serve",
    "card": "Card",
    "bounce": "BOUNCE",
    "lob": "Lob",
    "aim": "Aim",
    "move": "Move",
    "volley": "Volley",
}

_BY_PHASE = {
    Phase.SERVER_STAND: "stand",
    Phase.STAND: "stand",
    Phase.SERVE_FINESSE: "serve",
    Phase.SERVE_POWER: "serve",
    Phase.STARTER: "card",
    Phase.CONTROLLER: "card",
    Phase.PAWN: "aim",
    Phase.AIM: "aim",
    Phase.MOVE: "move",
    Phase.VOLLEY: "volley",
    Phase.DUEL_CALL: "volley",
    Phase.DUEL_ANSWER: "volley",
    Phase.DUEL_REPLY: "volley",
}


def kind_of_decision(state: Pickleball, taps: Collection[str]) -> str:
    """A BOUNCE and a lob are offered beside the cards, so they count where one was at issue."""
    verbs = {tap.partition(" ")[0] for tap in taps}
    if "bounce" in verbs:
        return "bounce"
    return "lob" if "shot" in verbs else _BY_PHASE[state.phase]
