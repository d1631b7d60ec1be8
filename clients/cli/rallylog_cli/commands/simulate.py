"""`rallylog simulate`."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from rallylog_arena.duels.toolkit import lines_against_itself
from rallylog_arena.own_bots.toolkit import BotName, read_bot
from rallylog_cli import terminal, words
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.pairs import settings_and_labels
from rallylog_cli.showing import JsonOption
from rallylog_cli.worker_options import WorkerOptions
from rallylog_engine import Setup
from rallylog_engine.toolkit import MAX_EVENTS, counted, every_setting
from rallylog_replay import analysis
from rallylog_replay.analysis import Estimate, Measure, Simulation
from rallylog_replay.analysis.toolkit import simulation_of, tally_of


def simulate(
    game: Annotated[str, typer.Argument(metavar="GAME", help="pickleball or dice-tennis.")],
    workers: WorkerOptions,
    pairs: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="Settings, as in `new`.")
    ] = None,
    games: Annotated[int, typer.Option(min=2, max=10**7, metavar="N")] = 200,
    vs: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Compare with this change. May be repeated."),
    ] = None,
    level: Annotated[
        str,
        typer.Option(
            "--level",
            "--bot",
            metavar="BOT",
            help="On both sides: a level, module:function, or a command.",
        ),
    ] = "casual",
    seed: Annotated[str, typer.Option(metavar="TEXT", help="Of the games' luck.")] = "0",
    as_json: JsonOption = False,
) -> None:
    """Let bots play many games, and measure rally length, the server's edge and how rallies end."""
    with as_usage():
        bot = read_bot(level, str(Path.cwd()))
    base, change = _settings(pairs), _settings(vs)
    setups = [Setup.of(game, base), *([Setup.of(game, base | change)] if change else [])]
    found = _simulated(bot, setups, games, seed, workers)
    if as_json:
        settings = [setup.settings for setup in setups]
        about = {"game": setups[0].game.name, "settings": settings, "seed": seed}
        terminal.say_json(about | msgspec.to_builtins(found))
        return
    title = words.game_text(setups[0].game.name, setups[0].settings)
    terminal.say(
        terminal.heading(f"{title}: {games:,} games between {bot.text} bots, 95% intervals")
    )
    rows = [_row(measure) for measure in found.measures]
    if change:
        # One setting can change another's default.
        first, second = (every_setting(setup.game.name, setup.settings) for setup in setups)
        changed = [name for name, text in second.items() if text != first[name]] or list(change)
        names = [" ".join(f"{name}={each[name]}" for name in changed) for each in (first, second)]
        rows.insert(0, ["", *map(terminal.faint, names), terminal.faint("difference")])
    terminal.say(*terminal.columns(rows, indent=2))
    if change:
        terminal.say(terminal.faint("  * more than chance. Both had the same luck, game for game."))
    if stopped := sum(found.unfinished):
        terminal.say(f"  {counted(stopped, 'game')} did not end in {MAX_EVENTS:,} steps.")


def _simulated(
    bot: BotName, setups: list[Setup], games: int, seed: str, workers: WorkerOptions
) -> Simulation:
    if bot.kind == "level":
        with workers.executor() as executor, terminal.progress("Playing") as progress:
            return analysis.simulate(
                setups, games, executor, level=bot.text, seed=seed, progress=progress
            )
    tallies = []
    with (
        workers.for_referees() as (executor, games_a_job),
        terminal.progress("Playing") as progress,
    ):
        for setup in setups:
            with lines_against_itself(bot, setup, seed, games, executor, games_a_job) as lines:
                for line in lines:
                    tallies.append(tally_of(setup.game, line.since(0)))
                    progress(len(tallies) / (games * len(setups)))
    return simulation_of(tallies, games, bot.text)


def _settings(pairs: list[str] | None) -> dict[str, str]:
    settings, labels = settings_and_labels(pairs or [])
    if labels:
        raise WrongUsage(f"`{min(labels)}` is a label, and a simulation stores no match.")
    return settings


def _row(measure: Measure) -> list[terminal.Line]:
    def text(estimate: Estimate, sign: str = "") -> str:
        scale, unit, digits = (100, "%", 1) if measure.is_share else (1, "", 2)
        p, low, high = (f"{scale * x:{sign}.{digits}f}" for x in msgspec.structs.astuple(estimate))
        return f"{p + unit:>6} ({low} to {high})"

    row: list[terminal.Line] = [measure.name, *map(text, measure.values)]
    if gap := measure.difference:
        mark = " *" if gap.low > 0 or gap.high < 0 else ""
        row.append(text(gap, "+") + mark)
    return row
