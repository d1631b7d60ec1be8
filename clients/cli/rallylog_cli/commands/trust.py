"""`rallylog trust`."""

from typing import Annotated

import typer

from rallylog_cli import terminal
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.keyring import Keyring


def trust(
    server: Annotated[str, typer.Argument(metavar="HOST:PORT")],
    moved_from: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Give it only the keys of its old address."),
    ] = None,
) -> None:
    """Let a server that you met through an invite have your main key.

    With that key, whoever runs the server could act as you on every other.
    """
    if "" in (server, moved_from):
        raise WrongUsage("An address is empty.")
    with as_usage():
        Keyring(server).trust(moved_from)
    given = f"the key of {moved_from}" if moved_from else "your main key"
    terminal.say(f"From now on, {server} is shown {given}.")
