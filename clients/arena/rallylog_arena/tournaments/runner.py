"""Running a tournament. All that it must remember is in the matches, so it may be killed."""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from dataclasses import dataclass
from math import inf
from typing import Protocol

from rallylog_arena.own_bots.failures import Failure
from rallylog_arena.threads import in_thread
from rallylog_arena.tournaments import callables, seats
from rallylog_arena.tournaments.arbiter import Arbiter
from rallylog_arena.tournaments.core.toolkit import (
    PLAY_AGAIN,
    Slot,
    TournamentGame,
    due,
    first_outdated_round,
    is_between_rounds,
    is_finished,
)
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.finding import (
    check_follows,
    check_is_organiser,
    find_planned,
)
from rallylog_arena.tournaments.plan import Plan
from rallylog_arena.tournaments.starting import bots_game, create_games, has_only_bots, seat_passes
from rallylog_client import Client, Reason, Refusal, Summary, Unavailable
from rallylog_client.toolkit import all_together, calls

_PAUSE_SECONDS = 0.1  # after an outage
_CLOCK_SECONDS = 0.5  # between looks at the clocks, since taps are not in the feed
_OUTAGE_SECONDS = 2.0  # A look at the games that takes this long counts as an outage.
_QUICK_BOTS = ("random", "casual")  # They think for less time than it takes to store a tap.
_MOST_GAMES_IN_A_JOB = 128
_MOST_OPEN_GAMES = 512  # between bots. A server's cache has room for these.


class Reporter(Protocol):
    def round_drawn(self, ledger: FileLedger) -> None: ...

    def nothing_to_redraw(self) -> None: ...

    def game_waits(self, ledger: FileLedger, game: TournamentGame) -> None: ...

    def game_ended(self, ledger: FileLedger, game: TournamentGame) -> None: ...

    def function_failed(self, name: str, failure: Failure) -> None: ...

    def outage(self, refusal: Unavailable | None) -> None:
        """Reports that an outage has begun, or with None that it is over."""


