"""The dice-tennis bots and evaluator. `docs/bots-dice-tennis.md` gives the method."""

from rallylog_bots.dice_tennis.strategy import DiceTennisStrategy
from rallylog_engine.dice_tennis.toolkit import DiceTennis, Strategy

STRATEGY: Strategy[DiceTennis] = DiceTennisStrategy()

__all__: list[str] = []
