"""The way from an invite to one's next game in a tournament that a server runs."""

from typing import Any

from textual.app import App

from rallylog.v1.tournament_pb2 import ERRAND_SIGN_UP, ERRAND_WAIT, Standpoint
from rallylog_cli.screen.dialogs import Ask, TypeIn, Wait
from rallylog_cli.screen.threads import off_loop
from rallylog_cli.screen.venue import Ticket, Venue
from rallylog_client import Invite


async def next_tournament_game(app: App[Any], venue: Venue, ticket: Ticket, invite: Invite) -> str:
    """Enters the user, and waits. Gives their match, or an empty string if there will be none."""

    def unless_waiting() -> Standpoint | None:
        now = venue.standpoint(ticket, invite)
        return None if now.errand == ERRAND_WAIT else now

    seen, name = await off_loop(venue.standpoint, ticket, invite), ""
    if seen.errand == ERRAND_SIGN_UP and not invite.code:
        typed = await app.push_screen_wait(TypeIn("Sign up", "Type your name."))
        if not typed:
            return ""
        name = typed
    you: Standpoint | None = await off_loop(venue.standpoint, ticket, invite, name)
    if you and you.errand == ERRAND_WAIT:
        you = await app.push_screen_wait(Wait("Tournament", you.words, unless_waiting))
    if not you:
        return ""
    answers = ("Sit down", "Later") if you.match_id else ("Back",)
    answer = await app.push_screen_wait(Ask("Tournament", you.words, answers))
    return you.match_id if answer == "Sit down" else ""
