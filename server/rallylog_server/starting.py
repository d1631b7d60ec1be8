"""Commands that make a match: create, branch and import."""

import asyncio
import hashlib
import secrets
from collections.abc import Awaitable, Callable
from functools import partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Detail, Log, Match, Reason, Refusal, Setup, View
from rallylog_engine.commands import Cause
from rallylog_engine.events import NO_HASH, Entry, UndoPolicy
from rallylog_engine.game import side_of
from rallylog_engine.limits import MAX_TEXT, check_length
from rallylog_engine.luck import Seed
from rallylog_engine.opening import BranchPoint, Opening, branch_of, branch_of_record, open_match
from rallylog_engine.views import view_of
from rallylog_replay import Archive, built_in_card, read_card, read_record
from rallylog_replay.auditing import audited_log
from rallylog_server.cache import Cache
from rallylog_server.listing import index_item, index_terms
from rallylog_server.logs import log
from rallylog_server.players import MIN_SECRET, Caller, invite_hash
from rallylog_server.playing import request_reused
from rallylog_server.private import Private
from rallylog_server.table import Table


# A request's fingerprint leaves defaults out, so a field added later changes no earlier one.
class Seating(Struct, frozen=True, omit_defaults=True):
    seats: tuple[str, ...] = ()
    no_seat: bool = False
    invites: dict[str, str] = {}
    undo: UndoPolicy | None = None
    clock: float | None = None


class Start(Struct, frozen=True):
    """What all commands that make a match have in common."""

    caller: Caller
    request: str
    seating: Seating = Seating()
    labels: dict[str, str] = {}
    detail: Detail = Detail.POSITION


class NewGame(Struct, frozen=True, omit_defaults=True):
    game: str
    settings: dict[str, str]
    seed: str = ""
    situation: str = ""
    situation_toml: str = ""
    rules: int | None = None

    def setup(self) -> Setup:
        if self.situation_toml:
            card = read_card(self.situation_toml.encode(), "The card", self.situation or "card")
        elif self.situation:
            card = built_in_card(self.situation)
        else:
            return Setup.of(self.game, self.settings, rules=self.rules)
        return card.setup(self.game, self.settings, self.rules)


class Started(Struct, frozen=True):
    view: View
    invites: dict[str, str]


async def create(cache: Cache, start: Start, game: NewGame) -> Started:
    async def opening() -> Opening:
        check_length("The seed", game.seed)
        return Opening.new(game.setup())

    return await _start(cache, start, game, opening, game.seed)


async def branch(cache: Cache, start: Start, parent_id: str, point: BranchPoint) -> Started:
    async def opening() -> Opening:
        async with cache.table(parent_id) as parent:
            await parent.refresh_for_command()
        parent.check_exists()
        parent.viewer(start.caller.player).check_sees_all(parent.log.now, "branch")
        return branch_of(parent.log, point)

    return await _start(cache, start, (parent_id, point), opening)


async def import_record(
    cache: Cache, start: Start, data: bytes, point: BranchPoint | None
) -> Started:
    def opening() -> Opening:
        whole = read_record(data, "The record").opening
        return branch_of_record(whole, point) if point else whole

    asked = hashlib.sha256(data).digest(), point
    return await _start(cache, start, asked, lambda: asyncio.to_thread(opening))


async def import_archive(
    cache: Cache, start: Start, data: bytes, point: BranchPoint | None
) -> Started:
    def read() -> Log:
        return audited_log(Archive(data, "The archive"))

    if point:
        asked = hashlib.sha256(data).digest(), point
        return await _start(
            cache, start, asked, lambda: asyncio.to_thread(lambda: branch_of(read(), point))
        )
    start.caller.check_can_command(start.request)
    archived = await asyncio.to_thread(read)
    match = archived.now
    async with cache.table(match.id) as table:
        await table.refresh()
        private = Private(index_item(match.id, cache.store.now()))
        is_new = not table.log and await _store_new(
            cache, table, private, list(archived), list(archived.entries())
        )
        if not is_new:
            await table.refresh_for_command()
        if table.log.last_hash != match.hash:
            raise Refusal(
                Reason.ID_IN_USE,
                f"This store already has a different log under the id {match.id}. "
                "Branch the file to play on from it, or import it into another store.",
            )
        return Started(view_of(table.log.now, table.viewer(start.caller.player), start.detail), {})


