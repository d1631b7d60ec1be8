"""What a choice of settings does to the game, measured on games between bots."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import islice
from math import inf
from typing import Any, NamedTuple

from msgspec import Struct

from rallylog_bots.toolkit import choose, read_level
from rallylog_engine import Game, Reason, Refusal, Setup, Step
from rallylog_engine.toolkit import MAX_EVENTS, SIDES
from rallylog_replay.analysis.figures import played_rallies
from rallylog_replay.analysis.intervals import Estimate, mean_of, ratio_terms, share_of, within
from rallylog_replay.analysis.jobs import Progress, batches, in_order, no_progress
from rallylog_replay.analysis.selfplay import play

_MOST_JOBS = 200
_NAMES = {
    "shots": "shots a rally",
    "rallies": "rallies a game",
    "server_wins": "rallies won by the server",
    "first_server_wins": "games won by the first server",
}


class Measure(Struct, frozen=True):
    """`values` has one for each setup; `difference` is the second's less the first's."""

    key: str  # for programs
    name: str  # for people
    is_share: bool
    values: list[Estimate]
    difference: Estimate | None


class Simulation(Struct, frozen=True):
    games: int
    level: str
    unfinished: list[int]  # for each setup, the games that were stopped at a match's size limit
    measures: list[Measure]


class _Tally(NamedTuple):
    finished: bool
    first_server_won: bool
    rallies: int
    shots: int
    won_by_server: int
    endings: Counter[str]


def tally_of(game: Game[Any], steps: list[Step]) -> _Tally:
    rallies, winner = list(played_rallies(game, steps)), steps[-1].state.winner
    return _Tally(
        finished=winner is not None,
        first_server_won=winner == game.server(steps[0].state),
        rallies=len(rallies),
        shots=sum(rally.shots for rally in rallies),
        won_by_server=sum(rally.winner == rally.server for rally in rallies),
        endings=Counter(rally.reason for rally in rallies),
    )


def _play_games(job: tuple[Setup, str, str, range]) -> list[_Tally]:
    setup, level, seed, numbers = job
    bots = dict.fromkeys(SIDES, partial(choose, setup.game, level))
    lines = (islice(play(setup, bots, f"{seed}/{number}"), MAX_EVENTS) for number in numbers)
    return [tally_of(setup.game, list(steps)) for steps in lines]


def simulate(
    setups: Sequence[Setup],
    games: int,
    executor: Executor,
    *,
    level: str = "casual",
    seed: str = "0",
    progress: Progress = no_progress,
) -> Simulation:
    """Plays games under one setup, or under two to compare. Game n has the same luck in both."""
    if len(setups) not in (1, 2) or games < 2:
        raise Refusal(Reason.BAD_REQUEST, "A simulation needs 1 or 2 setups, and 2 games or more.")
    level = read_level(level)
    parts = batches(games, games // _MOST_JOBS + 1)
    jobs = [(setup, level, seed, numbers) for setup in setups for numbers in parts]
    tallies = [each for batch in in_order(executor, _play_games, jobs, progress) for each in batch]
    return simulation_of(tallies, games, level)


def simulation_of(tallies: list[_Tally], games: int, level: str) -> Simulation:
    """Takes the tallies of the first setup's games, followed by those of the second."""
    runs = [tallies[start : start + games] for start in range(0, len(tallies), games)]
    endings = sum((tally.endings for tally in tallies), Counter[str]())

    def share_ended(reason: str) -> Measure:
        return _measure(f"ended.{reason}", True, runs, lambda t: (t.endings[reason], t.rallies))

    measures = [
        _measure("shots", False, runs, lambda t: (t.shots, t.rallies)),
        _measure("rallies", False, runs, lambda t: (t.rallies, 1)),
        _measure("server_wins", True, runs, lambda t: (t.won_by_server, t.rallies)),
        _measure("first_server_wins", True, runs, lambda t: (t.first_server_won, t.finished)),
        *(share_ended(reason) for reason, _ in endings.most_common()),
    ]
    return Simulation(games, level, [sum(not t.finished for t in run) for run in runs], measures)


def _measure(
    key: str, is_share: bool, runs: list[list[_Tally]], ratio: Callable[[_Tally], tuple[int, int]]
) -> Measure:
    values, terms, most = [], [], 1 if is_share else inf
    for run in runs:
        tops, bottoms = zip(*map(ratio, run), strict=True)
        terms.append(ratio_terms(tops, bottoms))
        value = mean_of(terms[-1])
        if is_share and (max(bottoms) == 1 or value.low == value.high):
            # One try a game, or no spread at all: then the count says more than the spread does.
            value = share_of(sum(tops), sum(bottoms) or 1)
        values.append(within(value, 0, most))
    gap = mean_of([b - a for a, b in zip(*terms, strict=True)]) if len(runs) == 2 else None
    name = _NAMES.get(key, key.replace(".", ": "))
    return Measure(key, name, is_share, values, gap and within(gap, -most, most))
