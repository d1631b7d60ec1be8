"""What the director rules by itself: a flag that has fallen, and a player who has not come.

A player has come once they have tapped. Until then the allowance counts in place of their clock,
and what the wait took from their bank is given back. Outages and pauses count for neither.
"""

import asyncio
from collections.abc import Callable, Mapping
from datetime import datetime, timedelta

from msgspec.structs import replace

from rallylog_arena.tournaments.core.toolkit import NO_SHOW
from rallylog_engine import Log, Match, Reason, Refusal, Tapped
from rallylog_engine.toolkit import MAX_EVENTS, Draft, is_bot, other_side, side_of
from rallylog_host.club.games import act_on
from rallylog_host.handlers import PASSING
from rallylog_replay.tournaments.toolkit import ClubGame, TournamentState
from rallylog_server.toolkit import Cache

_LAST_SEQ = MAX_EVENTS - 4  # The longest command would not fit after it.
_LEAST_GIVEN_BACK = timedelta(seconds=5)
_SOON = timedelta(seconds=0.2)
_AT_LEISURE = timedelta(hours=1)


class Arbiter:
    """It counts an allowance only from `since`, as there may have been no server until then."""

    def __init__(self, cache: Cache, since: datetime) -> None:
        self._cache = cache
        self._since = since
        self._attended: set[str] = set()  # the matches that everyone has come to

    def is_needed_before(self, match: Match, time: datetime) -> bool:
        if match.result or match.id not in self._attended or match.seq >= _LAST_SEQ:
            return True
        return match.deadline is not None and match.deadline < time

    async def watch_over(
        self, state: TournamentState, to_void: Mapping[str, str]
    ) -> list[datetime]:
        """Gives when to look again at each game in play, unless it is paused."""
        looks = [self._look_at(state, game, to_void.get(game.match)) for game in state.live_games]
        times = []
        for outcome in await asyncio.gather(*looks, return_exceptions=True):
            if isinstance(outcome, Refusal) and outcome.reason not in PASSING:
                times.append(self._now() + _SOON)  # A tap or another server came first.
            elif isinstance(outcome, BaseException):
                raise outcome
            elif outcome:
                times.append(outcome)
        return times

    async def _look_at(
        self, state: TournamentState, game: ClubGame, void_as: str | None
    ) -> datetime | None:
        if not (log := self._cache.table(game.match).log):
            return self._now() + _AT_LEISURE  # It is parked, or could not be created yet.
        match, first_taps = log.now, _first_taps(log)
        if match.result:
            return self._now()
        if match.seq >= _LAST_SEQ:  # Some settings let nobody ever score.
            void_as = f"It reached the limit of {MAX_EVENTS:,} events."
        if void_as:
            return await self._act(state, match, lambda draft: draft.rule(None, void_as))
        if gone := _withdrawn_sides(state, game, first_taps):
            return await self._rule_out(state, game, match, gone, "withdrawn")
        if match.id not in self._attended:
            await self._give_back_waits(state, log, first_taps)
            match = log.now
            if _people_in(match) <= first_taps.keys():
                self._attended.add(match.id)
        return await self._keep_time(state, game, match, first_taps)

    async def _keep_time(
        self, state: TournamentState, game: ClubGame, match: Match, first_taps: Mapping[str, Match]
    ) -> datetime | None:
        if not match.times or match.times.paused:
            return None
        seat = match.line.state.next or ""
        if is_bot(player := match.holders.get(seat, "")):
            return self._now() + _AT_LEISURE  # A built-in bot is late only if its server is.
        timed, allowance = match, state.terms.allowance
        if player not in first_taps:
            times = match.times.giving(side_of(seat), timedelta(seconds=allowance))
            timed = replace(match, times=times, clock_from=max(match.clock_from, self._since))
        if deadline := await self._deadline_to_come(timed):
            return deadline
        if player in first_taps:
            return await self._act(state, match, Draft.claim)
        return await self._rule_out(state, game, match, [side_of(seat)], f"after {allowance:g} s")

    async def _deadline_to_come(self, match: Match) -> datetime | None:
        """Gives None once the deadline has passed, and no outage can turn out to have moved it."""
        outages, plain = self._cache.outages, match.deadline or self._now() + _AT_LEISURE
        await outages.catch_up()
        if (deadline := plain + outages.excused(match)) < self._now():
            await outages.wait_for_beats_after(deadline)
            deadline = plain + outages.excused(match)
        return deadline if deadline >= self._now() else None

    async def _give_back_waits(
        self, state: TournamentState, log: Log, first_taps: Mapping[str, Match]
    ) -> None:
        for tapped in first_taps.values():
            before, request = log.at(tapped.seq - 1), f"came/{tapped.seq}"
            if not (before.deadline and before.times and before.created.bank_ms):
                continue
            waited = min(tapped.event.time, before.deadline) - before.clock_from
            is_worth_it = waited >= min(_LEAST_GIVEN_BACK, before.times.left(before.times.turn))
            if waited and is_worth_it and not log.caused_by(state.director, request):
                give = _giving(before.times.turn, max(waited.total_seconds(), 0.001))
                await act_on(self._cache, state, tapped.id, request, give)

    async def _rule_out(
        self, state: TournamentState, game: ClubGame, match: Match, absent: list[str], why: str
    ) -> datetime:
        names = " and ".join(state.entrant(game.sides[side]).name for side in absent)
        winner = other_side(absent[0]) if len(absent) == 1 else None
        reason = f"{NO_SHOW}{names}, {why}."
        return await self._act(state, match, lambda draft: draft.rule(winner, reason))

    async def _act(
        self, state: TournamentState, seen: Match, act: Callable[[Draft], None]
    ) -> datetime:
        def unless_overtaken(draft: Draft) -> None:
            if draft.match.hash != seen.hash:
                raise Refusal(Reason.STALE, "The match has changed.")
            act(draft)

        await act_on(self._cache, state, seen.id, f"after/{seen.hash[:16]}", unless_overtaken)
        return self._now()

    def _now(self) -> datetime:
        return self._cache.store.now()


def _giving(side: str, seconds: float) -> Callable[[Draft], None]:
    return lambda draft: draft.add_time(side, seconds)


def _people_in(match: Match) -> set[str]:
    return {player for player in match.holders.values() if not is_bot(player)}


def _first_taps(log: Log) -> dict[str, Match]:
    """Gives the match after each person's first tap, by who holds that seat now."""
    holders, people, found = log.now.holders, _people_in(log.now), dict[str, Match]()
    for match in log:
        if len(found) == len(people):
            break
        body = match.event.body
        is_copied = match.is_opening(match.event)
        if isinstance(body, Tapped) and not is_copied and holders[body.seat] in people:
            found.setdefault(holders[body.seat], match)
    return found


def _withdrawn_sides(
    state: TournamentState, game: ClubGame, first_taps: Mapping[str, Match]
) -> list[str]:
    """One who withdraws in the middle of a game may still finish it."""
    playing = {side_of(match.line.by or "") for match in first_taps.values()}
    withdrawn = [side for side, number in game.sides.items() if state.entrant(number).withdrawn_by]
    return [side for side in withdrawn if side not in playing]
