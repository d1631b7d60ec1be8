"""Each call, from its request to its response. Single calls and `Play` both come here."""

from collections.abc import AsyncGenerator, Callable
from typing import Any, TypeVar

from msgspec.structs import replace

from rallylog.v1 import catalogue_pb2
from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.presentation_pb2 import Showing
from rallylog_engine import Bank, Detail, Reason, Refusal
from rallylog_engine.toolkit import BranchPoint, Draft
from rallylog_server import playing, reading, starting
from rallylog_server.cache import Cache
from rallylog_server.catalogue import listing
from rallylog_server.new_logs import NewGame, Seating, Start
from rallylog_server.players import Caller
from rallylog_server.playing import Answer, Command, carry_out
from rallylog_server.reading import BUILT_AT_ONCE
from rallylog_server.service import menu
from rallylog_server.service.methods import Single
from rallylog_server.service.visits import Visit
from rallylog_server.table import Seen
from rallylog_server.usual_taps import UsualTap
from rallylog_server.watching import Watcher
from rallylog_wire import summary_message, write_event, write_view
from rallylog_wire.toolkit import (
    DETAILS,
    UNDO_POLICIES,
    Words,
    rally_facts_message,
    read_bank,
    read_match_filter,
    read_rally_filter,
)

T = TypeVar("T")


def _word(words: Words[T], number: int, field: str) -> T | None:
    if number and number not in words.word:
        raise Refusal(Reason.BAD_REQUEST, f"`{field}` has no value {number} on this server.")
    return words.word.get(number)


def detail_of(request: Any) -> Detail:
    return _word(DETAILS, request.detail, "detail") or Detail.POSITION


def showing_of(request: Any) -> Showing:
    if request.HasField("showing") and detail_of(request) is not Detail.PRESENTATION:
        raise Refusal(Reason.BAD_REQUEST, "`showing` needs `detail` to be DETAIL_PRESENTATION.")
    showing: Showing = request.showing
    return showing


def _seen(receipt: pb.Receipt) -> Seen | None:
    seq, hash = receipt.seq, receipt.hash
    if seq and not hash:
        raise Refusal(
            Reason.BAD_REQUEST,
            f"Event {seq} is named without its `hash`. Give the `seq` and the `hash` of "
            "one view or event, or neither.",
        )
    return Seen(seq, hash) if hash else None


def _optional(message: Any, field: str) -> Any:
    return getattr(message, field) if message.HasField(field) else None


def _page_size(request: Any, most: int) -> int:
    return min(int(request.page_size) or most, most)


def _command(caller: Caller, request: Any, seen: Seen | None) -> Command:
    return Command(caller, request.request_id, request.match_id, seen, detail_of(request))


def _clock(seating: pb.Seating) -> float | Bank | None:
    if not seating.HasField("bank"):
        return seating.clock if seating.HasField("clock") else None
    if seating.HasField("clock"):
        raise Refusal(Reason.BAD_REQUEST, "Give `clock` or `bank`, not both.")
    return read_bank(seating.bank)


def _start(caller: Caller, request: Any) -> Start:
    asked = request.seating
    undo = _word(UNDO_POLICIES, asked.undo, "undo")
    seating = Seating(
        tuple(asked.seats),
        asked.no_seat,
        dict(asked.invites),
        undo,
        _clock(asked),
        dict(asked.bots),
        tuple(asked.open_seats),
    )
    return Start(caller, request.request_id, seating, dict(request.labels), detail_of(request))


def _point(point: pb.BranchPoint) -> BranchPoint:
    step, rally, seq = (_optional(point, field) for field in ("step", "rally", "seq"))
    return BranchPoint(
        step, rally, seq, "fresh" if point.fresh_luck else "same", tuple(point.tried)
    )


def _is_record(file_format: int) -> bool:
    if file_format not in (pb.FILE_FORMAT_RECORD, pb.FILE_FORMAT_ARCHIVE):
        raise Refusal(Reason.BAD_REQUEST, "`format` must say whether it is a record or an archive.")
    return file_format == pb.FILE_FORMAT_RECORD


def write_answer(answer: Answer, detail: Detail, response: Any) -> None:
    write_view(answer.view, response.view, detail)
    for event in answer.events:
        write_event(event, response.events.add())


def write_started(started: starting.Started, detail: Detail, response: Any) -> None:
    write_view(started.view, response.view, detail)
    response.invites.update(started.invites)


