"""Where a tournament's agenda is worked out, so that no tap waits for it."""

from functools import partial

from rallylog_host.analysis.lanes import Lane
from rallylog_host.club.agenda import Agenda, agenda_of, draw_of
from rallylog_host.club.bulletins import off_the_loop
from rallylog_replay.tournaments.toolkit import TournamentState
from rallylog_server.toolkit import Cache

_MOST_ON_A_THREAD = 16  # entrants. A larger Swiss is worth the start of a process.


class Drawing:
    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._lane = Lane()

    async def agenda(self, state: TournamentState) -> Agenda:
        """Gives the agenda, with the next round among its events if that is due."""
        agenda = await off_the_loop(self._cache, state, partial(agenda_of, state))
        if not agenda.is_draw_due:
            return agenda
        draw = partial(draw_of, state)
        if state.terms.format == "swiss" and len(state.entrants) > _MOST_ON_A_THREAD:
            return Agenda([await self._lane.call(draw)], {})
        return Agenda([await off_the_loop(self._cache, state, draw)], {})

    async def close(self) -> None:
        await self._lane.close()
