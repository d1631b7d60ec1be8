"""Seats the built-in bots and runs tournaments, through the SDK alone."""

from rallylog_arena.bots import Bot, play_out

__all__ = ["Bot", "play_out"]
