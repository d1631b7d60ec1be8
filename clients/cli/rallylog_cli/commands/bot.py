"""`rallylog bot`."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from rallylog.v1.tournament_pb2 import ERRAND_OVER
from rallylog_arena import Bot, play_out
from rallylog_arena.own_bots.toolkit import loaded_here, read_bot
from rallylog_arena.toolkit import derived_key
from rallylog_cli import home, receipts, terminal, words
from rallylog_cli.club.entering import enter
from rallylog_cli.connecting import Where
from rallylog_cli.failures import as_usage
from rallylog_cli.joining import join_known
from rallylog_cli.showing import JsonOption, view_json
from rallylog_client import Client, Invite, Summary, View


def bot(
    invite: Annotated[str, typer.Argument(metavar="INVITE", help="As `new` printed it.")],
    where: Where,
    level: Annotated[
        str,
        typer.Option(
            "--level", "--bot", metavar="BOT", help="A level, module:function, or a command."
        ),
    ] = "strong",
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="To sign up for a server's tournament.")
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Let a bot play the seat of an invite, until the match or the tournament ends.

    It waits for a server that goes away. Run it again with the same invite, and it plays on.
    """
    with as_usage():
        named = read_bot(level, str(Path.cwd()))
    is_built_in = named.kind == "level"
    parsed = Invite.parse(invite)
    where = where.invited_to(parsed)
    with nullcontext() if is_built_in else loaded_here(named) as own_bot, where.connect() as owner:
        games: Iterable[View]
        if parsed.is_for_tournament:
            name = name or (f"{named.text.capitalize()} bot" if is_built_in else named.text)
            own = parsed.code or name.strip().casefold()
            client = owner.with_key(derived_key(owner.key, f"tournament/{parsed.match}/{own}"))
            games = _games_on_the_server(client, parsed, name)
        else:
            client = _bot_client(owner, where.keyring().keys, parsed)
            games = _games(client, parsed) if parsed.is_for_event else [join_known(client, parsed)]
        patient = client.with_patience(None)
        for view in games:
            who = f"A {named.text} bot" if is_built_in else named.text
            terminal.tell(f"{who} holds {' '.join(view.seats)} in match {view.match}.")
            player = own_bot or Bot(
                patient.summary(view), named.text, derived_key(client.key, view.match)
            )
            receipts.keep(end := play_out(patient, view, player))
            if as_json:
                terminal.say_json(view_json(end))
            else:
                terminal.say(words.outcome_text(end))


def _bot_client(owner: Client, owner_keys: list[str], invite: Invite) -> Client:
    """Connects with the key that already sits on this invite, or else with a new one."""
    keys = [derived_key(key, f"invite/{invite.code}") for key in owner_keys]
    # Release 1.0.0 gave a bot the same key on every server. A server can name that key's id only
    # if such a bot sat on this very code. With a slash, the code could spell a house bot's key.
    if "/" not in invite.code:
        keys.append(derived_key(home.player_key(), f"bot/{invite.code}"))
    bots = [owner.with_key(key) for key in keys]
    games = (
        owner.matches(invite=invite.code) if invite.is_for_event else [owner.summary(invite.match)]
    )
    seated = {id for game in games if isinstance(game, Summary) for id in game.holders.values()}
    return next((bot for bot in bots if bot.player in seated), bots[0])


def _games_on_the_server(client: Client, invite: Invite, name: str) -> Iterator[View]:
    if (entered := enter(client, invite, name)).you.errand != ERRAND_OVER:
        terminal.tell(entered.you.words)
    patient = client.with_patience(None)
    yield from patient.tournament_games(invite)
    terminal.tell(patient.tournament(invite).you.words)


def _games(client: Client, invite: Invite) -> Iterator[View]:
    from rallylog_arena.tournaments.toolkit import wait_for_game

    if not any(client.matches(invite=invite.code)):  # A server that is not there fails fast.
        terminal.tell("Waiting for the first game.")
    patient = client.with_patience(None)
    while True:
        is_going_on = wait_for_game(patient, invite)
        # An event that looks over gets a moment, in which the organiser may bring a newcomer.
        if view := patient.next_match(invite, wait=1):
            yield view
        elif not is_going_on:
            break
    terminal.tell("The tournament is over.")
