"""What this package offers rallylog's own. It is apart from the arena's toolkit, to load later."""

from rallylog_arena.own_bots.loading import loaded_here
from rallylog_arena.own_bots.names import BotName, read_bot

__all__ = ["BotName", "loaded_here", "read_bot"]
