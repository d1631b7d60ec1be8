"""The study commands that decide who edits and reads one."""

from typing import Annotated

import typer
from msgspec.structs import replace

from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.showing import JsonOption
from rallylog_cli.studies.editing import NameOption
from rallylog_cli.studies.naming import StudyArgument, open_study
from rallylog_cli.studies.printing import say_done, study_json
from rallylog_client import Invite
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import quoted


def invite(
    study: StudyArgument,
    where: Where,
    name: Annotated[str, typer.Argument(metavar="[NAME]", help="Whom it is for.")] = "",
    as_json: JsonOption = False,
) -> None:
    """Make an invite that lets one player edit."""
    with open_study(study, where) as (client, found):
        made = client.invite_editor(found, name)
    # A server inside this command ends with it, so its address would be no use.
    text = str(replace(made, address=where.address and made.address))
    if as_json:
        terminal.say_json({"study": found.id, "invite": text})
        return
    flags = where.guests_flags() if where.address else where.flags()
    terminal.say(f"It works once: {terminal.command_line('study', 'join', text, *flags)}")


def join(
    invite: Annotated[str, typer.Argument(metavar="INVITE", help="As `study invite` printed it.")],
    where: Where,
    name: NameOption = "",
    as_json: JsonOption = False,
) -> None:
    """Use an invite, and become an editor."""
    parsed = Invite.parse(invite)
    where = where.invited_to(parsed)
    with where.connect() as client:
        study = client.join_study(parsed, name)
    if as_json:
        terminal.say_json(study_json(study))
        return
    terminal.say(
        f"You edit “{study.title}” as {study.editors[client.player]}.",
        f"Read it with: {terminal.command_line('study', 'show', study.id, *where.flags())}",
    )


def revoke(
    study: StudyArgument,
    who: Annotated[
        str, typer.Argument(metavar="WHO", help="An editor's name, or an invite's name or number.")
    ],
    where: Where,
    as_json: JsonOption = False,
) -> None:
    """Remove an editor, or withdraw an invite."""
    wanted = who.strip().casefold()
    with open_study(study, where) as (client, found):
        players = [player for player, name in found.editors.items() if name.casefold() == wanted]
        seqs = [seq for seq, name in found.invites.items() if wanted in (str(seq), name.casefold())]
        if players:
            say_done(found, client.remove_editor(found, players[0]), as_json)
        elif seqs and wanted:
            for seq in seqs:
                say_done(found, client.withdraw_invite(found, seq), as_json)
        else:
            cause = f"{quoted(who)} is no editor of this study, and no unused invite."
            raise Refusal(Reason.BAD_REQUEST, f"{cause} `rallylog study show` lists them.")


def withdraw(
    study: StudyArgument,
    where: Where,
    reopen: Annotated[bool, typer.Option("--reopen", help="Let its link open it again.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Close a study to everyone but you, its owner."""
    with open_study(study, where) as (client, found):
        say_done(found, client.withdraw_study(found, not reopen), as_json)
