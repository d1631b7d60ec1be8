"""`rallylog tournament open`: a tournament file, handed to the server."""

from pathlib import Path
from typing import Annotated

import typer

from rallylog.v1.club_service_pb2 import NewEntrant
from rallylog_arena.tournaments.toolkit import Plan
from rallylog_cli import terminal
from rallylog_cli.club.organising import (
    direct_command,
    invite_lines,
    join_command,
    say_tournament_json,
)
from rallylog_cli.connecting import Where
from rallylog_cli.plans import length_text, plan_in
from rallylog_cli.showing import JsonOption
from rallylog_client import Invite, Reason, Refusal, TermsKeywords
from rallylog_client.toolkit import creation, send, terms_message


def open_on_server(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The tournament's TOML file.")],
    where: Where,
    by_invite: Annotated[
        bool, typer.Option("--by-invite", help="Let only the listed entrants sign up.")
    ] = False,
    check_in: Annotated[
        bool, typer.Option("--check-in", help="Pair only those who also check in.")
    ] = False,
    rated: Annotated[bool, typer.Option("--rated", help="Count its games for ratings.")] = False,
    seed_by_rating: Annotated[
        bool, typer.Option("--seed-by-rating", help="Seed by rating, not by the order of entry.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Have the server run the tournament, with no process of yours. People can then sign up."""
    plan = plan_in(file, is_for_a_server=True)
    terms = TermsKeywords(
        format=plan.terms.format,
        games=plan.terms.games,
        rounds=plan.terms.rounds,
        clock=plan.terms.clock or None,
        allowance=plan.terms.allowance,
        check_in=check_in,
        by_invite=by_invite,
        rated=rated,
        seed_by_rating=seed_by_rating,
    )
    asked = terms_message(plan.terms.game, plan.terms.settings, terms)
    call = creation(plan.name, asked, _entrants(plan, file))
    with where.connect() as client:
        made = send(client, call)
    if as_json:
        say_tournament_json(made)
        return
    terminal.say(
        f"Opened {made.name} as {made.tournament_id}.",
        length_text(len(made.entrants), made.planned_rounds, made.minutes),
        *invite_lines(made, made.you.invites, where),
    )
    if not by_invite:
        anyone = str(Invite(made.tournament_id, "", where.address))
        terminal.say(f"Anyone can sign up: {join_command(anyone, where, '--name', 'NAME')}")
    terminal.say(f"Start it: {direct_command(made, where, 'start')}")


def _entrants(plan: Plan, file: Path) -> list[NewEntrant]:
    if plan.terms.sprt:
        raise Refusal(Reason.BAD_FILE, f"{file} has [sprt], which needs `rallylog tournament run`.")
    entrants = [each for each in plan.entrants if each.name not in plan.withdrawn]
    for each in entrants:
        if not (each.is_bot or each.is_guest):
            raise Refusal(
                Reason.BAD_FILE,
                f"{file} gives {each.name} its own bot, and a server never runs such code. "
                "Take that line out, and let the program play with its invite.",
            )
    return [
        NewEntrant(name=e.name, bot=e.player if e.is_bot else "", two_people=bool(e.people))
        for e in entrants
    ]
