"""What duels offer rallylog's own packages. None of it is promised to programs.

It is apart from the arena's toolkit because it loads the analysis.
"""

from rallylog_arena.duels.games import SECONDS_A_TAP, Duel, DuelGame
from rallylog_arena.duels.results import Mistake, Tally, costliest_mistakes, record_of
from rallylog_arena.duels.running import lines_against_itself, playing

__all__ = ["SECONDS_A_TAP", "Duel", "DuelGame", "lines_against_itself", "playing"]
__all__ += ["Mistake", "Tally", "costliest_mistakes", "record_of"]
