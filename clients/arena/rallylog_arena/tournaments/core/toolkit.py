"""What the rules of a tournament offer rallylog's own packages. None of it is promised.

It loads neither the analysis nor the replay page, so a server may import it.
"""

from rallylog_arena.tournaments.core.ledger import (
    FORFEIT,
    NO_SHOW,
    PLAY_AGAIN,
    Ledger,
    Pairing,
    Sheet,
    Slot,
    TournamentGame,
)
from rallylog_arena.tournaments.core.length import planned_minutes, planned_rounds
from rallylog_arena.tournaments.core.pairing import first_outdated_round, is_finished, next_sheet
from rallylog_arena.tournaments.core.ratings import Elo, SprtState
from rallylog_arena.tournaments.core.roster import MAX_ROSTER_BYTES, Roster, read_name, read_roster
from rallylog_arena.tournaments.core.schedule import (
    due,
    is_between_rounds,
    pairings_in_play,
    winner_of,
    wins_in,
)
from rallylog_arena.tournaments.core.scores import MEANINGS
from rallylog_arena.tournaments.core.standings import (
    Meeting,
    Played,
    Row,
    Standings,
    played,
    standings_of,
)
from rallylog_arena.tournaments.core.terms import (
    FORMATS,
    GUEST,
    LONGEST_NAME,
    MOST_GAMES,
    MOST_ROUNDS,
    Entrant,
    Format,
    Sprt,
    Terms,
    checked_sprt,
)
