"""`rallylog tournament …`."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import msgspec
import tomli_w
import typer
from rich.text import Text

from rallylog_arena.tournaments.toolkit import (
    INDEX,
    PLAY_AGAIN,
    Failure,
    FileLedger,
    Plan,
    Proof,
    Runner,
    Standings,
    TournamentGame,
    check_is_organiser,
    find,
    first_outdated_round,
    invite_codes,
    is_a_servers_site,
    ledger_of,
    live_standings,
    played,
    prove_folder,
    prove_on_server,
    prove_site,
    prove_tournament,
    publish_tournament,
    write_site,
)
from rallylog_cli import home, receipts, sources, terminal
from rallylog_cli.club import organising
from rallylog_cli.club.directing import direct
from rallylog_cli.club.entering import leave
from rallylog_cli.club.naming import id_in, open_tournament
from rallylog_cli.club.opening import open_on_server
from rallylog_cli.connecting import Where, address_for_guests
from rallylog_cli.failures import REFUSED, WrongUsage, as_usage
from rallylog_cli.plans import plan_in, planned_length_text
from rallylog_cli.saving import save
from rallylog_cli.showing import JsonOption
from rallylog_cli.spreadsheets import CsvFileOption, csv_file_for, writing_csv
from rallylog_cli.standings import csv_rows, game_text, outdated_warning, standings_lines
from rallylog_cli.worker_options import WorkerOptions
from rallylog_client import Client, Invite, Reason, Refusal, Summary, Unavailable
from rallylog_client.toolkit import player_id
from rallylog_engine.toolkit import counted

FileArgument = Annotated[Path, typer.Argument(metavar="FILE", help="The tournament's TOML file.")]
EventArgument = Annotated[
    Path, typer.Argument(metavar="FILE|ID", help="The tournament's file, or its id on a server.")
]

_FAREWELL_SECONDS = 3  # for guests to read the last result, before the runner's own server stops


def _organiser(client: Client, plan: Plan) -> str:
    """Gives the plan's organiser. If that is the main key, the key used here runs a new event."""
    if plan.organiser != player_id(home.player_key()) or plan.organiser == client.player:
        return plan.organiser
    has_begun = find(client, plan.name, plan.organiser).ledger.sheets
    return plan.organiser if has_begun else client.player


def _run_by(organiser: str, plan: Plan) -> Plan:
    return msgspec.structs.replace(plan, organiser=organiser)


@contextmanager
def _connected(where: Where, plan: Plan) -> Iterator[tuple[Client, Plan]]:
    with where.connect() as client:
        yield client, _run_by(_organiser(client, plan), plan)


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
        f"Keep {key_file} safe: only that key can resume the event or rule on its games.",
    )


