"""What tournaments offer rallylog's own packages. None of it is promised to programs.

It is apart from the arena's toolkit because it loads the analysis and the replay page.
"""

from rallylog_arena.own_bots.failures import Failure
from rallylog_arena.tournaments.club.fetching import live_standings
from rallylog_arena.tournaments.club.proof import prove_tournament
from rallylog_arena.tournaments.club.publishing import (
    is_a_servers_site,
    prove_site,
    publish_tournament,
)
from rallylog_arena.tournaments.core.toolkit import (
    MAX_ROSTER_BYTES,
    MEANINGS,
    PLAY_AGAIN,
    Meeting,
    Played,
    Row,
    Standings,
    TournamentGame,
    first_outdated_round,
    played,
)
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.finding import (
    check_is_organiser,
    find,
    invite_codes,
    ledger_of,
    wait_for_game,
)
from rallylog_arena.tournaments.plan import Plan, read_plan
from rallylog_arena.tournaments.proof import Proof, prove_folder, prove_on_server
from rallylog_arena.tournaments.published import INDEX
from rallylog_arena.tournaments.runner import Runner
from rallylog_arena.tournaments.site import write_site
