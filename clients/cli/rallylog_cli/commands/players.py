"""`rallylog name` and `rallylog ladder`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from rallylog.v1.players_pb2 import Ladder, Rating
from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import as_usage
from rallylog_cli.showing import JsonOption
from rallylog_engine.toolkit import counted

_HEADINGS = ("rank", "player", "rating", "", "games", "won")


def name(
    where: Where,
    name: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]", help="Up to 30 characters.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Take a name on this server, or change yours. With no NAME, show yours and your ratings."""
    with where.connect() as client:
        if name:
            client.take_name(" ".join(name))
        profile = client.profile()
    if as_json:
        terminal.say_json(message_json(profile))
        return
    if profile.name:
        terminal.say(f"You are {profile.name}.")
    else:
        taking = terminal.command_line("name", "NAME", *where.flags())
        terminal.say(f"You have no name here. `{taking}` takes one.")
    rows = [
        [_title(each), *_rating_cells(each), f"rank {each.rank}", counted(each.games, "game")]
        for each in profile.ratings
    ]
    if rows:
        terminal.say(*terminal.columns(rows, indent=2))


def ladder(
    where: Where,
    game: Annotated[str, typer.Argument(metavar="[GAME]", show_default=False)] = "",
    mode: Annotated[
        list[str] | None, typer.Argument(metavar="[MODE]", help="Such as: advanced doubles.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Rank the players of each game and mode, from rated games only.

    With --json, each line is one player on one ladder.
    """
    words = " ".join(mode or ())
    with where.connect() as client, as_usage():
        busiest = client.ladder(game, words)
        ladders = [
            busiest if each == busiest.ladder else client.ladder(each.game, each.mode)
            for each in busiest.ladders
        ]
    if as_json:
        lines = (message_json(rating) for each in ladders for rating in each.ratings)
        terminal.say_json(*({k: v for k, v in line.items() if k != "history"} for line in lines))
        return
    for each in ladders:
        title = f"{_title(each.ladder)}: {counted(each.ladder.games, 'rated game')}"
        rows: list[Sequence[terminal.Line]] = [
            list(map(terminal.faint, _HEADINGS)),
            *map(_row, each.ratings),
        ]
        terminal.say(terminal.heading(title), *terminal.columns(rows, right=(0, 4, 5)), "")
    if ladders:
        terminal.say(terminal.faint("? is provisional, and ± is one standard deviation."))
    else:
        terminal.tell(
            "No rated game of that kind has ended. A rated tournament makes some, and so does "
            "`rallylog new --rated`."
        )


def message_json(message: Message) -> dict[str, Any]:
    """Gives every field under its name in the `.proto` file."""
    return MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def _title(ladder: Ladder | Rating) -> str:
    return ", ".join(filter(None, [ladder.game.replace("-", " ").capitalize(), ladder.mode]))


def _rating_cells(rating: Rating) -> list[str]:
    return [f"{rating.rating:.0f}{'?' if rating.provisional else ''}", f"±{rating.uncertainty:.0f}"]


def _row(rating: Rating) -> list[str]:
    called = rating.name or f"{rating.label or rating.player[:8]} (guest)"
    return [str(rating.rank), called, *_rating_cells(rating), str(rating.games), str(rating.wins)]
