"""Notes in the store that a bot is to act."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from rallylog_engine import Match
from rallylog_engine.toolkit import is_bot, other_side, side_of
from rallylog_server.register import item_of, time_of
from rallylog_server.stores import Store

_TERM = "bots"


class Reminder(NamedTuple):
    """Once the log has `seq` events, a bot may be waited for."""

    time: datetime
    match: str
    seq: int

    @property
    def item(self) -> str:
        return f"{item_of(self.match, self.time)}:{self.seq}"


def bot_to_answer(match: Match) -> str | None:
    """Gives the seat of the bot that is to answer an offer. A human partner answers instead."""
    if not match.offer:
        return None
    asked = [seat for seat in match.seats if side_of(seat) == other_side(match.offer.side)]
    return asked[0] if all(is_bot(match.holders.get(seat, "")) for seat in asked) else None


def bot_to_act(match: Match) -> str | None:
    """Gives the seat of the bot that is to answer an offer, or else to tap."""
    if match.ended_off_board:
        return None
    seat = match.line.state.next or ""
    return bot_to_answer(match) or (seat if is_bot(match.holders.get(seat, "")) else None)


class Reminders:
    def __init__(self, store: Store) -> None:
        self.wake_bot: Callable[[Reminder], None] = lambda reminder: None
        self._store = store

    async def write(self, match: Match) -> Reminder:
        reminder = Reminder(self._store.now(), match.id, match.seq)
        await self._store.index(reminder.item, [_TERM])
        return reminder

    async def remove(self, reminder: Reminder) -> None:
        await self._store.unindex(reminder.item, [_TERM])

    async def after(self, item: str, count: int) -> list[Reminder]:
        """Gives the oldest ones that come after an item."""
        found = []
        for each in await self._store.find_after(_TERM, item, count):
            _, match, seq = each.split(":")
            found.append(Reminder(time_of(each), match, int(seq)))
        return found
