"""The built-in bots: a strategy and an evaluator for each game."""

from rallylog_bots.levels import LEVELS, choose

__all__ = ["LEVELS", "choose"]
