"""Listing a server's tournaments, and what their commands print."""

from collections.abc import Iterable, Iterator
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict
from rich.text import Text

from rallylog.v1 import tournament_pb2 as pb
from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.showing import JsonOption
from rallylog_client import Invite

_PRESENCE = {
    pb.ENTRANT_STATUS_INVITED: "has an unused invite",
    pb.ENTRANT_STATUS_SIGNED_UP: "has not checked in",
    pb.ENTRANT_STATUS_PRESENT: "is here",
    pb.ENTRANT_STATUS_WITHDRAWN: "has withdrawn",
}


def list_tournaments(
    where: Where,
    mine: Annotated[
        bool, typer.Option("--mine", help="Only those that you have a part in.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """List the tournaments that the server runs or has run, newest first."""
    with where.connect() as client:
        players = [client.with_key(key).player for key in where.keyring().keys] if mine else [""]
        found = {each.tournament_id: each for id in players for each in client.tournaments(id)}
    if as_json:
        for each in found.values():
            say_tournament_json(each)
    elif found:
        rows = (
            [id, f"{each.created.ToDatetime():%Y-%m-%d}", each.name, each.terms.game, each.words]
            for id, each in found.items()
        )
        terminal.say(*terminal.columns(rows))
    else:
        terminal.tell("There is none. `rallylog tournament open FILE` opens one.")


def say_tournament_json(tournament: pb.Tournament) -> None:
    terminal.say_json(MessageToDict(tournament, preserving_proto_field_name=True))


def named_invites(
    tournament: pb.Tournament, invites: Iterable[pb.EntrantInvite], where: Where
) -> dict[str, str]:
    named = {}
    for invite in invites:
        entrant = tournament.entrants[invite.entrant - 1]
        name = entrant.name + (f" ({invite.person})" if len(entrant.players) > 1 else "")
        named[name] = str(Invite(tournament.tournament_id, invite.code, where.address))
    return named


def invite_lines(
    tournament: pb.Tournament, invites: Iterable[pb.EntrantInvite], where: Where
) -> Iterator[str]:
    for name, invite in named_invites(tournament, invites, where).items():
        yield f"Invite for {name}: {join_command(invite, where)}"


def join_command(invite: str, where: Where, *options: str) -> str:
    """A server inside a command ends with it, so a guest then needs the store's options."""
    flags = where.guests_flags() if where.address else where.flags()
    return terminal.command_line("join", invite, *options, *flags)


def state_lines(tournament: pb.Tournament, where: Where) -> Iterator[str]:
    yield f"{tournament.name}: {tournament.words}"
    if tournament.obstacle:
        yield f"It cannot go on just now. {tournament.obstacle}"
    if round := tournament.outdated_round:
        again = direct_command(tournament, where, "draw-again", round)
        yield f"Round {round} no longer follows from the results. Draw it again: {again}"
    if tournament.status == pb.TOURNAMENT_STATUS_RUNNING and not where.address:
        yield "It goes on only while `rallylog serve` or `rallylog web` serves this store."


def direct_command(tournament: pb.Tournament, where: Where, *words: object) -> str:
    id = tournament.tournament_id
    return terminal.command_line("tournament", "direct", id, *words, *where.flags())


def entrant_lines(tournament: pb.Tournament) -> list[Text]:
    """Says who is there, which is all that there is to say before the first round."""
    return terminal.columns(
        ([each.name, each.bot or _PRESENCE[each.status]] for each in tournament.entrants), indent=2
    )
