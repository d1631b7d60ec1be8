"""What comes of a duel: its score, its records, and the first bot's mistakes."""

from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple

from rallylog_arena.duels.games import A, Duel, DuelGame, bot_on, side_played_by
from rallylog_arena.own_bots.failures import printable
from rallylog_arena.tournaments.core.ratings import Elo, SprtState, elo_of_pairs, sprt_after
from rallylog_arena.tournaments.core.terms import LONGEST_NAME, Sprt
from rallylog_engine import Opening
from rallylog_engine.toolkit import Viewer, settle_labels, view_of_step
from rallylog_replay import write_record
from rallylog_replay.analysis.toolkit import JudgedTap, Progress, costliest_of_line, in_order


class Tally:
    """The score so far. It is given the games in their order."""

    def __init__(self, test: Sprt | None = None) -> None:
        self.games = self.unfinished = 0
        self.wins = [0, 0]
        self.pairs = [0, 0, 0]  # those in which A won no game, one and both
        self._test = test
        self._first_winner: int | None = None

    def add(self, game: DuelGame) -> None:
        self.games += 1
        if game.winner is None:
            self.unfinished += 1
        else:
            self.wins[game.winner] += 1
        if game.number % 2 == 0:
            self._first_winner = game.winner
        elif None not in (winners := (self._first_winner, game.winner)):
            self.pairs[winners.count(A)] += 1

    @property
    def elo(self) -> Elo | None:
        return elo_of_pairs(self.pairs) if any(self.pairs) else None

    @property
    def sprt(self) -> SprtState | None:
        return sprt_after(self._test, self.pairs) if self._test else None


def record_of(duel: Duel, game: DuelGame) -> str:
    names = {
        label: printable(duel.bots[bot_on(side, game.number)].text)[:LONGEST_NAME]
        for label, side in (("south", "S"), ("north", "N"))
    }
    line = duel.line(game.number, game.taps)
    opening = Opening(duel.setup, line, settle_labels(names), result=game.ended_off_board)
    why = f"\n# The loser {game.failure.cause}\n" if game.failure else ""
    return write_record(opening) + why


class Mistake(NamedTuple):
    game: DuelGame
    judged: JudgedTap


def costliest_mistakes(
    duel: Duel, games: Sequence[DuelGame], executor: Executor, progress: Progress
) -> list[Mistake]:
    """Lists A's graded decisions in these games, by the chance of the game that each lost."""
    judged = in_order(executor, _graded, [(duel, game) for game in games], progress)
    found = [Mistake(game, tap) for taps, game in zip(judged, games, strict=True) for tap in taps]
    return sorted(found, key=lambda mistake: -mistake.judged.decision.loss.game)


def _graded(job: tuple[Duel, DuelGame]) -> list[JudgedTap]:
    duel, game = job
    seats = duel.setup.seats_named(side_played_by(A, game.number))
    steps, viewer = duel.line(game.number, game.taps).since(0), Viewer(seats, seats)
    line = [view_of_step(duel.setup, step, viewer) for step in steps]
    return [tap for tap in costliest_of_line(duel.setup.game, line, seats) if tap.decision.grade]
