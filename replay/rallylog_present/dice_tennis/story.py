"""Dice tennis's steps as sentences. None names a face that only its owner may see."""

from rallylog_engine import View
from rallylog_engine.dice_tennis.toolkit import REACH, DiceTennis, faces_text, hit_in
from rallylog_engine.toolkit import counted
from rallylog_present.dice_tennis.scene import state_of
from rallylog_present.words import Told, called


def advise(tap: str) -> str:
    verb, _, rest = tap.partition(" ")
    if verb != "hit":
        return {"reroll": f"throw {rest} again", "stand": f"stand on {rest}"}.get(verb, verb)
    hit = hit_in(rest)
    run = f" from {hit.square}, paying {faces_text(hit.paid)}" if hit.square else ""
    return f"hit with the {hit.face}{run}"


def tell(before: View, view: View) -> Told:
    old, (verb, _, rest) = state_of(before), (view.tap or "").partition(" ")
    who = called(old.turn)
    match verb:
        case "roll":
            return Told(f"{who} rolls.", is_minor=old.players[old.turn].rolls > 0)
        case "reroll":
            return Told(f"{who} throws {counted(len(rest.split()), 'die', 'dice')} again.")
        case "keep":
            return Told(f"{who} keeps.")
        case "stand":
            return Told(f"{who} stands on {rest}.")
        case "hit":
            hit = hit_in(rest)
            run = f" pays {faces_text(hit.paid)}, runs to {hit.square} and" if hit.square else ""
            return Told(f"{who}{run} hits with a {hit.face}.")
        case "land":
            return Told(f"It lands on {rest}.")
        case _:
            ball = f"return the {old.ball}" if old.ball else "hit"
            winner = called(view.rally.winner if view.rally else None)
            return Told(f"{who} cannot {ball}!", f"Point to {winner}.", why=_why_missed(old))


def _why_missed(state: DiceTennis) -> str:
    """Goes by the number of dice alone. If they were enough for the run, the face was lacking."""
    who, player = called(state.turn), state.players[state.turn]
    if not player.dice:
        return f"{who} has no dice left."
    if state.ball is None or player.meeple is None:
        return f"{who} has too few dice to run to any of them."
    run, spare = abs(state.ball - player.meeple) - REACH, len(player.dice) - 1
    if run > spare:
        needed = counted(run, "die", "dice")
        return f"{who} needs {needed} to run, and has {spare or 'none'} to spare."
    return f"{who} has no {state.ball} to hit it with."
