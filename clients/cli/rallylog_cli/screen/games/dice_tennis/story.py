"""Dice tennis's steps as sentences. None names a face that only its owner may see."""

from rallylog_cli.screen.games.names import called
from rallylog_engine import View
from rallylog_engine.dice_tennis import DiceTennis
from rallylog_engine.dice_tennis.taps import faces_text, hit_in
from rallylog_engine.errors import counted


def advise(tap: str) -> str:
    verb, _, rest = tap.partition(" ")
    if verb != "hit":
        return {"reroll": f"throw {rest} again", "stand": f"stand on {rest}"}.get(verb, verb)
    hit = hit_in(rest)
    run = f" from {hit.square}, paying {faces_text(hit.paid)}" if hit.square else ""
    return f"hit with the {hit.face}{run}"


def tell(before: DiceTennis, after: DiceTennis, view: View) -> str:
    verb, _, rest = (view.tap or "").partition(" ")
    who = called(before.turn)
    match verb:
        case "roll":
            return "" if before.players[before.turn].rolls else f"{who} rolls."
        case "reroll":
            return f"{who} throws {counted(len(rest.split()), 'die', 'dice')} again."
        case "keep":
            return f"{who} keeps."
        case "stand":
            return f"{who} stands on {rest}."
        case "hit":
            hit = hit_in(rest)
            run = f" pays {faces_text(hit.paid)}, runs to {hit.square} and" if hit.square else ""
            return f"{who}{run} hits with a {hit.face}."
        case "land":
            return f"It lands on {rest}."
        case _:
            ball = f"return the {before.ball}" if before.ball else "hit"
            winner = called(after.rally.winner if after.rally else None)
            return f"{who} cannot {ball}! Point to {winner}."
