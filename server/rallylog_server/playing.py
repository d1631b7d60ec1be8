"""Commands on a match that exists. Each takes effect once, whichever servers it is sent to.

How this works. A command is decided from what the server has cached, which may be out of date.
If it gives new events, the store appends them only if the log still ends where the cache does, so
the usual tap takes one round trip. A refusal or a repeat appends nothing, and so nothing checks it.
It counts only once the cache has been refreshed and the command has been decided again.
"""

import re
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from rallylog_engine import (
    Detail,
    Match,
    Outage,
    Reason,
    Refusal,
    SeatMoved,
    SeenEvent,
    Tapped,
    View,
)
from rallylog_engine.toolkit import Cause, Draft, is_bot, quoted, seen_event, with_outage
from rallylog_server.bots.reminders import bot_to_act
from rallylog_server.cache import Cache
from rallylog_server.logs import log
from rallylog_server.players import Caller, invite_hash, request_reused
from rallylog_server.presenting import view_for
from rallylog_server.private import OPEN, Private
from rallylog_server.register import holder_term
from rallylog_server.sharing.heavy import LONG_EVENTS
from rallylog_server.sharing.quota import size_of
from rallylog_server.table import Seen, Table, kept_changing
from rallylog_server.tally import TALLY
from rallylog_server.tip import NeedsWholeLog

_MOST_CONFLICTS = 50
_PLAYER_ID = re.compile("[0-9a-f]{64}")


class Command(Struct, frozen=True, gc=False):
    """What all commands have in common."""

    caller: Caller
    request: str
    match: str
    seen: Seen | None = None
    detail: Detail = Detail.POSITION


class Answer(Struct, frozen=True):
    view: View
    events: list[SeenEvent]


async def join(cache: Cache, command: Command, code: str, open_seat: str = "") -> Answer:
    command.caller.check_can_command(command.request)
    # Held throughout, or a tap sent just after the join could overtake it.
    async with cache.table(command.match) as table:
        await table.refresh_for_command()
        table.check_exists()
        invites, wanted = table.private.invites, invite_hash(code)
        invited = [seat for seat in table.log.now.seats if invites.get(seat) == wanted]
        if not invited and (code.strip() or OPEN not in invites.values()):
            raise Refusal(Reason.BAD_INVITE, f"That is not an invite to match {table.id}.")

        def sit(draft: Draft) -> None:
            player = command.caller.player
            draft.sit(invited or _open_seat(table.private, draft.match, player, open_seat))

        await cache.store.index(table.private.listed_as, [holder_term(command.caller.player)])
        return await append(cache, table, command, sit, is_fresh=True)


def _open_seat(private: Private, match: Match, player: str, wanted: str) -> tuple[str, ...]:
    """Gives the open seat that the player takes, or none if they have sat down already."""
    named = match.setup.seats_named(wanted) if wanted else match.seats
    if set(named).intersection(match.seats_of(player)):
        return ()
    if not (seats := private.open_seats(named)):
        raise Refusal(Reason.BAD_INVITE, f"Seat {named[0]} needs an invite.")
    if not (free := tuple(seat for seat in seats if seat not in match.holders)):
        raise Refusal(Reason.SEAT_TAKEN, "Someone else has already taken that seat.")
    return free[:1]


async def answer_offer(cache: Cache, command: Command, accept: bool) -> Answer:
    def answer(draft: Draft) -> None:
        # Otherwise an offer could be swapped for a larger one just as it is accepted.
        if (
            command.seen
            and cache.table(command.match).log.at(command.seen.seq).offer != draft.match.offer
        ):
            raise Refusal(Reason.STALE, "The offer has changed since you last saw it.")
        draft.answer_offer(accept)

    return await carry_out(cache, command, answer)


async def claim(cache: Cache, command: Command) -> Answer:
    """Another server may have died just now, and the late side's connection with it."""
    command.caller.check_can_command(command.request)
    async with cache.table(command.match) as table:
        await table.refresh_for_command()
        if table.log and (deadline := table.log.now.deadline):
            deadline += cache.outages.excused(table.log.now)
            if deadline < cache.store.now():
                await cache.outages.wait_for_beats_after(deadline)
        return await append(cache, table, command, Draft.claim, is_fresh=True)


async def move_seat(cache: Cache, command: Command, seat: str, to: str) -> Answer:
    command.caller.check_can_command(command.request)
    if not _PLAYER_ID.fullmatch(player := to.strip().lower()):
        raise Refusal(Reason.BAD_REQUEST, f"A player id is 64 hex digits, not {quoted(to)}.")
    return await carry_out(cache, command, lambda draft: draft.move_seat(seat, player))


async def carry_out(cache: Cache, command: Command, act: Callable[[Draft], None]) -> Answer:
    command.caller.check_can_command(command.request)
    async with cache.table(command.match) as table:
        return await append(cache, table, command, act)


