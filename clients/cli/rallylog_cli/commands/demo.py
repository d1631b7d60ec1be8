"""`rallylog demo`: the whole tour, played for real on whichever store or server is asked for."""

import os
import secrets
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import typer

from rallylog_arena import Bot, play_out
from rallylog_cli import boards, home, receipts, terminal
from rallylog_cli.commands.audit import verdict_lines, verdict_on
from rallylog_cli.commands.reading import rally_lines
from rallylog_cli.commands.whatif import comparison_lines
from rallylog_cli.connecting import Where
from rallylog_cli.failures import REFUSED
from rallylog_cli.pages import save_page
from rallylog_cli.sources import OpenMatch
from rallylog_client import Client, Detail, NewMatch, View, new_key
from rallylog_engine import CHANCE
from rallylog_engine.toolkit import find_game, side_of
from rallylog_host.workers.toolkit import Workers
from rallylog_replay.analysis.toolkit import JudgedTap, costliest_of_line, what_if_after
from rallylog_replay.toolkit import rallies_of, rally_of

_SETTINGS = {"level": "advanced", "format": "doubles"}
_LABELS = {"event": "rallylog demo"}
_SOUTH, _NORTH = ["S1", "S2"], ["N1", "N2"]
_ROLLOUTS = 60


def demo(
    where: Where,
    points: Annotated[int, typer.Option(min=1, max=99, metavar="N", help="To win the game.")] = 5,
    seed: Annotated[
        str, typer.Option(metavar="TEXT", help="Choose the luck.  [default: new each time]")
    ] = "",
) -> None:
    """Watch two bots play over gRPC, with an undo, a replay, a what-if, a branch and an audit."""
    with where.connect() as south, where.client(south.address, new_key()) as north:
        tour = _Tour(south, north, seed or secrets.token_hex(8))
        _chapter(1, "Two clients play Advanced doubles over gRPC: `strong` against `casual`")
        settings = _SETTINGS | {"points": str(points)}
        rules = find_game("pickleball").rules_version
        made = south.create(
            "pickleball",
            settings,
            labels=_LABELS,
            seats=_SOUTH,
            undo="free",
            seed=seed,
            rules=rules,
        )
        tour.seat_north(made)
        terminal.say(f"Match {made.match}, on the server at {south.address}.")
        _chapter(2, "An undo is one more event, and the same card comes again")
        tour.undo_a_draw(made.view)
        _chapter(3, "They play on to the end")
        end = tour.play_out(made.match)
        source = OpenMatch(south, made.match)
        terminal.say(*boards.draw(source.setup, end))
        line = source.line(Detail.POSITION)
        rally = _a_rally_worth_seeing(line)
        _chapter(4, f"Rally {rally}, replayed from the log")
        terminal.say(*rally_lines(line, rally_of(line, rally)))
        _chapter(5, "What if the side that lost it had played otherwise?")
        step = tour.compare_taps(source, line, rally)
        _chapter(6, f"A branch from rally {rally}, with fresh luck, played to another end")
        branch = south.branch(made.match, rally=rally, luck="fresh", seats=_SOUTH, labels=_LABELS)
        tour.seat_north(branch)
        other_end = tour.play_out(branch.match)
        for name, view in (("original", end), ("branch", other_end)):
            terminal.say(f"{name:>8} {view.match}: {view.score} after {view.step} steps")
        _chapter(7, "The audit of both logs")
        verdicts = {m: verdict_on(m, lambda: south, []) for m in (made.match, branch.match)}
        for match, verdict in verdicts.items():
            terminal.say(*verdict_lines(match, verdict))
        _chapter(8, "A page to step through and to share")
        save_page(source, page := home.made_folder() / "demo.html")
        terminal.say(f"Open {page.as_uri()}")
    if not all(verdict.ok for verdict in verdicts.values()):
        raise typer.Exit(REFUSED)
    _suggest(made.match, rally, step, where)


def _chapter(number: int, title: str) -> None:
    if number > 1:
        terminal.say()
    terminal.say(terminal.heading(f"{number}. {title}"))


