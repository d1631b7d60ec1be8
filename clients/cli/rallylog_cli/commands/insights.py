"""`rallylog insights`."""

from collections.abc import Iterator
from typing import Annotated

import typer

from rallylog.v1.players_pb2 import Insights, LossTotal
from rallylog_cli import terminal
from rallylog_cli.commands.players import message_json
from rallylog_cli.connecting import Where
from rallylog_cli.showing import JsonOption
from rallylog_cli.terminal import Line, columns, faint, heading
from rallylog_engine.toolkit import counted

_SHOWN_OF_A_KIND = 2


def insights(
    where: Where,
    name: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME]", help="A name or a player id. By default, you."),
    ] = None,
    game: Annotated[
        str, typer.Option("--game", metavar="GAME", help="By default, the one last played.")
    ] = "",
    games: Annotated[int, typer.Option(min=1, max=50, metavar="N", help="The last N games.")] = 20,
    as_json: JsonOption = False,
) -> None:
    """Add up a player's reviews: what they lose on, how their rallies end, luck and the trend.

    A name that nobody has taken finds the games in which a side has that name. Reviews that are
    missing are made first, and kept.
    """
    player = " ".join(name or ())
    with where.connect() as client, terminal.progress("Reviewing") as progress:
        found = client.insights(player, game, games=games, progress=progress)
        while found.unreviewed:
            before, found = found, client.insights(player, game, games=games, progress=progress)
            if found.unreviewed >= before.unreviewed:
                break
    if as_json:
        terminal.say_json(message_json(found))
    elif found.total.games:
        terminal.say(*_losses(found), *_rallies(found), *_to_retry(found, where))
    else:
        terminal.tell("There is no finished game in which that player decided anything.")


def _losses(found: Insights) -> Iterator[Line]:
    total, called = found.total, found.name or f"Player {found.player[:8]}"
    games = f"{counted(total.games, 'game')} of {found.game.replace('-', ' ')}"
    yield heading(f"{called}: {games}, {counted(total.decisions, 'decision')}")
    if not found.player:
        yield faint("Nobody has taken that name, so these are the games with it as a side's name.")
    yield ""
    headings = ("kind", "decisions", "mean loss", "graded", "of all loss")
    rows = [[each.title, *_cells(each.total), f"{each.share:.0%}"] for each in found.kinds]
    yield from columns(
        [list(map(faint, headings)), *rows, ["All", *_cells(total), ""]], (1, 2, 3, 4)
    )
    yield faint("A loss is a share of the rally. Graded is an inaccuracy or worse.")
    yield ""
    draws = counted(found.draws, "draw")
    yield f"Luck: {found.luck:+.0%} of a game on average, from {draws}. Read it as rough."
    if found.HasField("later"):
        yield f"Trend: {_mean(found.earlier)} earlier, and {_mean(found.later)} lately."


def _cells(total: LossTotal) -> list[str]:
    return [f"{total.decisions:,}", f"{total.loss:.1%}", f"{total.graded:,}"]


def _mean(total: LossTotal) -> str:
    return f"{total.loss:.1%} over {counted(total.decisions, 'decision')}"


def _rallies(found: Insights) -> Iterator[Line]:
    if found.endings:
        rows = [
            [each.reason, str(each.won), str(each.lost), str(each.drawn)] for each in found.endings
        ]
        yield ""
        yield from columns(
            [list(map(faint, ("rally ended", "won", "lost", "drawn"))), *rows], (1, 2, 3)
        )


def _to_retry(found: Insights, where: Where) -> Iterator[Line]:
    rows = [
        [
            kind.title,
            f"`{each.tap}`",
            f"lost {each.loss:.0%}",
            terminal.command_line("whatif", each.match_id, "--at", each.step - 1, *where.flags()),
        ]
        for kind in found.kinds
        for each in kind.to_retry[:_SHOWN_OF_A_KIND]
    ]
    if rows:
        yield ""
        yield heading("To retry")
        yield from columns(rows)
