"""Tournaments and entrants as a person types them."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from rallylog.v1.tournament_pb2 import Tournament
from rallylog_cli.connecting import Where
from rallylog_client import Client, Reason, Refusal
from rallylog_engine.toolkit import did_you_mean, quoted

TournamentArgument = Annotated[
    str, typer.Argument(metavar="TOURNAMENT", help="Its id, as `open` printed it, or its link.")
]

_ID = re.compile(r"(?:.*#/event/)?(tournament-[0-9a-z]{12})(?:[/:@].*)?")


def id_in(typed: str | Path) -> str | None:
    """Gives the id of a server's tournament, or None if that is to be a file or a folder."""
    found = _ID.fullmatch(str(typed).strip().lower())
    return found[1] if found and not Path(typed).exists() else None


@contextmanager
def open_tournament(typed: str, where: Where) -> Iterator[tuple[Client, Tournament]]:
    """Gives the client with whichever of the user's keys has a part in it, if one has."""
    if not (found := _ID.fullmatch(typed.strip().lower())):
        cause = f"{quoted(typed)} is no tournament's id."
        raise Refusal(Reason.NO_TOURNAMENT, f"{cause} `rallylog tournament list` shows them.")
    with where.connect() as usual:
        yield with_own_key(usual, where, usual.tournament(found[1]))


def with_own_key(usual: Client, where: Where, seen: Tournament) -> tuple[Client, Tournament]:
    players = {seen.organiser, *(player for each in seen.entrants for player in each.players)}
    clients = map(usual.with_key, where.keyring().keys)
    client = next((each for each in clients if each.player in players), usual)
    return client, seen if client.player == usual.player else client.tournament(seen)


def entrant_number(tournament: Tournament, typed: str) -> int:
    wanted = unicodedata.normalize("NFC", typed).strip().casefold()
    for entrant in tournament.entrants:
        if entrant.name.casefold() == wanted:
            return entrant.number
    hint = did_you_mean(typed, [entrant.name for entrant in tournament.entrants])
    raise Refusal(Reason.BAD_REQUEST, f"{tournament.name} has no entrant {quoted(typed)}.{hint}")
