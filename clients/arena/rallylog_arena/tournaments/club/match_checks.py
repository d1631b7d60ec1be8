"""Checks a game's log against what its tournament's journal says of it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from rallylog_arena.tournaments.core.ledger import NO_SHOW, PLAY_AGAIN
from rallylog_engine import CHANCE, Log, Match, Ruled, Seated, SeatMoved, Step
from rallylog_replay.toolkit import Journal, JournalEvent
from rallylog_replay.tournaments.toolkit import ClubGame, TournamentState, events, order_request


class Expected(NamedTuple):
    """What the journal says of one game. It is small, so that it can be sent to a worker."""

    tournament: str
    director: str
    terms: events.ClubTerms
    game: ClubGame
    orders: dict[str, JournalEvent[Any]]  # those that were carried out, by their request id
    handed_on: tuple[int, ...]  # the steps that later attempts go on from


class Lines(NamedTuple):
    """Digests of the line that a game was given, and by step of those that it handed on."""

    given: str
    handed_on: dict[int, str]


def expected_of(journal: Journal[TournamentState]) -> dict[str, Expected]:
    state = journal.state
    orders: dict[str, dict[str, JournalEvent[Any]]] = defaultdict(dict)
    for event in journal.events:
        if isinstance(done := event.body, events.OrderDone) and not done.failure:
            orders[done.match][order_request(done.order)] = journal.events[done.order - 1]
    steps = defaultdict(list)
    for game in state.games.values():
        steps[game.begun.goes_on_from].append(game.from_step)
    return {
        match: Expected(
            state.id, state.director, state.terms, game, orders[match], tuple(steps[match])
        )
        for match, game in state.games.items()
    }


def faults_of_match(log: Log, expected: Expected) -> Iterator[str]:
    match, known = log.now, expected.game.known
    if (match.first.player, match.first.request) != (
        expected.director,
        expected.game.begun.request,
    ):
        yield "The tournament's director did not create it."
    if not _is_as_agreed(match, expected):
        yield "It was not played under the tournament's terms."
    if not known or match.hash != known.hash:
        yield "Its log does not end where the journal says."
    elif (match.result, match.line.state.score) != (known.result, known.score):
        yield f"The journal misreports it. By its log: {match.result}."
    yield from _faults_of_opening(log, expected.game)
    yield from _faults_of_arbiter(log, expected)


def lines_of(log: Log, expected: Expected) -> Lines:
    line = log.now.line
    reached = [step for step in expected.handed_on if step <= line.number]
    given = _digest(line.back_to(min(expected.game.from_step, line.number)))
    return Lines(given, {step: _digest(line.back_to(step)) for step in reached})


def _digest(line: Step) -> str:
    return hashlib.sha256("\n".join(f"{s.by} {s.tap}" for s in line.since(1)).encode()).hexdigest()


def _is_as_agreed(match: Match, expected: Expected) -> bool:
    created, terms = match.created, expected.terms
    times = [round(1000 * seconds) for seconds in (terms.clock, terms.bank, terms.increment)]
    return (
        (created.game, created.rules, created.settings) == (terms.game, terms.rules, terms.settings)
        and [created.clock_ms, created.bank_ms, created.increment_ms] == times
        and (created.undo, created.rated) == ("off", terms.rated)
        and not (created.situation or created.seed_chosen)
        and created.labels.get("tournament.id") == expected.tournament
    )


def _faults_of_opening(log: Log, game: ClubGame) -> Iterator[str]:
    seated = {m.event.body.seat: m.event.player for m in log if isinstance(m.event.body, Seated)}
    if seated != game.holders:
        yield "Its seats were not those of the entrants who were paired."
    origin = log.now.created.origin
    start = (origin.match, origin.step) if origin else ("", 0)
    if start != (game.begun.goes_on_from, game.from_step):
        yield "It does not start from where the journal says."
        return
    opening = [match for match in log if match.is_opening(match.event)][-1].line
    copied = opening.back_to(min(game.from_step, opening.number))
    has_more_taps = any(step.by != CHANCE for step in opening.since(copied.number + 1))
    if has_more_taps or log.given_luck != copied.outcomes(log.now.setup.game):
        yield "Its luck or its first taps were copied in, not played."


def _faults_of_arbiter(log: Log, expected: Expected) -> Iterator[str]:
    for request, done in expected.orders.items():
        if not log.caused_by(expected.director, request):
            yield f"It lacks what event {done.seq} of the journal ordered."
    for match in log:
        event, order = match.event, expected.orders.get(match.event.request)
        if isinstance(event.body, Ruled) and not _is_ordered(
            event.body, order, log.at(match.seq - 1)
        ):
            yield f"The journal does not have its ruling at event {event.seq}."
        if isinstance(event.body, SeatMoved) and not (order and order.player == event.body.to):
            yield f"The journal does not have the move of a seat at event {event.seq}."


def _is_ordered(ruled: Ruled, order: JournalEvent[Any] | None, before: Match) -> bool:
    """By itself, a director only ends a game in play: as void, or against one who has not come."""
    match order.body if order else None:
        case events.RulingOrdered(winner=winner, reason=reason):
            return ruled == Ruled(winner, reason)
        case events.ReplayOrdered(reason=reason):
            return ruled == Ruled(None, PLAY_AGAIN + reason)
    return not before.result and (not ruled.winner or ruled.reason.startswith(NO_SHOW))
