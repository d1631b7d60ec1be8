"""`rallylog bot`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from rallylog_arena import Bot, play_out
from rallylog_arena.bots import derived_key
from rallylog_cli import receipts, terminal, words
from rallylog_cli.connecting import Where
from rallylog_cli.failures import as_usage
from rallylog_cli.joining import join_known
from rallylog_cli.showing import JsonOption, view_json
from rallylog_client import Client, Invite, View
from rallylog_engine.bots import read_level


def bot(
    invite: Annotated[str, typer.Argument(metavar="INVITE", help="As `new` printed it.")],
    where: Where,
    level: Annotated[str, typer.Option(metavar="random|casual|strong")] = "strong",
    as_json: JsonOption = False,
) -> None:
    """Let a built-in bot play the seat of an invite, until the match or the tournament ends.

    It waits for a server that goes away. Run it again with the same invite, and it plays on.
    """
    with as_usage():
        level = read_level(level)
    parsed = Invite.parse(invite)
    with where.invited_to(parsed.address).connect() as owner:
        client = owner.with_key(derived_key(owner.key, f"bot/{parsed.code}"))
        patient = client.with_patience(None)
        for view in _games(client, parsed) if parsed.is_for_event else [join_known(client, parsed)]:
            terminal.tell(f"A {level} bot holds {' '.join(view.seats)} in match {view.match}.")
            player = Bot(patient.summary(view), level, derived_key(client.key, view.match))
            receipts.keep(end := play_out(patient, view, player))
            if as_json:
                terminal.say_json(view_json(end))
            else:
                terminal.say(words.outcome_text(end))


def _games(client: Client, invite: Invite) -> Iterator[View]:
    from rallylog_arena.tournaments.finding import is_over

    if not any(client.matches(invite=invite.code)):  # A server that is not there fails fast.
        terminal.tell("Waiting for the first game.")
    patient = client.with_patience(None)
    while (view := patient.next_match(invite, wait=1)) or not is_over(patient, invite):
        if view:
            yield view
    terminal.tell("The tournament is over.")