async def create_match(
    cache: Cache, caller: Caller, request: pb.CreateMatchRequest, response: pb.CreateMatchResponse
) -> None:
    start = _start(caller, request)
    game = NewGame(
        request.game,
        dict(request.settings),
        request.seed,
        request.situation,
        request.situation_toml,
        request.rules or None,
    )
    if request.rated:
        start = replace(start, seating=start.seating.rated_between_players())
        response.rated = True
    write_started(await starting.create(cache, start, game), start.detail, response)


async def branch(
    cache: Cache, caller: Caller, request: pb.BranchRequest, response: pb.BranchResponse
) -> None:
    start = _start(caller, request)
    started = await starting.branch(
        cache, start, request.match_id, _point(request.point), request.seed
    )
    response.seed_chosen = bool(request.seed)
    response.steps_tried = bool(request.point.tried)
    write_started(started, start.detail, response)


def what_to_import(
    caller: Caller, first: pb.ImportRequest
) -> tuple[bool, Start, BranchPoint | None]:
    """Whether the file is a record, the command, and where to branch the file if at all."""
    is_record, start = _is_record(first.format), _start(caller, first)
    caller.check_can_command(start.request)
    point = _point(first.branch) if first.HasField("branch") else None
    if point is None and (first.HasField("seating") or first.labels or first.seed):
        raise Refusal(Reason.BAD_REQUEST, "`seating`, `labels` and `seed` are only for a `branch`.")
    return is_record, replace(start, keeps_notes=first.keep_notes), point


async def join_match(
    cache: Cache, caller: Caller, request: pb.JoinMatchRequest, response: pb.JoinMatchResponse
) -> None:
    command = _command(caller, request, None)
    write_answer(
        await playing.join(cache, command, request.code, request.seat), command.detail, response
    )


