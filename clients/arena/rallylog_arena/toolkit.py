"""What the arena offers rallylog's own packages beyond its `__all__`. None of it is promised."""

from rallylog_arena.bots import derived_key
from rallylog_arena.house import GUEST, PERSON, HouseBots, Lineup
from rallylog_arena.sitting import Sitting, Snapshot
from rallylog_arena.threads import in_thread

__all__ = ["GUEST", "PERSON", "HouseBots", "Lineup", "derived_key"]  # a player's own bots
__all__ += ["Sitting", "Snapshot", "in_thread"]  # a live match, for a front end
