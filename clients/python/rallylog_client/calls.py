"""Each SDK method as a request and a way to read its response. Nothing here sends anything."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, Literal, NamedTuple, ParamSpec, TypeVar

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.match_service_pb2_grpc import MatchServiceStub
from rallylog.v1.presentation_pb2 import Showing
from rallylog_client.values import Invite, NewMatch, Update
from rallylog_engine import Bank, Detail, Reason, Refusal, SeenEvent, Summary, View
from rallylog_engine.toolkit import (
    MAX_ARCHIVE_BYTES,
    MAX_RECORD_BYTES,
    UndoPolicy,
    check_size,
    listed,
    quoted,
    side_of,
)
from rallylog_wire import read_event, read_summary, read_view
from rallylog_wire.toolkit import DETAILS, PLAY_FIELDS, UNDO_POLICIES, Words, bank_message

P = ParamSpec("P")
T = TypeVar("T")

FileFormat = Literal["record", "archive"]
BranchLuck = Literal["same", "fresh"]

_FORMATS = Words(pb.FileFormat, str)
_PIECE_BYTES = 512 * 1024


class Call(NamedTuple, Generic[T]):
    """A request that is safe to resend. `read` is given the response and the server's address."""

    method: Callable[[MatchServiceStub], Any]
    request: Any
    read: Callable[[Any, str], T]


class Page(NamedTuple, Generic[T]):
    items: list[T]
    next: "Call[Page[T]] | None"
    cursor: str = ""  # of the feed, in a listing


