"""What the commands on a tournament's file have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from rallylog_arena.tournaments.toolkit import (
    Plan,
    Standings,
    find,
    invite_codes,
)
from rallylog_cli import home, terminal
from rallylog_cli.connecting import Where
from rallylog_cli.standings import standings_lines
from rallylog_client import Client, Invite
from rallylog_client.toolkit import player_id

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The tournament's TOML file.")]
EventArgument = Annotated[
    Path, typer.Argument(metavar="FILE|ID", help="The tournament's file, or its id on a server.")
]


def organiser_of(client: Client, plan: Plan) -> str:
    """Gives the plan's organiser. If that is the main key, the key used here runs a new event."""
    if plan.organiser != player_id(home.player_key()) or plan.organiser == client.player:
        return plan.organiser
    has_begun = find(client, plan.name, plan.organiser).ledger.sheets
    return plan.organiser if has_begun else client.player


def run_by(organiser: str, plan: Plan) -> Plan:
    return msgspec.structs.replace(plan, organiser=organiser)


@contextmanager
def connected(where: Where, plan: Plan) -> Iterator[tuple[Client, Plan]]:
    with where.connect() as client:
        yield client, run_by(organiser_of(client, plan), plan)


def guests_invites(client: Client, plan: Plan, address: str | None) -> dict[str, str]:
    guests = [e for e in plan.entrants if e.is_guest and e.name not in plan.withdrawn]
    return {
        name: str(Invite("event", code, address))
        for guest in guests
        for name, code in invite_codes(client, plan.name, guest).items()
    }


def say_standings(event: Standings, as_json: bool) -> None:
    if as_json:
        terminal.say_json(event)
    else:
        terminal.say(*standings_lines(event))
