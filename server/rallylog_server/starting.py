"""Commands that make a match: create, branch and import."""

import asyncio
import hashlib
import secrets
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Entry, Log, Match, Opening, Reason, Refusal, Seed, Unavailable, View
from rallylog_engine.toolkit import (
    NO_HASH,
    BranchPoint,
    Draft,
    branch_of,
    check_length,
    summary_of,
)
from rallylog_server import new_logs
from rallylog_server.bots.reminders import bot_to_act
from rallylog_server.cache import Cache
from rallylog_server.catalogue.clerk import all_of
from rallylog_server.logs import log
from rallylog_server.markers import Marker, Pruned
from rallylog_server.new_logs import Founding, NewGame, Start
from rallylog_server.players import invite_hash, request_reused
from rallylog_server.presenting import view_for
from rallylog_server.private import OPEN, Private
from rallylog_server.register import item_of, terms_of
from rallylog_server.sharing.quota import size_of
from rallylog_server.table import Table
from rallylog_server.uploads import Reader, Upload


class Started(Struct, frozen=True):
    view: View
    invites: dict[str, str]


class _NewLog(NamedTuple):
    """A log that is folded and not yet stored."""

    log: Log
    entries: list[Entry]
    size: int

    @classmethod
    def drafted(cls, draft: Draft) -> "_NewLog":
        new = Log()
        for match in draft.folded:
            new.add(match)
        return cls(new, draft.entries, size_of(draft.entries))

    @classmethod
    def uploaded(cls, upload: Upload, reader: Reader) -> "_NewLog":
        entries = upload.read_with(reader)
        return cls(Log(entries), entries, size_of(entries))


async def _built_in_thread(cache: Cache, build: Callable[[], _NewLog]) -> _NewLog:
    def built() -> _NewLog:
        new = build()
        cache.heavy.free_in_slices(new.log)  # It may be refused, or its caller gone.
        return new

    return await cache.heavy.in_thread(built)


async def create(cache: Cache, start: Start, game: NewGame) -> Started:
    has_card = bool(game.situation_toml)

    async def build(founding: Founding) -> _NewLog:
        def opened() -> _NewLog:
            return _NewLog.drafted(founding.open(Opening.new(game.setup())))

        return await (cache.heavy.in_thread if has_card else cache.heavy.slices.run)(opened)

    turn = cache.heavy.job(is_long=False) if has_card else nullcontext()
    return await _start(cache, start, game, turn, build, game.seed)


async def branch(
    cache: Cache, start: Start, parent_id: str, point: BranchPoint, seed: str = ""
) -> Started:
    async def build(founding: Founding) -> _NewLog:
        async with cache.table(parent_id) as parent:
            await parent.refresh_for_command()
        parent.check_exists()
        parent.viewer(start.caller.player).check_sees_all(parent.log.now, "branch")
        # Its players may tap on while the thread reads the log, so the point is fixed first.
        so_far = parent.log
        fixed = point if point.seq is not None else replace(point, seq=len(so_far))
        return await _built_in_thread(
            cache, lambda: _NewLog.drafted(founding.open(branch_of(so_far, fixed)))
        )

    start.caller.check_can_command(start.request)
    turn = cache.heavy.job(await cache.is_long(parent_id))
    return await _start(cache, start, _with_seed((parent_id, point), seed), turn, build, seed)


async def import_file(
    cache: Cache, start: Start, upload: Upload, point: BranchPoint | None, seed: str = ""
) -> Started:
    """A record, or a branch of either kind of file, becomes a new match of the caller's."""

    async def build(founding: Founding) -> _NewLog:
        if upload.is_record or point is None:
            reader = partial(new_logs.entries_from_record, founding, point)
        else:
            reader = partial(new_logs.entries_from_archive, founding, point)
        return await _built_in_thread(cache, partial(_NewLog.uploaded, upload, reader))

    turn = cache.heavy.job(upload.is_long)
    if upload.is_record or point:
        asked = _with_seed((upload.digest(), point), seed)
        return await _start(cache, start, asked, turn, build, seed)
    async with turn:
        return await _import_archive(cache, start, upload)


def _with_seed(asked: tuple[object, ...], seed: str) -> tuple[object, ...]:
    """A request with no seed keeps the fingerprint that release 1.0.0 gave it."""
    return (*asked, seed) if seed else asked