class _Tour:
    def __init__(self, south: Client, north: Client, seed: str) -> None:
        self._south, self._north, self._seed = south, north, seed

    def seat_north(self, made: NewMatch) -> None:
        for seat in _NORTH:
            self._north.join(made.invites[seat])

    def _bots(self, match: str) -> tuple[Bot, Bot]:
        summary = self._south.summary(match)
        return Bot(summary, "strong", self._seed), Bot(summary, "casual", self._seed)

    def undo_a_draw(self, view: View) -> None:
        south, north = self._bots(view.match)
        while view.by != CHANCE or "power" not in (view.tap or ""):
            client, bot = (self._south, south) if view.next in _SOUTH else (self._north, north)
            seat, tap = view.next, bot(view)
            view = client.tap(view, tap)
        terminal.say(f"  {seat} taps `{tap}` and gets `{view.tap}`, which is step {view.step}.")
        view = client.undo(view)
        terminal.say(f"  {seat} takes it back: event {view.seq} cuts the line to step {view.step}.")
        view = client.tap(view, tap)
        terminal.say(f"  {seat} taps `{tap}` again and gets `{view.tap}`.")

    def play_out(self, match: str) -> View:
        (south_bot, north_bot), pool = self._bots(match), ThreadPoolExecutor(1)
        north = pool.submit(play_out, self._north, match, north_bot)
        pool.shutdown(wait=False)  # On Ctrl-C its client is closed, which ends it.
        receipts.keep(end := play_out(self._south, match, south_bot))
        north.result()
        return end

    def compare_taps(self, source: OpenMatch, line: list[View], rally: int) -> int:
        """Shows a what-if for the costliest shot of the rally's loser, and gives its step."""
        shots, game = _losers_open_shots(line, rally_of(line, rally)), source.setup.game

        def interest(judged: JudgedTap) -> tuple[bool, bool]:
            return judged.step in shots, bool(line[judged.step - 1].aims)

        step = max(costliest_of_line(game, line, rally=rally), key=interest).step - 1
        study = what_if_after(game, line, step, rollouts=_ROLLOUTS, seed=self._seed)
        with Workers(1).executor() as executor:
            terminal.say(*comparison_lines(study.run(executor), step, most=5))
        return step


def _a_rally_worth_seeing(line: list[View]) -> int:
    """Picks a rally of about 30 steps. It is a late one, so that the branch ends soon."""
    rallies = dict(enumerate(rallies_of(line), 1))
    late = [number for number in rallies if len(rallies) // 2 <= number < len(rallies)]
    telling = [number for number in late if _losers_open_shots(line, rallies[number])]
    return min(telling or late, key=lambda number: abs(len(rallies[number]) - 30))


def _losers_open_shots(line: list[View], steps: range) -> list[int]:
    """Gives the steps at which the rally's loser chose among shots that were not faults."""
    ending = line[steps[-1]].rally

    def is_one(before: View) -> bool:
        sound = [aim for aim in before.aims if aim.color != "gray"]
        is_losers = ending and before.next and side_of(before.next) != ending.winner
        return len(sound) > 1 and bool(is_losers)

    return [step for step in steps if is_one(line[step - 1])]


def _suggest(match: str, rally: int, step: int, where: Where) -> None:
    commands = [
        ("replay", match, "--rally", rally),
        ("show", match, "--at", step),
        ("whatif", match, "--at", step),
        ("review", match),
        ("branch", match, "--rally", rally, "--bot", "N=strong"),
        ("export", match, "-o", "demo.rally"),
        ("play",),
    ]
    terminal.say("", terminal.heading("Try next"))
    if not shutil.which("rallylog") and (activate := Path(sys.prefix, "bin", "activate")).exists():
        terminal.say(f"  source {shlex.quote(os.path.relpath(activate))}")
    terminal.say(*["  " + terminal.command_line(*each, *where.flags()) for each in commands])
    store = ["--store", where.store] if where.store else []
    terminal.say("", "Or play in a browser, with friends on their phones if you add --network:")
    terminal.say("  " + terminal.command_line("web", *store))
