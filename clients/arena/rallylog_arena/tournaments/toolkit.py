"""What tournaments offer rallylog's own packages. None of it is promised to programs.

It is apart from the arena's toolkit because it loads the analysis and the replay page.
"""

from rallylog_arena.tournaments.club.fetching import live_standings
from rallylog_arena.tournaments.club.proof import prove_tournament
from rallylog_arena.tournaments.finding import (
    check_is_organiser,
    find,
    invite_code,
    ledger_of,
    wait_for_game,
)
from rallylog_arena.tournaments.ledger import PLAY_AGAIN, Ledger, TournamentGame
from rallylog_arena.tournaments.plan import Plan, read_plan
from rallylog_arena.tournaments.proof import Proof, prove_folder, prove_on_server
from rallylog_arena.tournaments.published import INDEX
from rallylog_arena.tournaments.runner import Runner
from rallylog_arena.tournaments.scores import MEANINGS
from rallylog_arena.tournaments.site import write_site
from rallylog_arena.tournaments.standings import (
    Meeting,
    Played,
    Row,
    Standings,
    played,
    standings_of,
)