def built(build: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Builds a call, and refuses what protobuf cannot send, such as a negative step."""
    try:
        return build(*args, **kwargs)
    except ValueError as fault:
        raise Refusal(Reason.BAD_REQUEST, f"An argument cannot be sent. {fault}.") from None


def play_field(call: Call[Any]) -> str:
    """Gives the call's field in a `Play` frame, or "" if a frame cannot carry it."""
    return PLAY_FIELDS.get(call.request.DESCRIPTOR.name.removesuffix("Request"), "")


def new_request_id() -> str:
    return uuid.uuid4().hex


def number_of(words: Words[Any], word: object, name: str) -> Any:
    if word is not None and word not in words.number:
        choices = listed(map(str, words.number))
        raise Refusal(Reason.BAD_REQUEST, f"`{name}` must be {choices}, not {quoted(str(word))}.")
    return words.number.get(word, 0)


def _match_id(match: View | str) -> str:
    return match if isinstance(match, str) else match.match


def _receipt(of: View | SeenEvent | str | None) -> pb.Receipt | None:
    return None if of is None or isinstance(of, str) else pb.Receipt(seq=of.seq, hash=of.hash)


def _command(match: View | str, detail: Detail) -> dict[str, Any]:
    return {
        "request_id": new_request_id(),
        "match_id": _match_id(match),
        "seen": _receipt(match),
        "detail": DETAILS.number[detail],
    }


def _seating(
    seats: Sequence[str] | None,
    invites: Mapping[str, str] | None,
    undo: UndoPolicy | None,
    clock: float | Bank | None,
    bots: Mapping[str, str] | None,
    open_seats: Sequence[str],
) -> pb.Seating:
    return pb.Seating(
        seats=[seats] if isinstance(seats, str) else seats,
        no_seat=seats is not None and not seats,
        invites=invites,
        undo=number_of(UNDO_POLICIES, undo, "undo"),
        clock=None if isinstance(clock, Bank) else clock,
        bank=bank_message(clock) if isinstance(clock, Bank) else None,
        bots=bots,
        open_seats=[open_seats] if isinstance(open_seats, str) else open_seats,
    )


def _point(
    at: int | None, rally: int | None, seq: int | None, luck: BranchLuck, tried: Sequence[str]
) -> pb.BranchPoint:
    if luck not in ("same", "fresh") or None not in (at, rally):
        raise Refusal(Reason.BAD_REQUEST, "Give `at` or `rally`, and `luck` as same or fresh.")
    place: dict[str, Any] = {"step": at, "rally": rally, "seq": seq}
    return pb.BranchPoint(
        **place, fresh_luck=luck == "fresh", tried=[tried] if isinstance(tried, str) else tried
    )


def _view(response: Any, address: str) -> View:
    return read_view(response.view)


def _new_match(response: Any, address: str) -> NewMatch:
    view = read_view(response.view)
    codes = sorted(response.invites.items(), key=lambda item: (side_of(item[0]) != "S", item[0]))
    return NewMatch(view, {seat: Invite(view.match, code, address) for seat, code in codes})


def _made_as_asked(
    seating: pb.Seating, branch_seed: str, point: pb.BranchPoint, response: Any, address: str
) -> NewMatch:
    """A server of release 1.0.0 passes over the fields that it does not know."""
    made = _new_match(response, address)
    given_away = {name.strip().upper() for name in (*seating.bots, *seating.open_seats)}
    if any({seat, side_of(seat)} & given_away for seat in (*made.view.seats, *made.invites)):
        raise Refusal(
            Reason.BAD_REQUEST,
            f"This server is too old for bots and open seats. It made match {made.match} without "
            "them. Upgrade the server.",
        )
    if seating.HasField("bank") and made.view.clock is None:
        raise Refusal(
            Reason.BAD_REQUEST,
            f"This server is too old for a bank of time. It made match {made.match} without a "
            "clock. Upgrade the server, or give seconds a tap.",
        )
    if branch_seed and not response.seed_chosen:
        raise Refusal(
            Reason.BAD_REQUEST,
            f"This server is too old to take a seed for a branch. It made match {made.match} with "
            "a secret seed instead. Upgrade the server, or export the parent and branch the file "
            "on another.",
        )
    if point.tried and not response.steps_tried:
        raise Refusal(
            Reason.BAD_REQUEST,
            f"This server is too old to try steps in a branch. It made match {made.match} without "
            "them. Upgrade the server.",
        )
    return made


def create(
    game: str,
    settings: Mapping[str, str | int] | None = None,
    *,
    labels: Mapping[str, str] | None = None,
    seats: Sequence[str] | None = None,
    invites: Mapping[str, str] | None = None,
    undo: UndoPolicy | None = None,
    clock: float | Bank | None = None,
    bots: Mapping[str, str] | None = None,
    open_seats: Sequence[str] = (),
    seed: str = "",
    situation: str = "",
    situation_toml: str = "",
    rules: int | None = None,
    request_id: str = "",
    rated: bool = False,
) -> Call[NewMatch]:
    """Start a match: `create("pickleball", {"level": "advanced"}, seats=["S"])`.

    You take `seats`: by default all, with `[]` none. Each other seat gets an invite, with your own
    code if `invites` has one. `situation` is a built-in card, or the name of `situation_toml`.
    `clock` is seconds a tap, or a `Bank` such as `Bank(600, 5)`.
    With a `request_id` of your own, even a rerun creates it only once.
    `rules` is their version, by default the card's or else the server's newest. The server plays
    the `bots`, such as `{"N": "strong"}`, and anyone may `take_open_seat` of `open_seats`.
    A `rated` match counts for its players' ratings. It needs a clock and an opponent.
    """
    request = pb.CreateMatchRequest(
        request_id=request_id or new_request_id(),
        game=game,
        settings={name: str(value) for name, value in (settings or {}).items()},
        labels=labels,
        seating=_seating(seats, invites, undo, clock, bots, open_seats),
        seed=seed,
        situation=situation,
        situation_toml=situation_toml,
        rules=rules or 0,
        rated=rated,
    )
    return Call(lambda stub: stub.CreateMatch, request, partial(_created_as_asked, request))


def _created_as_asked(request: pb.CreateMatchRequest, response: Any, address: str) -> NewMatch:
    made = _made_as_asked(request.seating, "", pb.BranchPoint(), response, address)
    if request.rated and not response.rated:
        cause = f"This server is too old for ratings. It made match {made.match} without them."
        raise Refusal(Reason.BAD_REQUEST, f"{cause} Upgrade the server.")
    return made


def join(invite: Invite | str) -> Call[View]:
    """Take the seats that an invite is for. Joining again with the same key changes nothing."""
    invite = Invite.of(invite)
    if invite.is_for_event:
        raise Refusal(Reason.BAD_INVITE, "That invite is for a whole event: use `next_match`.")
    request = pb.JoinMatchRequest(
        request_id=new_request_id(), match_id=invite.match, code=invite.code
    )
    return Call(lambda stub: stub.JoinMatch, request, _view)


def take_open_seat(match: View | str, seat: str = "") -> Call[View]:
    """Take a seat that is open to anyone: that one, or else the first."""
    request = pb.JoinMatchRequest(request_id=new_request_id(), match_id=_match_id(match), seat=seat)
    return Call(lambda stub: stub.JoinMatch, request, _view)


def tap(match: View | str, tap: str, *, detail: Detail = Detail.POSITION) -> Call[View]:
    """`view = tap(view, "finesse 4")`. Raises UnreadableTap or IllegalTap, with the legal taps.

    Given a view, it is refused as STALE if the line has changed since. Given a match id, it is not.
    """
    return Call(lambda stub: stub.Tap, pb.TapRequest(tap=tap, **_command(match, detail)), _view)


def undo(match: View | str, taps: int = 1, *, detail: Detail = Detail.POSITION) -> Call[View]:
    """Take back your last taps. If the other side must agree, the view has an `offer`."""
    if taps < 1:
        raise Refusal(Reason.BAD_REQUEST, "`taps` must be at least 1.")
    return Call(lambda stub: stub.Undo, pb.UndoRequest(taps=taps, **_command(match, detail)), _view)


def answer_offer(
    match: View | str, *, accept: bool, detail: Detail = Detail.POSITION
) -> Call[View]:
    """Accept or decline the other side's offer to undo."""
    request = pb.AnswerOfferRequest(accept=accept, **_command(match, detail))
    return Call(lambda stub: stub.AnswerOffer, request, _view)


def resign(match: View | str, side: str = "", *, detail: Detail = Detail.POSITION) -> Call[View]:
    """Give the match up. With seats on both sides you resign for `side`, or the one to tap."""
    return Call(
        lambda stub: stub.Resign, pb.ResignRequest(side=side, **_command(match, detail)), _view
    )


def claim(match: View | str, *, detail: Detail = Detail.POSITION) -> Call[View]:
    """Claim a timeout against the side to tap. Refused as NO_TIMEOUT before its deadline."""
    return Call(lambda stub: stub.Claim, pb.ClaimRequest(**_command(match, detail)), _view)


def rule(
    match: View | str, winner: str | None, reason: str, *, detail: Detail = Detail.POSITION
) -> Call[View]:
    """As the arbiter, give the match to side `winner`, or with None make it void."""
    ruling: dict[str, Any] = {"no_winner": True} if winner is None else {"winner": winner}
    request = pb.RuleRequest(reason=reason, **ruling, **_command(match, detail))
    return Call(lambda stub: stub.Rule, request, _view)


def pause(match: View | str, *, detail: Detail = Detail.POSITION) -> Call[View]:
    """As the arbiter, stop the clocks. Taps still stand, and neither cost nor earn time."""
    return Call(lambda stub: stub.Pause, pb.PauseRequest(**_command(match, detail)), _view)


def resume(match: View | str, *, detail: Detail = Detail.POSITION) -> Call[View]:
    """As the arbiter, start the clocks again."""
    return Call(lambda stub: stub.Resume, pb.ResumeRequest(**_command(match, detail)), _view)


def add_time(
    match: View | str, seconds: float, side: str = "", *, detail: Detail = Detail.POSITION
) -> Call[View]:
    """Give `side` time as the arbiter or, in a match that has none, give your opponent time."""
    request = pb.AddTimeRequest(side=side, seconds=seconds, **_command(match, detail))
    return Call(lambda stub: stub.AddTime, request, _view)


def move_seat(
    match: View | str, seat: str, to: str, *, detail: Detail = Detail.POSITION
) -> Call[View]:
    """As the arbiter, give a seat to the player whose id is `to`. Its holder then only watches."""
    request = pb.MoveSeatRequest(seat=seat, to=to, **_command(match, detail))
    return Call(lambda stub: stub.MoveSeat, request, _view)


def branch(
    match: View | str,
    *,
    at: int | None = None,
    rally: int | None = None,
    seq: int | None = None,
    luck: BranchLuck = "same",
    tried: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    seats: Sequence[str] | None = None,
    invites: Mapping[str, str] | None = None,
    undo: UndoPolicy | None = None,
    clock: float | Bank | None = None,
    bots: Mapping[str, str] | None = None,
    open_seats: Sequence[str] = (),
    seed: str = "",
) -> Call[NewMatch]:
    """A new match from after step `at`, or before `rally`, of the line as it stood at `seq`.

    It begins with the steps `tried` from there, such as those that `try_steps` has answered with.

    `seed` fixes every draw that the parent's luck does not. If the server ignores it, as one of
    release 1.0.0 does, this raises a Refusal that names the match that was made without it.
    """
    request = pb.BranchRequest(
        request_id=new_request_id(),
        match_id=_match_id(match),
        point=_point(at, rally, seq, luck, tried),
        seating=_seating(seats, invites, undo, clock, bots, open_seats),
        labels=labels,
        seed=seed,
    )
    return Call(
        lambda stub: stub.Branch,
        request,
        partial(_made_as_asked, request.seating, seed, request.point),
    )


def _upload(data: bytes | str, format: FileFormat, **more: Any) -> Call[NewMatch]:
    data = data.encode() if isinstance(data, str) else data
    # The server checks this too, but its refusal can get lost in the middle of an upload.
    check_size("The file", len(data), MAX_RECORD_BYTES if format == "record" else MAX_ARCHIVE_BYTES)
    first = pb.ImportRequest(
        request_id=new_request_id(),
        format=number_of(_FORMATS, format, "format"),
        keep_notes=True,
        **more,
    )
    starts = range(0, len(data), _PIECE_BYTES)
    pieces = [pb.ImportRequest(data=data[start : start + _PIECE_BYTES]) for start in starts]
    return Call(
        lambda stub: stub.Import,
        [first, *pieces],
        partial(_made_as_asked, first.seating, first.seed, first.branch),
    )


def import_file(data: bytes | str, format: FileFormat) -> Call[NewMatch]:
    """Store a record as a new match of yours, or an archive as it is, read-only."""
    return _upload(data, format)


def branch_file(
    data: bytes | str,
    format: FileFormat,
    *,
    at: int | None = None,
    rally: int | None = None,
    seq: int | None = None,
    luck: BranchLuck = "same",
    tried: Sequence[str] = (),
    labels: Mapping[str, str] | None = None,
    seats: Sequence[str] | None = None,
    invites: Mapping[str, str] | None = None,
    undo: UndoPolicy | None = None,
    clock: float | Bank | None = None,
    bots: Mapping[str, str] | None = None,
    open_seats: Sequence[str] = (),
    seed: str = "",
) -> Call[NewMatch]:
    """`branch`, from a record or an archive that is not stored."""
    point, seating = (
        _point(at, rally, seq, luck, tried),
        _seating(seats, invites, undo, clock, bots, open_seats),
    )
    return _upload(data, format, branch=point, seating=seating, labels=labels, seed=seed)


def export(match: View | str, format: FileFormat = "archive") -> Call[bytes]:
    """The whole log as an archive, or the line as a record."""
    request = pb.ExportRequest(
        match_id=_match_id(match), format=number_of(_FORMATS, format, "format")
    )
    return Call(
        lambda stub: stub.Export,
        request,
        lambda pieces, _: b"".join(piece.data for piece in pieces),
    )


def view(
    match: View | str,
    at: int | None = None,
    *,
    detail: Detail = Detail.POSITION,
    showing: Showing | None = None,
) -> Call[View]:
    """The position now, or after step `at`.

    With `Detail.PRESENTATION` it has a `presentation`, to which `showing` adds a court or a prompt.
    """
    request = pb.GetViewRequest(
        match_id=_match_id(match), step=at, detail=DETAILS.number[detail], showing=showing
    )
    return Call(lambda stub: stub.GetView, request, _view)


def games() -> Call[pb.ListGamesResponse]:
    """What a menu shows: each game's guide and Situation cards, and the bots' levels."""
    return Call(lambda stub: stub.ListGames, pb.ListGamesRequest(), lambda response, _: response)


def preview(
    game: str, settings: Mapping[str, str | int] | None = None, *, situation: str = ""
) -> Call[pb.PreviewMatchResponse]:
    """The settings, seats, length and first position of a match that `create` would start."""
    texts = {name: str(value) for name, value in (settings or {}).items()}
    request = pb.PreviewMatchRequest(game=game, settings=texts, situation=situation)
    return Call(lambda stub: stub.PreviewMatch, request, lambda response, _: response)


def summary(match: View | str) -> Call[Summary]:
    """A match's settings, labels, seats and status."""
    request = pb.GetMatchRequest(match_id=_match_id(match))
    return Call(
        lambda stub: stub.GetMatch, request, lambda response, _: read_summary(response.summary)
    )


def line(
    match: View | str, start: int = 0, *, seq: int | None = None, detail: Detail = Detail.POSITION
) -> Call[Page[View]]:
    """A view for each step from `start` on, of the line as it is now or as it stood at `seq`."""

    def read(response: pb.ReadLineResponse, address: str) -> Page[View]:
        views = [read_view(message) for message in response.views]
        following = line(match, start + len(views), seq=views[0].seq, detail=detail)
        return Page(views, following if response.more else None)

    request = pb.ReadLineRequest(
        match_id=_match_id(match), step=start, seq=seq, detail=DETAILS.number[detail]
    )
    return Call(lambda stub: stub.ReadLine, request, read)


def events(match: View | str, after: View | SeenEvent | None = None) -> Call[Page[SeenEvent]]:
    """Every event of the log, undone ones too, or those after `after`."""

    def read(response: pb.ReadEventsResponse, address: str) -> Page[SeenEvent]:
        page = [read_event(message) for message in response.events]
        return Page(page, events(match, page[-1]) if response.more else None)

    request = pb.ReadEventsRequest(match_id=_match_id(match), after=_receipt(after))
    return Call(lambda stub: stub.ReadEvents, request, read)


def watch_request(
    match: View | str, after: View | SeenEvent | None, detail: Detail, follow_clock: bool
) -> pb.WatchRequest:
    return pb.WatchRequest(
        match_id=_match_id(match),
        after=_receipt(after),
        detail=DETAILS.number[detail],
        follow_clock=follow_clock,
    )


def read_update(response: pb.WatchResponse) -> Update:
    return Update(
        read_view(response.view), tuple(map(read_event, response.events)), response.latest
    )


def read_news(response: pb.WatchResponse) -> Update:
    """Reads an update without its events, which a seated player has no use for."""
    return Update(read_view(response.view), (), response.latest)
