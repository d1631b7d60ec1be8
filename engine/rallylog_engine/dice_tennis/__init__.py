"""Dice tennis. `docs/dice-tennis.md` gives the rules in the same order and words."""

from rallylog_engine.dice_tennis.game import DICE_TENNIS
from rallylog_engine.dice_tennis.state import HIDDEN, DiceTennis, Phase, Player, Settings

__all__ = ["DICE_TENNIS", "HIDDEN", "DiceTennis", "Phase", "Player", "Settings"]
