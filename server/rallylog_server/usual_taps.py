"""The usual tap, carried out with no task, no future and no waiting for a lock.

How this works. Nearly every tap is for a cached match that nothing else is using, is legal, and
needs nothing stored but its events. It is decided as its frame is read, and its match is held
until the store calls back. So the taps of a frame are decided in one loop, appended in one batch
and answered in one loop. Any other tap goes the way of all commands, in `playing.py`.
"""

from collections.abc import Callable

from msgspec import Struct

from rallylog_engine import Refusal
from rallylog_engine.toolkit import Draft
from rallylog_server import playing
from rallylog_server.bots.reminders import bot_to_act
from rallylog_server.cache import Cache
from rallylog_server.playing import Answer, Command
from rallylog_server.sharing.heavy import LONG_EVENTS
from rallylog_server.sharing.quota import size_of
from rallylog_server.stores.store import Appended
from rallylog_server.table import Table
from rallylog_server.tally import TALLY
from rallylog_server.tip import NeedsWholeLog


class UsualTap(Struct, frozen=True):
    """Call `append`. Then call `finish` if the store says True, or else `go_on`.

    The table is held from `append` on. Release it last.
    """

    cache: Cache
    table: Table
    command: Command
    act: Callable[[Draft], None]
    draft: Draft
    size: int

    @classmethod
    def of(cls, cache: Cache, command: Command, text: str) -> "UsualTap | None":
        """Decides the tap. Gives None, and has changed nothing, if it is not a usual one."""

        def act(draft: Draft) -> None:
            draft.tap(text)

        table = cache.table(command.match) if cache.has(command.match) else None
        if not table or table.is_held or not (known := table.known):
            return None
        if known.now.seq > LONG_EVENTS or cache.outages.is_behind_for(known.now):
            return None
        try:
            command.caller.check_can_command(command.request)
            draft, earlier = playing.decide(cache, table, command, act)
            if earlier or draft.match.result or bot_to_act(draft.match):
                return None
            cache.quota.check_command(command.caller.player, size := size_of(draft.entries))
        except (Refusal, NeedsWholeLog):
            return None
        return cls(cache, table, command, act, draft, size)

    def append(self, then: Callable[[Appended], None]) -> None:
        cache, table = self.cache, self.table
        last = table.known.now
        table.is_held = True
        cache.quota.add(self.command.caller.player, self.size)
        cache.store.append_soon(table.id, last.seq, last.hash, self.draft.entries, then)

    def finish(self) -> Answer:
        playing.keep(self.cache, self.table, self.draft)
        return playing.answer_to(self.cache, self.table, self.command, self.draft.folded)

    async def go_on(self, appended: Appended) -> Answer:
        """Raises the store's failure, or decides again if another server got there first."""
        self.cache.quota.add(self.command.caller.player, -self.size)
        if isinstance(appended, Exception):
            raise appended
        TALLY.conflicts += 1
        await self.table.refresh_for_command()
        return await playing.append(self.cache, self.table, self.command, self.act, is_fresh=True)
