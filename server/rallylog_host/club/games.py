"""Makes a tournament's matches agree with its journal, and finds what the journal lacks of them."""

from collections.abc import Callable
from typing import assert_never

from rallylog_arena.tournaments.core.toolkit import PLAY_AGAIN
from rallylog_engine import Detail, Reason, Refusal, Result, Score, Summary, Unavailable
from rallylog_engine.toolkit import BranchPoint, Draft, summary_of
from rallylog_host.handlers import PASSING
from rallylog_replay.tournaments.toolkit import (
    ClubGame,
    Order,
    SeatMove,
    TournamentState,
    events,
    labels_of,
    order_request,
)
from rallylog_server.toolkit import (
    Cache,
    Caller,
    Command,
    NewGame,
    Pruned,
    Seating,
    Start,
    branch,
    carry_out,
    create,
)

_UNPLAYABLE = (Reason.DAMAGED_LOG, Reason.ID_IN_USE, Reason.NO_MATCH, Reason.NO_STEP)
_NO_LOG = Result(None, "ruling", f"{PLAY_AGAIN}its match could not be made or read.")


def director_as_caller(state: TournamentState) -> Caller:
    """No client can send this key, since it has spaces."""
    return Caller(f"the director of {state.id}", state.director)


async def act_on(
    cache: Cache, state: TournamentState, match: str, request: str, act: Callable[[Draft], None]
) -> None:
    command = Command(director_as_caller(state), request, match, detail=Detail.RECEIPT)
    await carry_out(cache, command, act)


async def bring_up_to_date(
    cache: Cache, state: TournamentState, obstacles: list[str]
) -> list[events.ByDirector]:
    """Gives the events to append. A game that is stuck adds to `obstacles`, and stops no other."""
    bodies: list[events.ByDirector] = []
    ordered = [order.what.match for order in state.orders]
    for match in dict.fromkeys([*ordered, *(game.match for game in state.live_games)]):
        try:
            bodies += await _update(cache, state, state.games[match])
        except Refusal as refusal:
            if refusal.reason in PASSING:
                raise
            obstacles.append(refusal.message)
    return bodies


async def _update(cache: Cache, state: TournamentState, game: ClubGame) -> list[events.ByDirector]:
    orders = [order for order in state.orders if order.what.match == game.match]
    table = cache.table(game.match) if not game.known else None
    if table and table.log and not (orders or table.log.now.result or table.private.imported):
        return []
    try:
        if not game.known:
            await _make_sure_of(cache, state, game)
        done = [await _carry_out(cache, state, order) for order in orders]
        summary = await _confirmed_summary(cache, game.match)
        if not summary.result:
            return list(done)
        known = events.ResultKnown(game.match, summary.result, summary.score, summary.hash)
    except Refusal as refusal:
        if refusal.reason is Reason.REQUEST_REUSED:  # Another server made it before a renaming.
            raise Unavailable("Another server has created that game.") from None
        if refusal.reason not in _UNPLAYABLE:
            raise
        done = [events.OrderDone(order.seq, game.match, refusal.message) for order in orders]
        known = game.known or events.ResultKnown(game.match, _NO_LOG, Score(), "")
    return [*done, known] if known != game.known else list(done)


async def _make_sure_of(cache: Cache, state: TournamentState, game: ClubGame) -> None:
    try:
        summary = await _confirmed_summary(cache, game.match)
    except Refusal as refusal:
        if refusal.reason is not Reason.NO_MATCH:
            raise
        await _create(cache, state, game)
        return
    if summary.creator != state.director:
        raise Refusal(Reason.ID_IN_USE, f"Another match has the id {game.match}.")


async def _create(cache: Cache, state: TournamentState, game: ClubGame) -> None:
    terms = state.terms
    start = Start(
        director_as_caller(state),
        game.begun.request,
        Seating(no_seat=True, undo="off", clock=terms.match_clock, rated=terms.rated),
        labels_of(state, game),
        Detail.RECEIPT,
        holders=dict(game.holders),
    )
    if parent := game.begun.goes_on_from:  # The end of the parent has revealed its luck.
        await branch(cache, start, parent, BranchPoint(step=game.from_step, luck="fresh"))
    else:
        await create(cache, start, NewGame(terms.game, terms.settings, rules=terms.rules))


async def _confirmed_summary(cache: Cache, match: str) -> Summary:
    """No failover takes back what this gives."""
    try:
        async with cache.table(match) as table:
            await table.refresh_for_command()
            table.check_exists()
            return summary_of(table.log.now, table.private.imported)
    except Pruned as pruned:
        return pruned.marker.summary


async def _carry_out(cache: Cache, state: TournamentState, order: Order) -> events.OrderDone:
    what = order.what
    try:
        await act_on(cache, state, what.match, order_request(order.seq), lambda d: _obey(d, what))
    except Refusal as refusal:
        if refusal.reason in PASSING:
            raise
        return events.OrderDone(order.seq, what.match, refusal.message)
    return events.OrderDone(order.seq, what.match)


def _obey(draft: Draft, what: events.GameOrder | SeatMove) -> None:
    match what:
        case events.PauseOrdered(paused=True):
            draft.pause()
        case events.PauseOrdered():
            draft.resume()
        case events.TimeOrdered():
            draft.add_time(what.side, what.seconds)
        case events.RulingOrdered():
            draft.rule(what.winner, what.reason)
        case events.ReplayOrdered():
            draft.rule(None, PLAY_AGAIN + what.reason)
        case SeatMove():
            for seat, player in what.holders.items():
                draft.move_seat(seat, player)
        case _:
            assert_never(what)
