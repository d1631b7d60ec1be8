"""The fold: a match and an event give the next match, or a refusal.

New commands, stored logs and audits all pass through here, so each rule is decided once.
"""

import re
from typing import assert_never

from msgspec.structs import replace

from rallylog_engine import clock, undo
from rallylog_engine.annotations import check_fit_in_a_log
from rallylog_engine.errors import Reason, Refusal, quoted
from rallylog_engine.events import (
    NEWEST_LOG_FORMAT,
    Created,
    Drawn,
    Ending,
    Event,
    LuckGiven,
    Outage,
    Paused,
    Resigned,
    Resumed,
    Ruled,
    Seated,
    SeatMoved,
    SeedRevealed,
    Tapped,
    TimeAdded,
    TimedOut,
    UndoDeclined,
    Undone,
    UndoOffered,
    check_format,
    format_needed,
)
from rallylog_engine.game import CHANCE, other_side, side_of
from rallylog_engine.labels import one_line, settle_labels
from rallylog_engine.line import Setup
from rallylog_engine.luck import GENERATOR, Seed
from rallylog_engine.match import Match, Result, is_bot
from rallylog_engine.rated import check_fit_to_rate, check_stays_on_one_side

MATCH_ID = re.compile(r"[0-9a-z]{12}")


def _impossible(message: str) -> Refusal:
    """Gives the refusal of an event that only a damaged or forged log can have."""
    return Refusal(Reason.DAMAGED_LOG, message)


def setup_of(created: Created) -> Setup:
    """Gives a match's setup, or refuses a game or setting that a later release may have added."""
    try:
        return Setup.of(created.game, created.settings, created.situation, created.rules)
    except Refusal as refusal:
        if refusal.reason is not Reason.BAD_SETTING:
            raise
        cause = f"This match is none that this release could have created. {refusal.message}"
        advice = "If a newer rallylog did, upgrade rallylog to open it."
        raise Refusal(Reason.NEWER_FORMAT, f"{cause} {advice}") from None


def begin(event: Event, hash: str) -> Match:
    created = event.body
    if not isinstance(created, Created) or event.seq != 1:
        raise _impossible("A log begins with event 1, which creates the match.")
    check_format(created.format, NEWEST_LOG_FORMAT)
    if created.format != (needed := format_needed(created)):
        raise _impossible(f"It names format {created.format}, but is written in format {needed}.")
    if created.generator != GENERATOR:
        raise _impossible("It names a luck generator that never existed.")
    if created.clock_ms if created.bank_ms else created.increment_ms:
        raise _impossible("A clock is either seconds a tap, or a bank with its increment.")
    check_fit_in_a_log(created.annotations)
    if created.rated:
        check_fit_to_rate(created)
    for match_id in (created.match, created.origin.match if created.origin else created.match):
        if not MATCH_ID.fullmatch(match_id):
            raise _impossible(f"{quoted(match_id)} is not a match id.")
    setup = setup_of(created)
    if (setup.game.name, setup.settings) != (created.game, created.settings):
        raise _impossible("It does not give every setting in canonical form.")
    if settle_labels(created.labels) != created.labels:
        raise _impossible("Its labels are not in canonical form.")
    start = setup.start()
    seats = setup.game.seats(start.state)
    public = replace(created, annotations=None) if created.annotations else created
    times = clock.first_times(created, start.state)
    return Match(event, public, setup, seats, event, hash, start, 1, event.time, {}, times=times)


def fold(match: Match, event: Event, hash: str) -> Match:
    if event.seq != match.event.seq + 1:
        raise _impossible(f"It is numbered {event.seq}: an event is missing or out of order.")
    if event.time < match.event.time:
        raise _impossible("Its time is before that of the event before it.")
    body = event.body
    if type(body) is Tapped:
        _check_tapper(match, event, body.seat)
        line = match.line.then(match.setup.game, body.seat, body.tap)
    elif type(body) is Drawn:
        if match.ended_off_board:
            check_in_play(match)
        line = match.line.then(match.setup.game, CHANCE, body.outcome)
        _check_same_command(match, event)
        if body.key != (key := match.setup.game.draw(match.line.state).key):
            raise _impossible(f"This draw's key is {key}, not {quoted(body.key)}.")
    else:
        return replace(_fold_table_event(match, event), event=event, hash=hash)
    return replace(
        match,
        event=event,
        hash=hash,
        line=line,
        line_seq=event.seq,
        clock_from=event.time,
        offer=None,
        times=match.times and clock.after_step(match, line.state, event.time),
    )


def check_in_play(match: Match) -> None:
    if result := match.result:
        raise Refusal(Reason.MATCH_OVER, f"The match is over: {result}. Branch it to play on.")


