"""`rallylog tournament run`."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Annotated

import typer

from rallylog_arena.tournaments.toolkit import (
    Failure,
    FileLedger,
    Plan,
    Runner,
    TournamentGame,
    check_is_organiser,
    played,
)
from rallylog_cli import receipts, terminal
from rallylog_cli.club.file_events import (
    FileArgument,
    guests_invites,
    organiser_of,
    run_by,
    say_standings,
)
from rallylog_cli.connecting import Where, address_for_guests
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.plans import plan_in, planned_length_text
from rallylog_cli.showing import JsonOption
from rallylog_cli.standings import game_text
from rallylog_cli.worker_options import WorkerOptions
from rallylog_client import Client, Unavailable

_FAREWELL_SECONDS = 3  # for guests to read the last result, before the runner's own server stops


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
    """Play the tournament, as its arbiter. Run it again, and it goes on where it was."""
    plan = plan_in(file)
    has_guests = any(entrant.is_guest for entrant in plan.entrants)
    with _venue(where, listen, has_guests) as (client, address), workers.executor() as executor:
        organiser = organiser_of(client, plan)
        check_is_organiser(client, run_by(organiser, plan))
        if organiser != plan.organiser:
            terminal.tell(f'Others find this event with `organiser = "{organiser}"` in the file.')

        def reread() -> Plan:
            return run_by(organiser, plan_in(file))

        reporter = _Reporter(client, address, where)
        connect = where.connector(client.address)
        folder = str(file.resolve().parent)
        runner = Runner(
            client, reread, executor, connect, reporter, folder, 2 * workers.chosen.count
        )
        reporter.invite(plan)
        if not plan.terms.sprt:  # Nobody knows how many games a verdict needs.
            terminal.tell(planned_length_text(plan))
        ledger = runner.run(one_round, redraw)
        say_standings(ledger.standings(reread()), as_json)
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


class _Reporter:
    def __init__(self, client: Client, address: str, where: Where) -> None:
        self.has_waited = False
        self._client, self._address = client, address
        self._flags = where.guests_flags()
        self._invited: set[str] = set()

    def invite(self, plan: Plan) -> None:
        for name, invite in guests_invites(self._client, plan, self._address).items():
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
