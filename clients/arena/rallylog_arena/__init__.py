"""Seats the built-in bots and runs tournaments, through the SDK alone."""

from rallylog_arena.bots import Bot, play_out
from rallylog_arena.house import HouseBots

__all__ = ["Bot", "HouseBots", "play_out"]
