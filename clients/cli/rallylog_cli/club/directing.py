"""`rallylog tournament direct`: the organiser's commands."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import typer

from rallylog.v1.tournament_pb2 import Tournament
from rallylog_cli import sources, terminal
from rallylog_cli.club.naming import TournamentArgument, entrant_number, open_tournament
from rallylog_cli.club.organising import invite_lines, say_tournament_json, state_lines
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.showing import JsonOption
from rallylog_client import Client, Reason, Refusal
from rallylog_engine.toolkit import did_you_mean, listed, quoted

_Fields = dict[str, Any]  # of a DirectTournamentRequest


class _Verb(NamedTuple):
    form: str  # of the words after it. Those in brackets may be left out.
    fields: Callable[..., _Fields]  # It is given the tournament and those words.
    help: str


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 9):
        raise WrongUsage(f"{quoted(text)} is not a whole number.")
    return int(text)


def _of_entrant(tournament: Tournament, name: str, **command: object) -> _Fields:
    return {"entrant": entrant_number(tournament, name), **command}


def _of_game(match: str, **command: object) -> _Fields:
    return {"match_id": match and sources.match_id(match), **command}


def _add(_: Tournament, name: str, kind: str = "") -> _Fields:
    is_pair = kind.lower() == "pair"
    return {"add_entrant": {"name": name, "bot": "" if is_pair else kind, "two_people": is_pair}}


def _go_on(_: Tournament, match: str, unit: str, number: str) -> _Fields:
    if unit.lower() not in ("step", "rally"):
        raise WrongUsage(f"A game goes on from `step N` or `rally N`, not {quoted(unit)}.")
    return _of_game(match, go_on={unit.lower(): _number(number)})


def _add_time(_: Tournament, match: str, seconds: str, side: str = "") -> _Fields:
    return _of_game(match, add_time={"seconds": _number(seconds), "side": side})


_VERBS = {
    "start": _Verb("", lambda _: {"start": True}, "draws round 1"),
    "hold": _Verb("", lambda _: {"hold": True}, "holds the next round"),
    "release": _Verb("", lambda _: {"hold": False}, "lets it be drawn"),
    "add-round": _Verb("", lambda _: {"add_round": True}, "gives a Swiss one more"),
    "draw-again": _Verb("ROUND", lambda _, n: {"draw_again": _number(n)}, "from that round on"),
    "end": _Verb("", lambda _: {"end": True}, "ends it for good"),
    "add": _Verb("NAME [LEVEL|pair]", _add, "adds a person, a bot or two people"),
    "rename": _Verb(
        "NAME NEW", lambda t, old, new: _of_entrant(t, old, rename=new), "mends a name"
    ),
    "withdraw": _Verb("NAME", lambda t, n: _of_entrant(t, n, withdrawn=True), "takes them out"),
    "let-in": _Verb("NAME", lambda t, n: _of_entrant(t, n, withdrawn=False), "lets them (back) in"),
    "move": _Verb(
        "NAME [1|2]",
        lambda t, name, person="1": _of_entrant(t, name, move_seat=_number(person)),
        "makes an invite for another device",
    ),
    "pause": _Verb("[MATCH]", lambda _, m="": _of_game(m, pause=True), "stops one clock, or all"),
    "resume": _Verb("[MATCH]", lambda _, m="": _of_game(m, pause=False), "starts them again"),
    "add-time": _Verb("MATCH SECONDS [S|N]", _add_time, "for one side, or both"),
    "rule": _Verb("MATCH S|N|void", lambda _, m, who: _of_game(m, rule=who), "needs --reason"),
    "replay": _Verb("MATCH", lambda _, m: _of_game(m, replay=True), "needs --reason"),
    "go-on": _Verb("MATCH step|rally N", _go_on, "needs --reason"),
}


def direct(
    tournament: TournamentArgument,
    command: Annotated[list[str], typer.Argument(metavar="COMMAND...", help="One of those above.")],
    where: Where,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="It goes into the journal.")] = "",
    yes: Annotated[bool, typer.Option("--yes", help="Go ahead in spite of a warning.")] = False,
    as_json: JsonOption = False,
) -> None:
    name, *words = command
    if not (verb := _VERBS.get(name.lower())):
        hint = did_you_mean(name, _VERBS) or f" A command is {listed(_VERBS)}."
        raise WrongUsage(f"There is no command {quoted(name)}.{hint}")
    parts = verb.form.split()
    if not sum(not part.startswith("[") for part in parts) <= len(words) <= len(parts):
        form = f"{name} {verb.form}".strip()
        raise WrongUsage(f"That is written `{form}`. Put a name with spaces in quotes.")
    with open_tournament(tournament, where) as (client, before):
        after = confirming(client, before, yes, reason=reason, **verb.fields(before, *words))
    if as_json:
        say_tournament_json(after)
        return
    terminal.say(*(entry.words for entry in after.entries if entry.seq > before.seq))
    new = [invite for invite in after.you.invites if invite not in before.you.invites]
    terminal.say(*invite_lines(after, new, where), *state_lines(after, where))


def confirming(client: Client, tournament: Tournament, yes: bool, **command: Any) -> Tournament:
    try:
        return client.direct(tournament, confirmed=yes, **command)
    except Refusal as refusal:
        if refusal.reason is Reason.UNCONFIRMED:
            refusal.add_note("Nothing was done. To go ahead, run it again with --yes.")
        raise


def _help() -> str:
    lines = (f"{f'{name} {verb.form}':<30}{verb.help}" for name, verb in _VERBS.items())
    # After \b, Typer leaves a paragraph's lines as they are.
    return "Give a command as the organiser of a server's tournament.\n\n\b\n" + "\n".join(lines)


direct.__doc__ = _help()