async def _start(
    cache: Cache,
    start: Start,
    asked: object,
    find_opening: Callable[[], Awaitable[Opening]],
    chosen_seed: str = "",
) -> Started:
    caller = start.caller
    caller.check_can_command(start.request)
    match_id = caller.match_id(start.request)
    request = msgspec.json.encode([asked, start.seating, start.labels], order="deterministic")
    fingerprint = hashlib.sha256(request).hexdigest()

    async with cache.table(match_id) as table:
        await table.refresh()
        is_repeat = bool(table.log)
    # Not under the lock: a request may name its own match as the parent.
    opening = None if is_repeat else await find_opening()

    async with cache.table(match_id) as table:
        is_new = opening and await _open(cache, table, start, opening, chosen_seed, fingerprint)
        if not is_new:
            await table.refresh_for_command()
        table.check_exists()
        if table.private.imported or table.log.now.first.player != caller.player:
            raise Refusal(Reason.ID_IN_USE, f"Another match has the id {match_id}. Try again.")
        if table.private.fingerprint != fingerprint:
            raise request_reused()
        match = table.log.caused_by(caller.player, start.request)[-1]
        view = view_of(match, table.viewer(caller.player, match), start.detail)
        return Started(view, _invites(start, match.seats, match.seats_of(caller.player)))


async def _open(
    cache: Cache, table: Table, start: Start, opening: Opening, chosen_seed: str, fingerprint: str
) -> bool:
    all_seats = opening.setup.seats
    seats = _creator_seats(start.seating, opening.setup)
    seed = Seed(chosen_seed or secrets.token_hex(32), salt=secrets.token_hex(16))
    cause = Cause(start.caller.player, start.request, cache.store.now())
    drafting = partial(
        open_match,
        table.id,
        replace(opening, labels=opening.labels | start.labels),
        cause,
        seed,
        seats=seats,
        undo=start.seating.undo or ("free" if seats == all_seats else "fair"),
        seed_chosen=bool(chosen_seed),
        clock=start.seating.clock,
    )
    draft = await asyncio.to_thread(drafting) if opening.line.number else drafting()
    invites = {seat: invite_hash(code) for seat, code in _invites(start, all_seats, seats).items()}
    private = Private(index_item(table.id, cause.time), seed, invites, fingerprint)
    return await _store_new(cache, table, private, draft.folded, draft.entries)


async def _store_new(
    cache: Cache, table: Table, private: Private, folded: list[Match], entries: list[Entry]
) -> bool:
    """False if another log got there first."""
    # The index first: an item with no log is skipped, but a log with no item would be lost.
    await cache.store.index(private.listed_as, index_terms(folded[-1], private))
    if not await cache.store.append(table.id, 0, NO_HASH, entries, private.encode()):
        return False
    table.log, table.tip, table.private = Log(), None, private
    table.add(folded)
    first = folded[0]
    log.info("match stored", match=table.id, request=first.event.request, game=first.created.game)
    return True


def _creator_seats(seating: Seating, setup: Setup) -> tuple[str, ...]:
    all_seats = setup.seats
    invited, wanted = (
        {seat for name in names for seat in setup.seats_named(name)}
        for names in (seating.invites, seating.seats)
    )
    named = tuple(seat for seat in all_seats if seat in wanted)
    if named and (seating.no_seat or wanted & invited):
        raise Refusal(Reason.BAD_REQUEST, "A seat cannot be both taken and left to someone else.")
    if not all(MIN_SECRET <= len(code.strip()) <= MAX_TEXT for code in seating.invites.values()):
        raise Refusal(
            Reason.BAD_REQUEST, f"An invite code has {MIN_SECRET} to {MAX_TEXT} characters."
        )
    if named or seating.no_seat:
        return named
    return tuple(seat for seat in all_seats if seat not in invited)


def _invites(start: Start, all_seats: tuple[str, ...], taken: tuple[str, ...]) -> dict[str, str]:
    own = {seat.strip().upper(): code.strip() for seat, code in start.seating.invites.items()}
    return {
        seat: own.get(seat)
        or own.get(side_of(seat))
        or start.caller.invite_code(start.request, seat)
        for seat in all_seats
        if seat not in taken
    }
