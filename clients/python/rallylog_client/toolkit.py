"""What the SDK offers rallylog's own packages beyond its `__all__`. None of it is promised."""

from rallylog_client import calls
from rallylog_client.blocking import Lookout, carry_out, next_open
from rallylog_client.calls import BranchLuck
from rallylog_client.competing import send
from rallylog_client.policy import Action, SeatedPlayer, call_for
from rallylog_client.study_calls import StudyFormat
from rallylog_client.together import all_together, send_together
from rallylog_client.tournament_calls import creation, terms_message
from rallylog_client.values import Listed, first_open, player_id

__all__ = ["Action", "SeatedPlayer", "call_for", "carry_out"]  # what a seated player does next
__all__ += ["all_together", "calls", "send_together"]  # many calls at once
__all__ += [
    "BranchLuck",
    "Listed",
    "StudyFormat",
    "first_open",
    "player_id",
]  # arguments, listings and ids
__all__ += ["Lookout", "next_open"]  # waiting on the feed
__all__ += ["creation", "send", "terms_message"]  # a tournament whose entrants are in any order