@dataclass
class Runner:
    """Plays an event, reading its plan before each round, with `at_once` jobs at most.

    A job plays a game between built-in bots for a few seconds, or many such games if the bots are
    quick. A game that is not over by then is given to another job.
    """

    client: Client
    read_plan: Callable[[], Plan]
    executor: Executor
    connect: seats.Connect
    reporter: Reporter
    folder: str = "."  # of the entrants' modules
    at_once: int = 8

    def __post_init__(self) -> None:
        self._name = self.read_plan().name
        self._loadable: set[str] = set()
        self._impatient = self.client.with_patience(0)  # An outage must not go unnoticed.
        self._arbiter = Arbiter(self._impatient)
        self._open: dict[Slot, TournamentGame] = {}
        self._jobs: dict[Slot, list[Future[None]]] = {}
        self._functions: dict[Slot, dict[str, callables.Playing]] = {}
        self._news: Future[None] | None = None
        self._job_size = max(1, min(_MOST_GAMES_IN_A_JOB, _MOST_OPEN_GAMES // self.at_once))

    def run(self, one_round: bool = False, redraw: bool = False) -> FileLedger:
        """Plays to the end of the event, or of one round. It waits for a server that goes away."""
        self._load(self.client)
        if redraw:
            self._take_back()
        if not is_finished(self._ledger.following(plan := self._plan())):
            self._check_callables(plan)
        drawn = len(self._ledger.sheets)
        this_round = drawn + 1 if is_between_rounds(self._ledger) else drawn
        try:
            while True:
                try:
                    self._run_up_to(this_round if one_round else inf)
                except Unavailable as refusal:
                    self.reporter.outage(refusal)
                    self._load(self.client.with_patience(None))
                    self.reporter.outage(None)
                    time.sleep(_PAUSE_SECONDS)
                except Refusal as refusal:
                    if refusal.reason is not Reason.TOO_FAST:
                        raise
                    time.sleep(_PAUSE_SECONDS)
                    self._load(self.client.with_patience(None))
                else:
                    return self._ledger
        finally:
            for slot in [*self._functions]:
                self._clear(slot)

    def _take_back(self) -> None:
        """Takes back a knockout's outdated rounds. The next game that is created stores that."""
        ledger, plan = self._ledger, self._plan()
        if (round := first_outdated_round(ledger)) is None:
            self.reporter.nothing_to_redraw()
            return
        self._check_callables(plan)
        ledger.take_back(round)
        while is_between_rounds(ledger):
            if not self._draw_round():
                cause = "By the results, no game is left to draw. Rule on the later games instead."
                raise Refusal(Reason.BAD_SETTING, cause)
        if first := next(due(ledger), None):
            create_games(self.client, ledger, [first])
        for game in self._open.values():
            if game not in ledger.games():
                self.client.rule(game.match, None, f"{PLAY_AGAIN}its round was drawn again.")
        self._load(self.client)

    def _run_up_to(self, last_round: float) -> None:
        is_fresh = True  # The ledger is reloaded after play, since a ruling may have come.
        while True:
            while self._play():
                is_fresh = False
            can_draw = is_fresh or (
                self._ledger.terms.format == "round-robin" and has_only_bots(self._ledger)
            )
            if can_draw and len(self._ledger.sheets) < last_round and self._draw_round():
                continue
            if is_fresh:
                return
            self._load(self._impatient)
            is_fresh = True

    def _plan(self) -> Plan:
        if (plan := self.read_plan()).name != self._name:
            raise Refusal(Reason.BAD_FILE, "The file's `name` changed while its event was running.")
        return plan

    def _check_callables(self, plan: Plan) -> None:
        """A function that is missing must stop the runner, and not forfeit game after game."""
        for entrant in plan.entrants:
            is_needed = not (entrant.is_bot or entrant.is_guest or entrant.name in plan.withdrawn)
            if is_needed and entrant.player not in self._loadable:
                callables.check_loads(entrant.player, self.folder, plan.terms.allowance)
                self._loadable.add(entrant.player)

    def _load(self, client: Client) -> None:
        plan = self._plan()
        check_is_organiser(client, plan)
        self._ledger, _, self._lookout = find_planned(client, plan)
        self._ledger.extend_sprt(plan)
        for game in self._ledger.games():
            if game.result and game.slot in self._open:  # It ended just before an outage.
                self.reporter.game_ended(self._ledger, game)
        self._open = {game.slot: game for game in self._ledger.games() if not game.result}
        for slot in self._jobs.keys() - self._open.keys():
            self._clear(slot)
        self._arbiter.forget()

    def _draw_round(self) -> bool:
        plan = self._plan()
        check_follows(plan, self._ledger)
        if not self._ledger.draw(plan):
            return False
        self._check_callables(plan)
        self.reporter.round_drawn(self._ledger)
        return True

    def _play(self) -> bool:
        """Starts what can be started, and looks at what is under way. False if nothing is."""
        self._create_due_games()
        unseated = [game for game in self._open.values() if game.slot not in self._jobs]
        self._hand_out([game for game in unseated if self._ledger.is_between_bots(game.slot)])
        for game in unseated:
            if game.slot not in self._jobs:
                self._seat(game)
        if not self._open:
            return False
        self._wait_for_news()
        self._look_at([slot for slot in self._open if not self._is_with_a_worker(slot)])
        return True

    def _wait_for_news(self) -> None:
        """Waits until a bot is done, the feed tells of a game, or the clocks need a look."""
        awaited = {
            job
            for slot, jobs in self._jobs.items()
            for job in jobs
            if not job.done() or self._ledger.is_between_bots(slot)
        }
        if not all(map(self._ledger.is_between_bots, self._open)):
            if self._news is None or self._news.done():
                self._news = in_thread(self._lookout.wait, _CLOCK_SECONDS)
            awaited.add(self._news)
        wait(awaited, _CLOCK_SECONDS, FIRST_COMPLETED)

    def _create_due_games(self) -> None:
        """Creates the games that have room. Anyone but a built-in bot has one game at a time."""
        ledger, postponed = self._ledger, set()
        busy = {entrant for slot in self._open for entrant in ledger.entrants_in(slot).values()}
        most, chosen = self.at_once * self._job_size, []
        room = most - sum(map(self._room_for, self._open))
        for slot in due(ledger, each_at_most=most):
            if (slot.round, slot.pairing) in postponed:
                continue
            people = {each for each in ledger.entrants_in(slot).values() if not each.is_bot}
            if people & busy or (not people and room <= 0):
                postponed.add((slot.round, slot.pairing))
            else:
                chosen.append(slot)
                busy |= people
                room -= self._room_for(slot)
        create_games(self._impatient, ledger, chosen)
        self._open |= {slot: ledger.attempts[slot] for slot in chosen}

    def _room_for(self, slot: Slot) -> int:
        """Gives how much of a job's size a game takes up."""
        if not self._ledger.is_between_bots(slot):
            return 0
        is_quick = all(e.player in _QUICK_BOTS for e in self._ledger.entrants_in(slot).values())
        # An SPRT must not have many games under way when its verdict comes.
        return 1 if is_quick and not self._ledger.terms.sprt else self._job_size

    def _hand_out(self, games: list[TournamentGame]) -> None:
        """Gives games between built-in bots to the workers."""
        quick = [game for game in games if self._room_for(game.slot) == 1]
        shares = [[game] for game in games if self._room_for(game.slot) > 1]
        shares += [quick[n : n + self._job_size] for n in range(0, len(quick), self._job_size)]
        for share in shares:
            own = [bots_game(self.client, self._ledger, game) for game in share]
            job = self.executor.submit(seats.play_bots, self.connect, own)
            self._jobs |= {game.slot: [job] for game in share}

    def _is_with_a_worker(self, slot: Slot) -> bool:
        return self._ledger.is_between_bots(slot) and not self._jobs[slot][0].done()

    def _seat(self, game: TournamentGame) -> None:
        """Seats the runner's own side of a game that has a guest, a function or a command."""
        slot, own = game.slot, seat_passes(self.client, self._ledger, game)
        entrants = self._ledger.entrants_in(slot)
        self._jobs[slot], self._functions[slot] = [], {}
        for side, seat in own.items():
            if entrants[side].is_bot:
                patient = self.client.with_key(seat.key).with_patience(None)
                # Not on the executor, where waiting for a person would hold up the bots' games.
                self._jobs[slot].append(in_thread(seats.play_bot, patient, seat))
            else:
                self._functions[slot][side] = callables.Playing(self.connect, seat, self.folder)
        if len(own) < 2:
            self.reporter.game_waits(self._ledger, game)

    def _look_at(self, slots: list[Slot]) -> None:
        for slot in slots:
            self._look_at_bots(slot)
            self._look_at_functions(slot)
        asked = time.monotonic()
        questions = [calls.summary(self._open[slot].match) for slot in slots]
        matches = all_together(self._impatient, questions)
        if time.monotonic() - asked > _OUTAGE_SECONDS:
            self._arbiter.forget()
        for slot, match in zip(slots, matches, strict=True):
            self._follow_up(slot, match)

    def _follow_up(self, slot: Slot, match: Summary) -> None:
        self._ledger.add(match)
        game = self._open[slot] = self._ledger.attempts[slot]
        if game.result:
            del self._open[slot]
            self._clear(slot)
            self.reporter.game_ended(self._ledger, game)
        elif self._ledger.is_between_bots(slot):
            self._clear(slot)  # so that it is handed out again
        else:
            self._arbiter.watch_over(self._ledger, game)

    def _look_at_bots(self, slot: Slot) -> None:
        """Raises what the game's job has raised, unless a full log was the cause."""
        job = next((job for job in self._jobs.get(slot, []) if job.done()), None)
        if job is None or (failure := job.exception()) is None:
            return
        games = [self._open[each] for each, jobs in self._jobs.items() if job in jobs]
        for game in games:
            self._clear(game.slot)  # so that it is seated again
        if isinstance(failure, Refusal) and failure.reason is Reason.LOG_GONE:
            raise Unavailable("The store has lost a bot's seat.")
        if isinstance(failure, Unavailable):
            raise Unavailable(f"A bot cannot play. {failure.message}")
        if not (isinstance(failure, Refusal) and any(map(self._arbiter.ends_if_full, games))):
            raise failure

    def _look_at_functions(self, slot: Slot) -> None:
        for side, playing in [*self._functions.get(slot, {}).items()]:
            if (failure := playing.failure()) is None:
                continue
            if failure.is_seat_lost:
                self._clear(slot)
                raise Unavailable("The store has lost a bot's seat.")
            game, name = self._open[slot], self._ledger.entrants_in(slot)[side].name
            if not self._arbiter.ends_if_full(game):
                self._arbiter.rule_forfeit(game, side, f"{name} {failure.cause}")
                self.reporter.function_failed(name, failure)
            self._functions[slot].pop(side).stop()

    def _clear(self, slot: Slot) -> None:
        self._jobs.pop(slot, None)
        for playing in self._functions.pop(slot, {}).values():
            playing.stop()