async def append(
    cache: Cache,
    table: Table,
    command: Command,
    act: Callable[[Draft], None],
    is_fresh: bool = False,
) -> Answer:
    """Carries out a command on a table that the caller holds."""
    for _ in range(_MOST_CONFLICTS):
        if table.known and cache.outages.is_behind_for(table.known.now):
            await cache.outages.catch_up()
        try:
            deciding = partial(decide, cache, table, command, act)
            is_long = len(table.log) > LONG_EVENTS  # An undo or a repeat may walk all of it.
            draft, earlier = await cache.heavy.slices.run(deciding) if is_long else deciding()
        except (Refusal, NeedsWholeLog):
            if is_fresh:
                raise
        else:
            if draft.entries and not earlier:
                if await _store(cache, table, draft):
                    return answer_to(cache, table, command, draft.folded)
            elif is_fresh:
                TALLY.repeats += bool(earlier)
                return answer_to(cache, table, command, earlier)
        await table.refresh_for_command()
        is_fresh = True
    log.warning("too many conflicts", match=command.match)
    raise kept_changing()


async def _store(cache: Cache, table: Table, draft: Draft) -> bool:
    last, new = table.known.now, draft.match
    player, size = new.event.player, size_of(draft.entries)
    reminder = None
    if is_bot(player):
        player = new.first.player  # What a bot stores counts as its match's creator's.
    elif bot_to_act(new):
        reminder = await cache.reminders.write(new)
    was_over, is_over = last.result is not None, new.result is not None
    if was_over or not is_over:  # A match can always be ended.
        cache.quota.check_command(player, size)
    intent = None
    if was_over or is_over or new.holders is not last.holders:
        intent = await cache.clerk.note(table.id, new.seq, new.hash)
    if type(moved := new.event.body) is SeatMoved:
        await cache.store.index(table.private.listed_as, [holder_term(moved.to)])
    appending = cache.store.append(table.id, last.seq, last.hash, draft.entries)
    if not await cache.quota.count(player, size, appending):
        TALLY.conflicts += 1
        if intent:
            cache.clerk.withdraw(intent)
        return False
    keep(cache, table, draft)
    if reminder:
        cache.reminders.wake_bot(reminder)
    if intent:
        cache.rounds.forget(table.id)
        cache.clerk.finish(intent, table)
    return True


def keep(cache: Cache, table: Table, draft: Draft) -> None:
    """Adds events to the cache once the store has them."""
    if _changes_rallies(table.known.now, draft):
        cache.rounds.rallies_changed(table.id)
    table.add(draft.folded)
    TALLY.taps += type(_as_asked(draft.folded)[0].event.body) is Tapped


def _as_asked(folded: list[Match]) -> list[Match]:
    """Gives a command's events without the outage that the server may have put before them."""
    return folded[1:] if type(folded[0].event.body) is Outage else folded


def _changes_rallies(last: Match, draft: Draft) -> bool:
    for match in draft.folded:
        if match.line.state.rally:
            return True
    return draft.match.line.number < last.line.number


def decide(
    cache: Cache, table: Table, command: Command, act: Callable[[Draft], None]
) -> tuple[Draft, list[Match]]:
    """Gives the command's events, and those that it has already caused if this is a repeat."""
    table.check_exists()
    if (seed := table.private.seed) is None:
        raise Refusal(
            Reason.READ_ONLY, f"Match {table.id} is an imported archive. Branch it to play on."
        )
    cause = Cause(command.caller.player, command.request, cache.store.now())
    known = table.known
    earlier = known.caused_by(cause.player, cause.request)
    if not earlier:
        _check_not_stale(table, command.seen)
        draft = Draft(known.now, cause, seed, known.given_luck)
        if known.now.times:
            draft.excuse(cache.outages.excused(known.now, cause.time))
        act(draft)
        if table.tip and draft.match.line is known.now.line:
            raise NeedsWholeLog  # Anything but a tap may depend on earlier steps.
        return draft, []
    # A true repeat, carried out again from where it was, gives the same events.
    asked = _as_asked(earlier)
    try:
        draft = Draft(table.log.at(asked[0].seq - 1), cause, seed, table.log.given_luck)
        act(draft)
    except Refusal:
        raise request_reused() from None
    if [m.event.body for m in draft.folded] != [m.event.body for m in asked]:
        raise request_reused()
    return draft, earlier


def _check_not_stale(table: Table, seen: Seen | None) -> None:
    if seen is None:
        return
    table.check_has(seen)
    if (changed := table.known.now.line_seq) > seen.seq:
        raise Refusal(
            Reason.STALE,
            f"The line has changed: you last saw event {seen.seq}, and event {changed} came since.",
        )


def answer_to(cache: Cache, table: Table, command: Command, folded: list[Match]) -> Answer:
    """Shows the match as the caller could see it then, so that a repeat gets the same."""
    match = folded[-1] if folded else table.log.now
    if command.detail is Detail.RECEIPT:  # The busiest callers' choice. It needs no viewer.
        return Answer(View(match.id, match.seq, match.hash), [])
    viewer = table.viewer(command.caller.player, match)
    view = view_for(match, viewer, command.detail)
    if view.deadline:
        view = with_outage(view, cache.outages.excused(match))
    return Answer(view, [seen_event(m, viewer) for m in folded])
