"""The plays that players name when they tell of a rally."""

from rallylog_engine.pickleball.shots import is_atp, is_dink
from rallylog_engine.pickleball.state import Phase, Pickleball, ShotKind, Volley, ball_of, last_shot

PLAYS = ("lob", "dink", "bounce", "atp", "volley", "put-away", "erne", "duel")
_VOLLEYS = {Volley.PLAIN: (), Volley.PUT_AWAY: ("put-away",), Volley.ERNE: ("erne",)}


def played(before: Pickleball, step: str, after: Pickleball) -> tuple[str, ...]:
    if before.phase is Phase.AIM:
        return _in_shot(before, after)
    verb, _, seat = step.partition(" ")
    match verb:
        case "bounce":
            return ("bounce",)
        case "volley":
            return ("volley", *_VOLLEYS[dict(last_shot(before).chances)[seat]])
        case "hit":
            return ("duel",)
        case _:
            return ()


def _in_shot(before: Pickleball, after: Pickleball) -> tuple[str, ...]:
    shot = last_shot(after)
    if shot.kind is ShotKind.LOB:
        return ("lob",)
    plays = ["dink"] if is_dink(before) else []
    if shot.path and is_atp(ball_of(before), shot.path[-1], before.rules):
        plays.append("atp")
    return tuple(plays)