def _check_tapper(match: Match, event: Event, seat: str) -> None:
    if match.ended_off_board:
        check_in_play(match)
    if seat == CHANCE:
        raise _impossible("Chance does not tap.")
    if match.holders.get(seat) != event.player and not match.is_opening(event):
        raise _impossible(f"Its player does not hold seat {quoted(seat)}.")


def _check_same_command(match: Match, event: Event) -> None:
    if not event.has_cause_of(match.event):
        raise _impossible("Its player and request are not those of the event that called it up.")


def _fold_table_event(match: Match, event: Event) -> Match:
    body, player = event.body, event.player
    is_copied = isinstance(body, LuckGiven | Ending) and match.is_opening(event)
    if match.owes_a_draw and not is_copied:
        raise _impossible("A draw is pending, and its outcome must come first.")
    overrules_copy = is_copied and isinstance(body, Ruled) and not match.ended_off_board
    may_delay_reveal = overrules_copy or isinstance(body, Seated | SeedRevealed)
    if match.result and not match.revealed and not may_delay_reveal:
        raise _impossible("The match has ended, and its seed must be revealed first.")
    match body:
        case LuckGiven():
            if not (is_copied and isinstance(match.event.body, Created | LuckGiven)):
                raise _impossible("Luck can be given only as the match is created.")
            return replace(match, luck_given=True)
        case Seated(seat):
            if seat not in match.seats or seat in match.holders:
                raise _impossible(f"Seat {quoted(seat)} is not free.")
            if match.created.rated:
                check_stays_on_one_side(match, player, seat)
            return replace(match, holders={**match.holders, seat: player}, clock_from=event.time)
        case Undone(to_step):
            undo.check_undo(match, player, to_step)
            line = match.line.back_to(to_step)
            times = clock.after_step(match, line.state, event.time, is_undo=True)
            match = replace(match, times=times, clock_from=event.time)
            return replace(match, line=line, line_seq=event.seq, offer=None)
        case UndoOffered(to_step):
            return replace(match, offer=undo.check_offer(match, player, to_step))
        case UndoDeclined():
            undo.offer_to(match, player)
            return replace(match, offer=None)
        case Resigned() | TimedOut() | Ruled():
            result = _result_of(match, event, body, is_copied)
            times = clock.settled(match, event.time)
            return replace(match, ended_off_board=result, offer=None, times=times)
        case Paused() | Resumed() | TimeAdded() | Outage():
            check_in_play(match)
            times = clock.after_clock_event(match, body, player, event.time)
            return replace(match, times=times, clock_from=event.time)
        case SeatMoved(seat=seat, to=to):
            _check_move(match, player, seat, to)
            return replace(match, holders={**match.holders, seat: to})
        case SeedRevealed(text, salt):
            if match.revealed or not match.result:
                raise _impossible("The seed is revealed once, when the match first ends.")
            if (seed := Seed(text, salt)).commitment() != match.created.commitment:
                raise _impossible("The revealed seed is not the one that event 1 committed to.")
            _check_same_command(match, event)
            return replace(match, revealed=seed)
        case Created() | Tapped() | Drawn():
            raise _impossible("A match is created only once.")
        case _:
            assert_never(body)


def _check_move(match: Match, player: str, seat: str, to: str) -> None:
    clock.check_is_arbiter(match, player, "move a seat")
    check_in_play(match)
    if (holder := match.holders.get(seat)) is None:
        cause = f"Nobody has taken seat {quoted(seat)} yet, so its invite still works."
    elif is_bot(holder) or is_bot(to):
        cause = "A seat cannot be moved to or from a bot that the server plays."
    elif to == holder:
        cause = f"That player already holds seat {seat}."
    elif to == player or other_side(side_of(seat)) in match.sides_of(to):
        cause = "A seat cannot be moved to the arbiter, or to a player of the other side."
    else:
        return
    raise Refusal(Reason.BAD_REQUEST, cause)


def _result_of(match: Match, event: Event, ending: Ending, is_copied: bool) -> Result:
    if isinstance(ending, Ruled):
        if not is_copied:
            clock.check_is_arbiter(match, event.player)
        if not ending.reason or one_line("The reason", ending.reason) != ending.reason:
            raise Refusal(Reason.BAD_REQUEST, "A ruling needs a reason: one line of text.")
        return Result(ending.winner, "ruling", ending.reason)
    check_in_play(match)
    side = ending.side
    if isinstance(ending, TimedOut):
        if not is_copied and clock.late_side(match, event.player, event.time) != side:
            raise _impossible(f"It was not side {side}'s turn, so its clock was not running.")
        return Result(other_side(side), "timeout")
    if side not in match.sides_of(event.player) and not is_copied:
        raise Refusal(Reason.NO_SEAT, f"Only a player of side {side} can resign for it.")
    return Result(other_side(side), "resignation")