def run(
    file: FileArgument,
    workers: WorkerOptions,
    where: Where,
    one_round: Annotated[
        bool, typer.Option("--round", help="Only one round: that in progress, or else the next.")
    ] = False,
    redraw: Annotated[
        bool,
        typer.Option(
            "--redraw", help="First draw again a knockout's rounds that a ruling outdated."
        ),
    ] = False,
    listen: Annotated[
        str | None,
        typer.Option(metavar="HOST:PORT", help="Without --server, where guests connect."),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Play the event, as its arbiter. Run it again at any time, and it goes on where it was."""
    plan = plan_in(file)
    has_guests = any(entrant.is_guest for entrant in plan.entrants)
    with _venue(where, listen, has_guests) as (client, address), workers.executor() as executor:
        organiser = _organiser(client, plan)
        check_is_organiser(client, _run_by(organiser, plan))
        if organiser != plan.organiser:
            terminal.tell(f'Others find this event with `organiser = "{organiser}"` in the file.')

        def reread() -> Plan:
            return _run_by(organiser, plan_in(file))

        reporter = _Reporter(client, address, where)
        connect = where.connector(client.address)
        folder = str(file.resolve().parent)
        runner = Runner(
            client, reread, executor, connect, reporter, folder, 2 * workers.chosen.count
        )
        if not plan.terms.sprt:  # Nobody knows how many games a verdict needs.
            terminal.tell(planned_length_text(plan))
        reporter.invite(plan)
        ledger = runner.run(one_round, redraw)
        _say_standings(ledger.standings(reread()), as_json)
        if reporter.has_waited and not where.address:
            time.sleep(_FAREWELL_SECONDS)


@contextmanager
def _venue(where: Where, listen: str | None, has_guests: bool) -> Iterator[tuple[Client, str]]:
    """Gives the organiser's client, and the address for invites."""
    if listen and where.address:
        raise WrongUsage("Give --listen or --server, not both: a server has its own address.")
    with ExitStack() as stack:
        with as_usage():
            if listen or (has_guests and not where.address):
                own = (
                    where.own_server(listen) if listen else where.own_server_for_guests("127.0.0.1")
                )
                bound = stack.enter_context(own)
                near = bound.replace("0.0.0.0", "127.0.0.1").replace("[::]", "[::1]")
                client, address = stack.enter_context(where.client(near)), address_for_guests(bound)
            else:
                client = stack.enter_context(where.connect())
                address = client.address
        yield client, address


def _invites(client: Client, plan: Plan, address: str | None) -> dict[str, str]:
    guests = [e for e in plan.entrants if e.is_guest and e.name not in plan.withdrawn]
    return {
        name: str(Invite("event", code, address))
        for guest in guests
        for name, code in invite_codes(client, plan.name, guest).items()
    }


class _Reporter:
    def __init__(self, client: Client, address: str, where: Where) -> None:
        self.has_waited = False
        self._client, self._address = client, address
        self._flags = where.guests_flags()
        self._invited: set[str] = set()

    def invite(self, plan: Plan) -> None:
        for name, invite in _invites(self._client, plan, self._address).items():
            if name not in self._invited:
                self._invited.add(name)
                terminal.tell(
                    f"Invite for {name}: {terminal.command_line('join', invite, *self._flags)}"
                )

    def round_drawn(self, ledger: FileLedger) -> None:
        self.invite(ledger.as_plan())
        terminal.tell(terminal.heading(f"Round {len(ledger.sheets)}"))

    def game_waits(self, ledger: FileLedger, game: TournamentGame) -> None:
        self.has_waited = True
        terminal.tell(terminal.faint(f"  {game_text(played(ledger, game))}"))

    def game_ended(self, ledger: FileLedger, game: TournamentGame) -> None:
        receipts.keep(ledger.matches[game.slot])
        terminal.tell(f"  {game_text(played(ledger, game))}")

    def function_failed(self, name: str, failure: Failure) -> None:
        terminal.tell(f"  {name} {failure.cause}")
        for line in failure.traceback.splitlines():
            terminal.tell(f"    {line}")

    def nothing_to_redraw(self) -> None:
        terminal.tell("No ruling has outdated a round of a knockout, so none is drawn again.")

    def outage(self, refusal: Unavailable | None) -> None:
        back = "The server is back. No clock was charged meanwhile."
        terminal.tell(f"{refusal.message} Waiting for it." if refusal else back)


def _say_standings(event: Standings, as_json: bool) -> None:
    if as_json:
        terminal.say_json(event)
    else:
        terminal.say(*standings_lines(event))


def invites(file: EventArgument, where: Where, as_json: JsonOption = False) -> None:
    """Print each guest's invite, which is good for the whole event."""
    if id := id_in(file):
        with open_tournament(id, where) as (_, shown):
            found = organising.named_invites(shown, shown.you.invites, where)
    else:
        with _connected(where, plan_in(file)) as (client, plan):
            check_is_organiser(client, plan)
            found = _invites(client, plan, where.address)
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
    """Compute the standings, even while the event runs."""
    csv_file = csv_file_for(as_csv, output, as_json)
    shown = None
    if id := id_in(file):
        with open_tournament(id, where) as (client, shown):
            event = live_standings(client, shown)
    else:
        with _connected(where, plan_in(file)) as (client, plan):
            event = ledger_of(client, plan).standings(plan)
    if csv_file:
        with writing_csv(csv_file) as write:
            write(csv_rows(event))
    elif shown and not as_json:
        terminal.say(*standings_lines(event) if shown.rounds else organising.entrant_lines(shown))
        terminal.say(*organising.state_lines(shown, where))
    else:
        _say_standings(event, as_json)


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
    with _connected(where, plan) as (client, plan):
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


def review(
    file: EventArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The site's folder.")
    ],
    workers: WorkerOptions,
    where: Where,
) -> None:
    """Write the event as a static site.

    It has the standings, luck and skill, highlights, and every game with its log.
    """
    if id := id_in(file):
        with (
            where.connect() as client,
            workers.executor() as executor,
            terminal.progress("Reviewing") as progress,
        ):
            event = publish_tournament(client, id, output, executor, save, progress)
    else:
        with _connected(where, plan_in(file)) as (client, plan), workers.executor() as executor:
            ledger = ledger_of(client, plan)
            with terminal.progress("Reviewing") as progress:
                event = write_site(client, ledger, plan, output, executor, save, progress)
    terminal.say(f"Reviewed {counted(len(event.games), 'game')}. Open {output / INDEX}")


def audit(
    source: Annotated[
        Path,
        typer.Argument(metavar="DIR|FILE|ID", help="A review's folder, or a file or id."),
    ],
    workers: WorkerOptions,
    where: Where,
    as_json: JsonOption = False,
) -> None:
    """Check every log, and that the standings follow from them."""
    with workers.executor() as executor, terminal.progress("Auditing") as progress:
        if source.is_dir():
            prove = prove_site if is_a_servers_site(source) else prove_folder
            found = prove(source, executor, receipts.kept, progress)
        elif id := id_in(source):
            with where.connect() as client:
                found = prove_tournament(client, id, executor, receipts.kept, progress)
        else:
            with _connected(where, plan_in(source)) as (client, plan):
                found = prove_on_server(client, plan, executor, receipts.kept, progress)
    if as_json:
        terminal.say_json(msgspec.to_builtins(found))
    else:
        terminal.say(*_proof_lines(found))
    if not found.ok:
        raise typer.Exit(REFUSED)


def _proof_lines(found: Proof) -> Iterator[Text]:
    logs = counted(found.matches, "log")
    verdict = ("ok.", "bold green") if found.ok else ("FAILED.", "bold red")
    if found.unchecked and not found.failures:
        verdict = ("cannot be checked.", "bold yellow")
    yield Text.assemble(
        f"{found.tournament}: ", verdict, f" The standings follow from {logs}." * found.ok
    )
    for title, style, findings in (
        ("Failure", "red", found.failures),
        ("Not checked", "yellow", found.unchecked),
        ("Ruling", "cyan", found.rulings),
        ("Note", "yellow", found.notes),
    ):
        for each in findings:
            yield Text.assemble(
                (f"  {title}: ", style), f"{each.match}: " if each.match else "", each.text
            )


TOURNAMENT: dict[str, Callable[..., None]] = {
    command.__name__: command for command in (init, run, invites, standings, rematch, review, audit)
}
TOURNAMENT |= {
    "open": open_on_server,
    "list": organising.list_tournaments,
    "direct": direct,
    "leave": leave,
}
