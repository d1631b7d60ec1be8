"""`rallylog tournament …`."""

from collections.abc import Callable
from importlib.resources import files
from typing import Annotated

import tomli_w
import typer

from rallylog_arena.tournaments.toolkit import (
    PLAY_AGAIN,
    check_is_organiser,
    find,
    first_outdated_round,
    ledger_of,
    live_standings,
)
from rallylog_cli import home, receipts, sources, terminal
from rallylog_cli.club import organising
from rallylog_cli.club.directing import direct
from rallylog_cli.club.entering import leave
from rallylog_cli.club.file_events import (
    EventArgument,
    FileArgument,
    connected,
    guests_invites,
    say_standings,
)
from rallylog_cli.club.naming import id_in, open_tournament
from rallylog_cli.club.opening import open_on_server
from rallylog_cli.club.publishing import audit, review
from rallylog_cli.club.running import run
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.plans import plan_in, planned_length_text
from rallylog_cli.saving import save
from rallylog_cli.showing import JsonOption
from rallylog_cli.spreadsheets import CsvFileOption, csv_file_for, writing_csv
from rallylog_cli.standings import csv_rows, outdated_warning, standings_lines
from rallylog_client import Client, Reason, Refusal, Summary
from rallylog_client.toolkit import player_id


def init(file: FileArgument) -> None:
    """Write a commented tournament file that runs as it is."""
    if file.exists():
        raise Refusal(Reason.BAD_FILE, f"{file} already exists. Choose a new name.")
    key_file, name = home.folder() / "player.key", terminal.safe(file.stem).strip()[:80] or "event"
    text = (
        (files("rallylog_cli") / "tournament.toml")
        .read_text("utf-8")
        .format(
            name=tomli_w.dumps({"x": name}).removeprefix("x = ").strip(),
            organiser=player_id(home.player_key()),
            key_file=terminal.safe(str(key_file)).replace("\n", " "),
        )
    )
    save(file, text.encode())
    terminal.say(
        f"Wrote {file}. Run it: {terminal.command_line('tournament', 'run', file)}",
        planned_length_text(plan_in(file)),
        f"Keep {key_file} safe: only that key can resume the tournament or rule on it.",
    )


def invites(file: EventArgument, where: Where, as_json: JsonOption = False) -> None:
    """Print each guest's invite. It is good for the whole tournament."""
    if id := id_in(file):
        with open_tournament(id, where) as (_, shown):
            found = organising.named_invites(shown, shown.you.invites, where)
    else:
        with connected(where, plan_in(file)) as (client, plan):
            check_is_organiser(client, plan)
            found = guests_invites(client, plan, where.address)
    if as_json:
        terminal.say_json({"invites": found})
    elif found:
        terminal.say(*terminal.columns(found.items()))
    elif id:
        terminal.tell("You have no unused invite to this tournament.")
    else:
        terminal.tell("The file has no guest: an entrant with neither `bot` nor `python`.")


def standings(
    file: EventArgument,
    where: Where,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each entrant.")] = False,
    output: CsvFileOption = None,
) -> None:
    """Compute the standings, even while the tournament runs."""
    csv_file = csv_file_for(as_csv, output, as_json)
    shown = None
    if id := id_in(file):
        with open_tournament(id, where) as (client, shown):
            event = live_standings(client, shown)
    else:
        with connected(where, plan_in(file)) as (client, plan):
            event = ledger_of(client, plan).standings(plan)
    if csv_file:
        with writing_csv(csv_file) as write:
            write(csv_rows(event))
    elif shown and not as_json:
        terminal.say(*standings_lines(event) if shown.rounds else organising.entrant_lines(shown))
        terminal.say(*organising.state_lines(shown, where))
    else:
        say_standings(event, as_json)


def rematch(
    file: EventArgument,
    match: sources.MatchArgument,
    where: Where,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="It goes into the log.")],
) -> None:
    """Make a game void, and have it played again."""
    if not reason.strip():
        raise WrongUsage("--reason is empty.")
    if id := id_in(file):
        direct(id, ["replay", match], where, reason)
        return
    plan, match = plan_in(file), sources.match_id(match)
    with connected(where, plan) as (client, plan):
        check_is_organiser(client, plan)
        ledger = ledger_of(client, plan)
        game = next((game for game in ledger.games() if game.match == match), None)
        if game is None:
            raise Refusal(Reason.NO_MATCH, f"{match} is no game that counts in {plan.name}.")
        receipts.keep(client.rule(match, None, PLAY_AGAIN + reason))
    again = terminal.command_line("tournament", "run", file, *where.flags())
    terminal.say(
        f"To be played again: {ledger.describe(game.slot)}. If the runner has stopped: {again}"
    )


def warn_if_outdated(client: Client, match: Summary) -> None:
    """Warns if a ruling on this game has put out someone who is in a later round of a knockout."""
    ledger = find(client, match.created.labels["tournament"], match.creator).ledger
    if round := first_outdated_round(ledger):
        terminal.tell(outdated_warning(round))


TOURNAMENT: dict[str, Callable[..., None]] = {
    command.__name__: command for command in (init, run, invites, standings, rematch, review, audit)
}
TOURNAMENT |= {
    "open": open_on_server,
    "list": organising.list_tournaments,
    "direct": direct,
    "leave": leave,
}
