"""`rallylog feed`."""

from typing import Annotated, Any

import typer

from rallylog_cli import terminal
from rallylog_cli.commands.listing import summary_json
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.filter_options import FilterOptions
from rallylog_cli.joining import own_players
from rallylog_client import Change


def feed(
    filters: FilterOptions,
    where: Where,
    after: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Only what came after this line's cursor.")
    ] = None,
    follow: Annotated[bool, typer.Option("--follow", "-f", help="Go on live.")] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Changes nothing: the feed is always JSON.")
    ] = False,
) -> None:
    """Print what has happened to the store's matches, oldest first, as one JSON object a line.

    A match is created, begins, ends, is reopened by an undo, ruled on, pruned or restored. Filters
    apply to the match as each change left it. With --follow it waits for a server that goes away.
    """
    if after is not None and not after.strip():
        raise WrongUsage("--after is empty. Leave it out to read from the start.")
    keywords, cursor = filters.keywords, after or ""
    with where.connect() as client, as_usage():
        own = own_players(where) if filters.mine else None

        def say(change: Change) -> None:
            if own is None or own.intersection(change.summary.holders.values()):
                terminal.say_json(_change_json(change))

        for change in client.feed(cursor, follow=False, **keywords):  # A wrong address fails fast.
            say(change)
            cursor = change.cursor
        if follow:
            for change in client.with_patience(None).feed(cursor, **keywords):
                say(change)


def _change_json(change: Change) -> dict[str, Any]:
    return {
        "cursor": change.cursor,
        "match": change.match,
        "seq": change.seq,
        "change": change.kind,
        "time": change.time,
        "summary": summary_json(change.summary),
    }