async def _import_archive(cache: Cache, start: Start, upload: Upload) -> Started:
    reading = partial(_NewLog.uploaded, upload, new_logs.entries_in_archive)
    new = await _built_in_thread(cache, reading)
    match, player = new.log.now, start.caller.player
    async with cache.table(match.id) as table:
        await table.refresh()
        private = Private(item_of(match.id, cache.store.now()))
        if marker := table.marker:
            if marker.summary.hash != match.hash:
                raise Pruned(marker, Reason.ID_IN_USE)
            private = marker.private  # The very same log brings a pruned match back as it was.
        if table.log or not await _store_new(cache, table, player, private, new):
            await _confirm_log(table)
        if table.log.last_hash != match.hash:
            raise Refusal(
                Reason.ID_IN_USE,
                f"This store already has a different log under the id {match.id}. "
                "Branch the file to play on from it, or import it into another store.",
            )
        return Started(view_for(table.log.now, table.viewer(player), start.detail), {})


async def _start(
    cache: Cache,
    start: Start,
    asked: object,
    turn: AbstractAsyncContextManager[None],
    build: Callable[[Founding], Awaitable[_NewLog]],
    chosen_seed: str = "",
) -> Started:
    """Makes the match, or answers a repeat. It holds `turn` while it builds and stores a log."""
    caller = start.caller
    caller.check_can_command(start.request)
    check_length("The seed", chosen_seed)
    match_id = caller.match_id(start.request)
    request = msgspec.json.encode([asked, start.seating, start.labels], order="deterministic")
    fingerprint = hashlib.sha256(request).hexdigest()

    if await _is_unused(cache, match_id):
        async with turn:
            seed = Seed(chosen_seed or secrets.token_hex(32), salt=secrets.token_hex(16))
            founding = Founding(start, seed, bool(chosen_seed), cache.store.now())
            # Not under the match's lock: a request may name its own match as the parent.
            new = await build(founding)
            codes = _invites(start, new.log.now)
            hashes = {seat: invite_hash(code) for seat, code in codes.items()}
            hashes |= dict.fromkeys(start.seating.open_to_anyone(new.log.now.setup), OPEN)
            private = Private(item_of(match_id, founding.time), seed, hashes, fingerprint)
            async with cache.table(match_id) as table:
                if await _store_new(cache, table, caller.player, private, new):
                    return _started(start, table, new.log.now)
            del new

    async with cache.table(match_id) as table:
        await _confirm_log(table)
        if table.private.imported or table.log.now.first.player != caller.player:
            raise Refusal(Reason.ID_IN_USE, f"Another match has the id {match_id}. Try again.")
        if table.private.fingerprint != fingerprint:
            raise request_reused()
        opening = partial(table.log.caused_by, caller.player, start.request)
        last = (await cache.heavy.slices.run(opening))[-1]
        bots = start.seating.levels(last.setup)  # They sat down next.
        return _started(start, table, table.log.at(last.seq + len(bots)))


async def _confirm_log(table: Table) -> None:
    """A log that seemed to be in the way may be one that only a replaced primary has."""
    await table.refresh_for_command()
    if not table.log:
        raise Unavailable("The store changed while the match was being made. Send it again.")


async def _is_unused(cache: Cache, match_id: str) -> bool:
    """Refuses the id of a pruned match, since an id is never used twice."""
    length, private = await asyncio.gather(
        cache.store.length(match_id), cache.store.private(match_id)
    )
    if not length and (marker := Marker.decode(private)):
        raise Pruned(marker, Reason.ID_IN_USE)
    return not length


def _started(start: Start, table: Table, match: Match) -> Started:
    view = view_for(match, table.viewer(start.caller.player, match), start.detail)
    return Started(view, _invites(start, match))


def _invites(start: Start, match: Match) -> dict[str, str]:
    others = {*match.holders, *start.seating.open_to_anyone(match.setup)}
    return start.invites([seat for seat in match.seats if seat not in others])


async def _store_new(
    cache: Cache, table: Table, player: str, private: Private, new: _NewLog
) -> bool:
    """Gives False if another log got there first."""
    await cache.quota.check_new_log(player, new.size)
    # The register first: an item with no log is skipped, but a log with no item would be lost.
    _, intent = await all_of(
        [
            cache.store.index(private.listed_as, terms_of(summary_of(new.log.now), private)),
            cache.clerk.note(table.id, len(new.log), new.log.last_hash),
        ]
    )
    needs_a_bot = not private.imported and bot_to_act(new.log.now)
    reminder = await cache.reminders.write(new.log.now) if needs_a_bot else None
    append = cache.store.append(table.id, 0, NO_HASH, new.entries, private.encode())
    if not await cache.quota.count(player, new.size, append):
        cache.clerk.withdraw(intent)
        return False
    table.private = private
    table.replace_log(new.log)
    cache.clerk.finish(intent, table)
    if reminder:
        cache.reminders.wake_bot(reminder)
    first = new.log.now.first
    log.info("match stored", match=table.id, request=first.request, game=new.log.now.created.game)
    return True