async def tap(
    cache: Cache, caller: Caller, request: pb.TapRequest, response: pb.TapResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    answer = await carry_out(cache, command, lambda draft: draft.tap(request.tap))
    write_answer(answer, command.detail, response)


def usual_tap(visit: Visit, request: pb.TapRequest) -> UsualTap | None:
    command = _command(visit.caller, request, _seen(request.seen))
    return UsualTap.of(visit.cache, command, request.tap)


async def undo(
    cache: Cache, caller: Caller, request: pb.UndoRequest, response: pb.UndoResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    answer = await carry_out(cache, command, lambda draft: draft.undo(request.taps or 1))
    write_answer(answer, command.detail, response)


async def answer_offer(
    cache: Cache, caller: Caller, request: pb.AnswerOfferRequest, response: pb.AnswerOfferResponse
) -> None:
    if not request.HasField("accept"):
        raise Refusal(Reason.BAD_REQUEST, "`accept` must be set, to true or false.")
    command = _command(caller, request, _seen(request.seen))
    write_answer(
        await playing.answer_offer(cache, command, request.accept), command.detail, response
    )


async def resign(
    cache: Cache, caller: Caller, request: pb.ResignRequest, response: pb.ResignResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    answer = await carry_out(cache, command, lambda draft: draft.resign(request.side))
    write_answer(answer, command.detail, response)


async def claim(
    cache: Cache, caller: Caller, request: pb.ClaimRequest, response: pb.ClaimResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    write_answer(await playing.claim(cache, command), command.detail, response)


async def rule(
    cache: Cache, caller: Caller, request: pb.RuleRequest, response: pb.RuleResponse
) -> None:
    if not (request.winner or request.no_winner):
        raise Refusal(Reason.BAD_REQUEST, "A ruling needs a `winner`, or `no_winner` set to true.")
    command, winner = _command(caller, request, _seen(request.seen)), request.winner or None
    answer = await carry_out(cache, command, lambda draft: draft.rule(winner, request.reason))
    write_answer(answer, command.detail, response)


async def pause(
    cache: Cache, caller: Caller, request: pb.PauseRequest, response: pb.PauseResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    answer = await carry_out(cache, command, Draft.pause)
    write_answer(answer, command.detail, response)


async def resume(
    cache: Cache, caller: Caller, request: pb.ResumeRequest, response: pb.ResumeResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    answer = await carry_out(cache, command, Draft.resume)
    write_answer(answer, command.detail, response)


async def add_time(
    cache: Cache, caller: Caller, request: pb.AddTimeRequest, response: pb.AddTimeResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    answer = await carry_out(
        cache, command, lambda draft: draft.add_time(request.side, request.seconds)
    )
    write_answer(answer, command.detail, response)


async def move_seat(
    cache: Cache, caller: Caller, request: pb.MoveSeatRequest, response: pb.MoveSeatResponse
) -> None:
    command = _command(caller, request, _seen(request.seen))
    answer = await playing.move_seat(cache, command, request.seat, request.to)
    write_answer(answer, command.detail, response)


async def get_view(
    cache: Cache, caller: Caller, request: pb.GetViewRequest, response: pb.GetViewResponse
) -> None:
    step, detail = _optional(request, "step"), detail_of(request)
    showing = showing_of(request)
    view = await reading.get_view(cache, caller.player, request.match_id, step, detail, showing)
    write_view(view, response.view, detail)


async def get_match(
    cache: Cache, caller: Caller, request: pb.GetMatchRequest, response: pb.GetMatchResponse
) -> None:
    response.summary.CopyFrom(summary_message(await reading.get_summary(cache, request.match_id)))


async def read_line(
    cache: Cache, caller: Caller, request: pb.ReadLineRequest, response: pb.ReadLineResponse
) -> None:
    seq, detail = _optional(request, "seq"), detail_of(request)
    size = _page_size(request, reading.MOST_IN_A_PAGE)
    views, response.more = await reading.read_line(
        cache, caller.player, request.match_id, request.step, seq, size, detail
    )
    await cache.heavy.slices.for_each(
        views, lambda view: write_view(view, response.views.add(), detail), BUILT_AT_ONCE
    )


async def read_events(
    cache: Cache, caller: Caller, request: pb.ReadEventsRequest, response: pb.ReadEventsResponse
) -> None:
    size = _page_size(request, reading.MOST_IN_A_PAGE)
    events, response.more = await reading.read_events(
        cache, caller.player, request.match_id, _seen(request.after), size
    )
    await cache.heavy.slices.for_each(
        events, lambda event: write_event(event, response.events.add()), 5 * BUILT_AT_ONCE
    )


async def list_matches(
    cache: Cache, caller: Caller, request: pb.ListMatchesRequest, response: pb.ListMatchesResponse
) -> None:
    size = _page_size(request, listing.MOST_IN_A_PAGE)
    page = await listing.list_matches(cache, read_match_filter(request), size, request.page_token)
    await cache.heavy.slices.for_each(
        page.matches,
        lambda listed: response.matches.append(summary_message(listed.summary)),
        BUILT_AT_ONCE,
    )
    response.unreadable.extend(page.unreadable)
    response.next_page_token, response.cursor = page.next_token, page.cursor


async def search_rallies(
    cache: Cache,
    caller: Caller,
    request: catalogue_pb2.SearchRalliesRequest,
    response: catalogue_pb2.SearchRalliesResponse,
) -> None:
    def write(listed: listing.Listed) -> None:
        rallies = map(rally_facts_message, listed.rallies)
        response.matches.add(summary=summary_message(listed.summary), rallies=rallies)

    matches, rallies = read_match_filter(request.matches), read_rally_filter(request.rallies)
    size = _page_size(request, listing.MOST_IN_A_PAGE)
    page = await listing.search_rallies(cache, matches, rallies, size, request.page_token)
    await cache.heavy.slices.for_each(page.matches, write, BUILT_AT_ONCE)
    response.unreadable.extend(page.unreadable)
    response.next_page_token = page.next_token


def export(cache: Cache, caller: Caller, request: pb.ExportRequest) -> AsyncGenerator[bytes, None]:
    write = reading.export_record if _is_record(request.format) else reading.export_archive
    return write(cache, caller.player, request.match_id)


def watcher(
    cache: Cache, caller: Caller, request: pb.WatchRequest, wake: Callable[[], None]
) -> Watcher:
    after, detail = _seen(request.after), detail_of(request)
    return Watcher(
        cache, caller.player, request.match_id, after, detail, wake, request.follow_clock
    )


# The calls with one request and one response. `Play` carries those that `Command` has a field for.
CALLS = {
    "CreateMatch": Single(create_match, places=4),
    "JoinMatch": Single(join_match),
    "Tap": Single(tap),
    "Undo": Single(undo),
    "AnswerOffer": Single(answer_offer),
    "Resign": Single(resign),
    "Claim": Single(claim),
    "Rule": Single(rule),
    "Pause": Single(pause),
    "Resume": Single(resume),
    "AddTime": Single(add_time),
    "MoveSeat": Single(move_seat),
    "Branch": Single(branch, places=4),
    "ListGames": Single(menu.list_games, places=4),
    "PreviewMatch": Single(menu.preview_match, places=4),
    "GetView": Single(get_view),
    "GetMatch": Single(get_match),
    "ReadLine": Single(read_line),
    "ReadEvents": Single(read_events),
    "ListMatches": Single(list_matches, places=32),
    "SearchRallies": Single(search_rallies, places=32),
}
