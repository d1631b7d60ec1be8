"""What a tournament's journal offers rallylog's own packages. It is not promised to programs."""

from rallylog_replay.tournaments import events
from rallylog_replay.tournaments.kind import TOURNAMENT, Billing
from rallylog_replay.tournaments.state import (
    LONGEST_REASON,
    MOST_ENTRANTS,
    ClubEntrant,
    ClubGame,
    Order,
    SeatMove,
    TournamentState,
    labels_of,
    no_tournament,
    order_request,
    settle_name,
)

__all__ = ["TOURNAMENT", "Billing", "TournamentState", "events", "labels_of", "no_tournament"]
__all__ += ["ClubEntrant", "ClubGame", "Order", "SeatMove", "order_request"]  # the parts of a state
__all__ += ["LONGEST_REASON", "MOST_ENTRANTS", "settle_name"]  # what a request is checked by
