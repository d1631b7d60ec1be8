"""`rallylog rallies`."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Annotated, Any

import typer
from msgspec.structs import asdict

from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.filter_options import FilterOptions
from rallylog_cli.joining import own_players
from rallylog_cli.showing import JsonOption
from rallylog_client import FoundRally, Unreadable
from rallylog_engine import RallyFilter
from rallylog_engine.toolkit import GAMES, SIDE_NAMES, listed, sides_of

_ENDINGS = listed(dict.fromkeys(ending for game in GAMES for ending in game.endings))
_PLAYS = listed(dict.fromkeys(play for game in GAMES for play in game.plays))
_HEADINGS = ("match", "rally", "step", "won by", "lost by", "ended", "shots", "score", "played")


def rallies(
    filters: FilterOptions,
    where: Where,
    side: Annotated[
        str, typer.Option(metavar="S|N", help="The player's side, or the one that won or lost.")
    ] = "",
    won: Annotated[bool, typer.Option("--won", help="Won by --player or --side.")] = False,
    lost: Annotated[bool, typer.Option("--lost", help="Lost by --player or --side.")] = False,
    ended: Annotated[str, typer.Option(metavar="REASON", help=f"How it ended: {_ENDINGS}.")] = "",
    min_shots: Annotated[
        int, typer.Option(min=0, max=2**31, metavar="N", help="At least N shots long.")
    ] = 0,
    max_shots: Annotated[
        int | None, typer.Option(min=0, max=2**31, metavar="N", help="At most N shots long.")
    ] = None,
    played: Annotated[
        list[str] | None, typer.Option(metavar="PLAY", help=f"Either side played it: {_PLAYS}.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(min=1, max=2**31, metavar="N", help="Only the first N.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find rallies in all matches, newest match first.

    Each comes with its number and the step at which it began, for `whatif`, `replay` and `branch`.
    """
    if won and lost:
        raise WrongUsage("Give --won or --lost, not both.")
    player = filters.wanted.player
    with as_usage():
        wanted = RallyFilter(
            side=side,
            won=won if won or lost else None,
            ended=ended,
            min_shots=min_shots,
            max_shots=max_shots,
            played=tuple(played or ()),
        ).settled(player)
    whatif = partial(_whatif, player=player, side=wanted.side, flags=where.flags())
    with where.connect() as client:
        keywords, own = filters.keywords, own_players(where) if filters.mine else set()
        if len(own) == 1:
            keywords["holder"] = min(own)
        every = _readable(client.rallies(**asdict(wanted), **keywords))
        chosen = (f for f in every if not own or own.intersection(f.summary.holders.values()))
        if as_json:
            for each in islice(chosen, limit):
                terminal.say_json(_rally_json(each) | {"whatif": whatif(each)})
            return
        found = list(islice(chosen, limit))
    if not found:
        terminal.tell("No rallies were found.")
        return
    headings = map(terminal.faint, _HEADINGS)
    terminal.say(*terminal.columns([list(headings), *map(_row, found)], right=(1, 2, 6)))
    terminal.tell("", f"To study the first one's costliest decision: {whatif(found[0])}")


def _readable(answers: Iterable[FoundRally | Unreadable]) -> Iterator[FoundRally]:
    for each in answers:
        if isinstance(each, Unreadable):
            terminal.tell(f"Match {each.match} cannot be read. `rallylog audit` says why.")
        else:
            yield each


def _whatif(found: FoundRally, player: str, side: str, flags: list[str]) -> str:
    """Asks about the side that was searched for, unless the rally was over before its turn."""
    rally, sides = found.rally, sides_of(player, found.summary.created.labels)
    side = side or (sides[0] if len(sides) == 1 else "")
    seat = ["--seat", side] if side and (rally.shots or side == rally.server) else []
    return terminal.command_line("whatif", found.match, "--rally", rally.number, *seat, *flags)


def _name_on(side: str | None, found: FoundRally) -> str:
    if side is None:
        return ""
    name = found.summary.created.labels.get(SIDE_NAMES[side].lower())
    return f"{name} ({side})" if name else SIDE_NAMES[side]


def _row(found: FoundRally) -> list[str]:
    rally = found.rally
    return [
        found.match,
        str(rally.number),
        str(rally.step),
        _name_on(rally.winner, found),
        _name_on(rally.loser, found),
        rally.ended,
        str(rally.shots),
        str(rally.score),
        ", ".join(rally.played),
    ]


def _rally_json(found: FoundRally) -> dict[str, Any]:
    rally, created = found.rally, found.summary.created
    return {
        "match": found.match,
        "rally": rally.number,
        "step": rally.step,
        "last_step": rally.last_step,
        "game": created.game,
        "south": created.labels.get("south"),
        "north": created.labels.get("north"),
        "server": rally.server,
        "winner": rally.winner,
        "ended": rally.ended,
        "shots": rally.shots,
        "played": rally.played,
        "score": {"S": rally.score.south, "N": rally.score.north},
    }
