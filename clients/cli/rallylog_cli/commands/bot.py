"""`rallylog bot`."""

from typing import Annotated

import typer

from rallylog_arena import Bot, play_out
from rallylog_arena.bots import derived_key
from rallylog_cli import terminal, words
from rallylog_cli.connecting import Where
from rallylog_cli.failures import as_usage
from rallylog_cli.showing import JsonOption, view_json
from rallylog_client import Invite
from rallylog_engine.bots import read_level


def bot(
    invite: Annotated[str, typer.Argument(metavar="INVITE", help="As `new` printed it.")],
    where: Where,
    level: Annotated[str, typer.Option(metavar="random|casual|strong")] = "strong",
    as_json: JsonOption = False,
) -> None:
    """Let a built-in bot play the seat of an invite, until the match ends.

    It waits for a server that goes away. Run it again with the same invite, and it plays on.
    """
    with as_usage():
        level = read_level(level)
    parsed = Invite.parse(invite)
    with where.invited_to(parsed.address).connect() as owner:
        key = derived_key(owner.key, f"bot/{parsed.code}")
        client = owner.with_key(key)
        view = client.join(parsed)
        player = Bot(client.summary(view), level, derived_key(key, view.match))
        terminal.tell(f"A {level} bot holds {' '.join(view.seats)} in match {view.match}.")
        view = play_out(client.with_patience(None), view, player)
    if as_json:
        terminal.say_json(view_json(view))
    else:
        terminal.say(words.outcome_text(view))
