"""The kinds of decision that a player's insights are added up by."""

from collections.abc import Collection

from rallylog_engine.dice_tennis import DICE_TENNIS, DiceTennis, Phase

KINDS = {"reroll": "Reroll", "stand": "Stand", "serve": "Serve", "return": "Return"}


def kind_of_decision(state: DiceTennis, taps: Collection[str]) -> str:
    if state.phase is Phase.KEEP:
        return "reroll"
    if state.phase is Phase.STAND:
        return "stand"
    return "return" if DICE_TENNIS.shots(state) else "serve"
