"""`rallylog pause`, `resume`, `add-time` and `move-seat`."""

from collections.abc import Callable
from typing import Annotated

import typer

from rallylog_cli import receipts
from rallylog_cli.connecting import Where
from rallylog_cli.failures import as_usage
from rallylog_cli.showing import JsonOption, show_view
from rallylog_cli.sources import MatchArgument, open_match
from rallylog_client import Client, View


def pause(match: MatchArgument, where: Where, as_json: JsonOption = False) -> None:
    """Stop a match's clocks, as its arbiter. Taps still stand, and neither cost nor earn time."""
    _send(match, where, as_json, Client.pause)


def resume(match: MatchArgument, where: Where, as_json: JsonOption = False) -> None:
    """Start a paused match's clocks again, as its arbiter."""
    _send(match, where, as_json, Client.resume)


def add_time(
    match: MatchArgument,
    seconds: Annotated[float, typer.Argument(metavar="SECONDS", help="How much to add.")],
    where: Where,
    side: Annotated[
        str, typer.Option(metavar="S|N", help="Who gets it.  [default: your opponent]")
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Give a side more time.

    It is for the arbiter, or if the match has none, for the other side.
    """
    _send(match, where, as_json, lambda client, name: client.add_time(name, seconds, side))


def move_seat(
    match: MatchArgument,
    seat: Annotated[str, typer.Argument(metavar="SEAT", help="In doubles, S or N is both seats.")],
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="The new device's player id.")],
    where: Where,
    as_json: JsonOption = False,
) -> None:
    """Move a seat to another device, as the arbiter. The old one can then only watch.

    The new device is told its player id when it tries the seat's invite.
    """
    _send(match, where, as_json, lambda client, name: client.move_seat(name, seat, player))


def _send(match: str, where: Where, as_json: bool, command: Callable[[Client, str], View]) -> None:
    with open_match(match, where) as table:
        with as_usage():
            view = command(table.client, table.name)
        receipts.keep(view)
        show_view(table, view, as_json)
