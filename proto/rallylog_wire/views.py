"""Views and summaries, to messages and back. Writing fills a message in place, to save a copy."""

from contextlib import suppress

from rallylog.v1 import view_pb2 as pb
from rallylog_engine import Aim, Clock, Detail, Offer, Rally, Result, Score, State, Summary, View
from rallylog_wire import dice_tennis, pickleball
from rallylog_wire.enums import Words, literal
from rallylog_wire.events import created_message, read_created, read_time, write_time

DETAILS = Words(pb.Detail, lambda word: Detail[word.upper()])
STATUSES = Words(pb.Status, literal)

_COLORS = Words(pb.Color, str)
ENDINGS = Words(pb.Ending, literal)
_LUCK = Words(pb.Luck, literal)


def write_view(view: View, message: pb.View, detail: Detail = Detail.POSITION) -> None:
    message.match_id = view.match
    message.seq = view.seq
    message.hash = view.hash
    if detail is Detail.RECEIPT:
        return
    message.step = view.step
    message.by = view.by or ""
    message.tap = view.tap or ""
    message.next = view.next or ""
    if view.seats:
        message.seats.extend(view.seats)
    message.luck = _LUCK.number[view.luck]
    if view.legal:
        message.legal.extend(view.legal)
    for aim in view.aims:
        message.aims.add(tap=aim.tap, color=_COLORS.number[aim.color], path=aim.path)
    _write_outcome(view, message)
    if view.rally:
        message.rally.winner = view.rally.winner or ""
        message.rally.reason = view.rally.reason
    if view.offer:
        message.offer.side = view.offer.side
        message.offer.to_step = view.offer.to_step
    if view.deadline:
        write_time(view.deadline, message.deadline)
    if view.clock:
        clock = message.clock
        clock.south, clock.north = view.clock.south, view.clock.north
        clock.running, clock.paused = view.clock.running or "", view.clock.paused
    if view.presentation is not None:
        message.presentation.CopyFrom(view.presentation)
    match view.position:
        case None:
            pass
        case pickleball.STATE() as position:
            message.pickleball.CopyFrom(pickleball.position_message(position))
        case dice_tennis.STATE() as position:
            dice_tennis.write_position(position, message.dice_tennis)
        case other:
            raise TypeError(f"A view has no field for a position of {type(other).__name__}.")


def _write_outcome(of: View | Summary, message: pb.View | pb.Summary) -> None:
    score = message.score
    score.south = of.score.south
    score.north = of.score.north
    if of.result:
        message.result.winner = of.result.winner or ""
        message.result.by = ENDINGS.number[of.result.by]
        message.result.reason = of.result.reason


def _read_outcome(message: pb.View | pb.Summary) -> tuple[Score, Result | None]:
    score = Score(message.score.south, message.score.north)
    if not message.HasField("result"):
        return score, None
    result = message.result
    return score, Result(result.winner or None, ENDINGS.read(result.by), result.reason)


def read_view(message: pb.View) -> View:
    if not message.luck:
        return View(message.match_id, message.seq, message.hash)
    next, (score, result) = message.next or None, _read_outcome(message)
    rally = offer = None
    if message.HasField("rally"):
        rally = Rally(message.rally.winner or None, message.rally.reason)
    if message.HasField("offer"):
        offer = Offer(message.offer.side, message.offer.to_step)
    winner = result.winner if result and result.by == "score" else None
    position: State | None = None
    with suppress(KeyError):  # a phase, a shot or a square of a later release
        if message.HasField("pickleball"):
            position = pickleball.read_position(message.pickleball, next, score, rally, winner)
        elif message.HasField("dice_tennis"):
            position = dice_tennis.read_position(message.dice_tennis, next, score, rally, winner)
    return View(
        message.match_id,
        message.seq,
        message.hash,
        step=message.step,
        by=message.by or None,
        tap=message.tap or None,
        next=next,
        seats=tuple(message.seats),
        legal=tuple(message.legal),
        aims=tuple([Aim(a.tap, _COLORS.read(a.color), tuple(a.path)) for a in message.aims]),
        score=score,
        rally=rally,
        result=result,
        luck=_LUCK.read(message.luck),
        offer=offer,
        position=position,
        deadline=read_time(message.deadline) if message.HasField("deadline") else None,
        presentation=message.presentation if message.HasField("presentation") else None,
        clock=_read_clock(message.clock) if message.HasField("clock") else None,
    )


def _read_clock(message: pb.Clock) -> Clock:
    return Clock(message.south, message.north, message.running or None, message.paused)


def summary_message(summary: Summary) -> pb.Summary:
    message = pb.Summary(
        created=created_message(summary.created),
        creator=summary.creator,
        holders=summary.holders,
        free_seats=summary.free_seats,
        status=STATUSES.number[summary.status],
        imported=summary.imported,
        seq=summary.seq,
        step=summary.step,
        hash=summary.hash,
        request_id=summary.request,
        pruned=summary.pruned,
        bots=summary.bots,
        open_seats=summary.open_seats,
        counts_for_ratings=summary.counts_for_ratings,
    )
    if summary.ended:
        write_time(summary.ended, message.ended)
    write_time(summary.time, message.time)
    _write_outcome(summary, message)
    return message


def read_summary(message: pb.Summary) -> Summary:
    score, result = _read_outcome(message)
    return Summary(
        created=read_created(message.created),
        creator=message.creator,
        time=read_time(message.time),
        holders=dict(sorted(message.holders.items())),
        free_seats=tuple(message.free_seats),
        status=STATUSES.read(message.status),
        imported=message.imported,
        seq=message.seq,
        step=message.step,
        score=score,
        result=result,
        hash=message.hash,
        request=message.request_id,
        ended=read_time(message.ended) if message.HasField("ended") else None,
        pruned=message.pruned,
        open_seats=tuple(message.open_seats),
        counts_for_ratings=message.counts_for_ratings,
    )
