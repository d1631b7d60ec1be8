"""`rallylog duel`."""

from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from rallylog_arena.duels.toolkit import (
    SECONDS_A_TAP,
    Duel,
    DuelGame,
    Mistake,
    Tally,
    costliest_mistakes,
    playing,
    record_of,
)
from rallylog_arena.own_bots.toolkit import read_bot
from rallylog_arena.tournaments.core.toolkit import MOST_GAMES, Sprt, checked_sprt
from rallylog_cli import terminal, words
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.pairs import settings_and_labels
from rallylog_cli.showing import JsonOption
from rallylog_cli.standings import sprt_text
from rallylog_cli.worker_options import WorkerOptions
from rallylog_engine import Refusal, Setup
from rallylog_engine.toolkit import MAX_CLOCK_SECONDS, MAX_EVENTS, counted, quoted

_INTERRUPTED = 130
_USUAL_GAMES = 200
_JUDGED_GAMES = 20
_FAILURES_TOLD = 10
_LETTERS = "AB"


def duel(
    a: Annotated[str, typer.Argument(metavar="A", help="A level, module:function, or a command.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Its opponent, named in the same way.")],
    game: Annotated[str, typer.Argument(metavar="GAME", help="pickleball or dice-tennis.")],
    workers: WorkerOptions,
    pairs: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Settings, as in `new`.")
    ] = None,
    games: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**7, metavar="N", help="[default: 200, or with --sprt to a verdict]"
        ),
    ] = None,
    sprt: Annotated[
        str | None,
        typer.Option(metavar="ELO0,ELO1", help="Stop once it is clear which of these A leads by."),
    ] = None,
    clock: Annotated[
        float, typer.Option(metavar="SECONDS", help="The time limit for each tap.")
    ] = SECONDS_A_TAP,
    seed: Annotated[str, typer.Option(metavar="TEXT", help="Of the games' luck.")] = "0",
    records: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep every game here, as a record.")
    ] = None,
    mistakes: Annotated[
        int, typer.Option(min=0, max=1000, metavar="N", help="List A's costliest mistakes.")
    ] = 0,
    as_json: JsonOption = False,
) -> None:
    """Play two bots against each other with no server, and measure which is stronger.

    Games come in pairs, on the same luck with the sides swapped. Ctrl-C prints the score so far.
    """
    with as_usage():
        bots = read_bot(a, str(Path.cwd())), read_bot(b, str(Path.cwd()))
    if not 0.001 <= clock <= MAX_CLOCK_SECONDS:
        raise WrongUsage(f"--clock is from 0.001 to {MAX_CLOCK_SECONDS:,} seconds.")
    settings, labels = settings_and_labels(pairs or [])
    if labels:
        raise WrongUsage(f"`{min(labels)}` is a label, and a duel stores no match.")
    terms = Duel(bots, Setup.of(game, settings), seed, clock)
    test = None if sprt is None else _read_sprt(sprt)
    if records and any(records.glob("game-*.rally")):
        raise WrongUsage(f"{records} has an earlier duel's games. Choose another folder.")
    report, is_stopped = _Report(terms, Tally(test), records), False
    try:
        _play(report, games or (MOST_GAMES if test else _USUAL_GAMES), workers)
        if mistakes:
            with workers.executor() as executor, terminal.progress("Judging") as progress:
                found = costliest_mistakes(terms, report.first_games, executor, progress)
            report.keep_mistakes(found[:mistakes])
    except KeyboardInterrupt:
        is_stopped = True
        terminal.tell("Stopped early. This is the score so far.")
    except Refusal:
        if report.tally.games:
            terminal.tell(*report.lines())
        raise
    if as_json:
        terminal.say_json(report.as_json())
    else:
        terminal.say(*report.lines())
    if is_stopped:
        raise typer.Exit(_INTERRUPTED)


def _read_sprt(written: str) -> Sprt:
    try:
        numbers = [float(number) for number in written.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 4):
        raise WrongUsage(f"--sprt is like 0,20 or 0,20,0.05,0.05, not {quoted(written)}.")
    try:
        return checked_sprt(Sprt(*numbers))
    except Refusal as refusal:
        raise WrongUsage(refusal.message) from None


def _play(report: "_Report", games: int, workers: WorkerOptions) -> None:
    tally = report.tally
    with (
        workers.for_referees() as (executor, games_a_job),
        playing(report.duel, games, executor, games_a_job) as played,
        terminal.progress("Playing", report.so_far) as progress,
    ):
        for game in played:
            report.add(game)
            test = tally.sprt
            if test and test.accepted:
                return
            to_verdict = max(test.llr / test.lower, test.llr / test.upper) if test else 0
            progress(max(tally.games / games, to_verdict))


