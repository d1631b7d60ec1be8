"""`rallylog play`, which is also `rallylog` alone."""

import sys
from typing import Annotated

import typer

from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.sources import match_id


def play(
    where: Where,
    match: Annotated[
        str | None, typer.Argument(metavar="[MATCH]", help="A match id.  [default: the menu]")
    ] = None,
) -> None:
    """Open the game in this terminal: the menu, or one match. Quitting loses nothing."""
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise WrongUsage("`play` needs a terminal. Without one, use `show` and `tap`.")
    from rallylog_cli.screen.app import GameApp
    from rallylog_cli.screen.venue import Venue

    match = match and match_id(match)
    with Venue(where, match) as venue:
        if match:
            venue.client.summary(match)  # so that a wrong id is a plain error
        app = GameApp(venue, match)
        app.run()
    if app.failure:
        raise app.failure
    terminal.say(*app.parting_words)
