"""The options that choose matches, for every command that takes many."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec.structs import asdict

from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.option_groups import OptionGroup
from rallylog_cli.pairs import read_pairs
from rallylog_cli.times import read_period
from rallylog_engine import MatchFilter
from rallylog_engine.toolkit import MATCH_ID, Status, label_name, quoted

if TYPE_CHECKING:
    from rallylog_client import Client
    from rallylog_client.toolkit import Listed


@dataclass(frozen=True)
class FilterOptions(OptionGroup):
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only matches with this label.")
    ] = None
    status: Annotated[Status | None, typer.Option(help="Only those in this state.")] = None
    mine: Annotated[bool, typer.Option("--mine", help="Only those where you hold a seat.")] = False
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Only those of this game.")
    ] = None
    setting: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only those with this setting.")
    ] = None
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only those with this name on either side.")
    ] = None
    origin: Annotated[
        str | None, typer.Option(metavar="MATCH", help="Only the branches of this match.")
    ] = None
    since: Annotated[
        str | None,
        typer.Option(
            metavar="WHEN",
            help="Only those started then or later: 2026-05-17, '2026-05-17 18:30' (UTC), today, "
            "'3 days ago'.",
        ),
    ] = None
    until: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help="Only those started by then. A day counts to its end."),
    ] = None
    open: Annotated[
        bool, typer.Option("--open", help="Only those with a seat that anyone may take.")
    ] = False

    def __post_init__(self) -> None:
        # An unset shell variable must not choose every match.
        for name, text in (("game", self.game), ("player", self.player)):
            if text is not None and not text.strip():
                raise WrongUsage(f"--{name} is empty.")
        if self.origin is not None and not MATCH_ID.fullmatch(self.origin.strip().lower()):
            raise WrongUsage(f"--origin takes a match id, and {quoted(self.origin)} is not one.")

    @cached_property
    def wanted(self) -> MatchFilter:
        """Gives the settled filter. It leaves `--mine` out, since a user may have several keys."""
        now = datetime.now(UTC)
        since = None if self.since is None else read_period(self.since, now)[0]
        until = None if self.until is None else read_period(self.until, now)[1]
        if since and until and until < since:
            raise WrongUsage("--until is earlier than --since.")
        labels, settings = read_pairs(self.label or []), read_pairs(self.setting or [])
        return MatchFilter(
            labels={label_name(name) or name: text for name, text in labels.items()},
            status=self.status,
            game=self.game or "",
            settings={name.replace("_", "-"): value for name, value in settings.items()},
            player=self.player or "",
            origin=self.origin or "",
            since=since,
            until=until,
            open=self.open,
        ).settled()

    @property
    def keywords(self) -> dict[str, Any]:
        """Gives the filter as the SDK's arguments. It is empty if only `--mine` was given."""
        return {name: value for name, value in asdict(self.wanted).items() if value}

    def matches(self, where: Where, client: "Client") -> Iterator["Listed"]:
        """Lists the chosen matches, newest first."""
        # Imported late: a command on files needs no gRPC.
        from rallylog_cli.joining import own_matches

        find = partial(client.matches, **self.keywords)
        return own_matches(where, find) if self.mine else find()