class _Report:
    def __init__(self, duel: Duel, tally: Tally, records: Path | None) -> None:
        self.duel, self.tally, self._records = duel, tally, records
        self.first_games: list[DuelGame] = []
        self._failures: list[dict[str, Any]] = []
        self._causes: set[str] = set()
        self._mistakes: list[dict[str, Any]] | None = None

    def add(self, game: DuelGame) -> None:
        self.tally.add(game)
        if len(self.first_games) < _JUDGED_GAMES:
            self.first_games.append(game)
        if self._records:
            self._keep(game, self._records)
        if game.failure and game.winner is not None:
            letter, (cause, traceback, *_) = _LETTERS[1 - game.winner], game.failure
            traceback = "" if cause in self._causes else traceback
            self._causes.add(cause)
            if len(self._failures) < _FAILURES_TOLD:
                terminal.tell(f"Game {game.number + 1}: {letter} {cause}")
                terminal.tell(*(f"    {line}" for line in traceback.splitlines()))
            self._failures.append(
                {"game": game.number + 1, "bot": letter, "cause": cause, "traceback": traceback}
            )

    def keep_mistakes(self, mistakes: list[Mistake]) -> None:
        """Each needs its game on disk, for the command that opens it."""
        unused = (folder for n in count(1) if not (folder := Path(f"duel-{n}")).exists())
        folder, self._mistakes = self._records or next(unused), []
        for game, judged in mistakes:
            record = self._keep(game, folder)
            self._mistakes.append(
                {
                    "game": game.number + 1,
                    "step": judged.step,
                    "tap": judged.tap,
                    "best": judged.decision.best,
                    "loss": judged.decision.loss,
                    "command": terminal.command_line("whatif", record, "--at", judged.step - 1),
                }
            )

    def _keep(self, game: DuelGame, folder: Path) -> Path:
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"game-{game.number + 1:04}.rally"
        path.write_text(record_of(self.duel, game), "utf-8")
        return path

    def so_far(self) -> str:
        return f"A {self.tally.wins[0]:,}, B {self.tally.wins[1]:,}"

    def as_json(self) -> dict[str, Any]:
        duel, tally = self.duel, self.tally
        return {
            "bots": [bot.text for bot in duel.bots],
            "game": duel.setup.game.name,
            "settings": duel.setup.settings,
            "seed": duel.seed,
            "games": tally.games,
            "wins": tally.wins,
            "unfinished": tally.unfinished,
            "pairs": tally.pairs,
            "elo": tally.elo,
            "sprt": tally.sprt,
            "failures": self._failures,
            "mistakes": self._mistakes,
        }

    def lines(self) -> Iterator[terminal.Line]:
        tally, setup = self.tally, self.duel.setup
        title = words.game_text(setup.game.name, setup.settings)
        yield terminal.heading(f"{title}: {counted(tally.games, 'game')}")
        rows = [
            [letter, bot.text, counted(wins, "win"), f"{wins / (tally.games or 1):.1%}"]
            for letter, bot, wins in zip(_LETTERS, self.duel.bots, tally.wins, strict=True)
        ]
        yield from terminal.columns(rows, right=(2, 3), indent=2)
        if elo := tally.elo:
            lost, split, won = tally.pairs
            yield f"Pairs on the same luck: A won {won:,}, B won {lost:,}, and {split:,} split."
            yield f"A's Elo against B: {elo.rating:+} (95% interval {elo.low:+} to {elo.high:+})."
        if test := tally.sprt:
            yield sprt_text(test)
        if tally.unfinished:
            yield f"{counted(tally.unfinished, 'game')} did not end in {MAX_EVENTS:,} steps."
        for letter in _LETTERS:
            causes = Counter(each["cause"] for each in self._failures if each["bot"] == letter)
            for cause, _ in causes.most_common(1):
                how = "Each time" if len(causes) == 1 else "Most often"
                yield f"{letter} forfeited {counted(causes.total(), 'game')}. {how} it {cause}"
        if self._records and tally.games:
            yield f"The games are in {self._records}."
        if self._mistakes is not None:
            yield from self._mistake_lines(self._mistakes)

    def _mistake_lines(self, mistakes: list[dict[str, Any]]) -> Iterator[terminal.Line]:
        judged = f"the first {counted(len(self.first_games), 'game')}"
        if not mistakes:
            yield f"The evaluator finds no mistake of A's in {judged}."
            return
        yield terminal.heading(f"A's costliest mistakes in {judged}, by the chance of winning lost")
        for each in mistakes:
            taps = f"`{each['tap']}`, where `{each['best']}` was better"
            yield f"  {each['loss'].game:5.1%}  game {each['game']}: {taps}"
            yield terminal.faint(f"         {each['command']}")
