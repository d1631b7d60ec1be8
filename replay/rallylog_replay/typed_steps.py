"""Playing a step as a person typed it, with the taps filled in that a record may leave out."""

from collections.abc import Iterator
from typing import Any

from rallylog_engine import CHANCE, Game, IllegalTap, Reason, Refusal, Step, UnreadableTap
from rallylog_engine.toolkit import MAX_EVENTS, check_length, legal_hint, listed, quoted, split_seat

TOO_LONG = f"A match has at most {MAX_EVENTS:,} steps."


class RefusedStep(Refusal):
    """A typed step cannot be played. `position` is where its writer most likely meant it."""

    def __init__(self, game: Game[Any], text: str, why: Refusal, position: Step) -> None:
        message = f"{quoted(text, 80)} is refused. {why.message}"
        if legal := game.legal(position.state):
            message += " " + legal_hint(split_seat(text[:400])[1], legal)
        super().__init__(why.reason, message, legal)
        self.position = position


def play_typed(game: Game[Any], line: Step, text: str) -> Step:
    """Gives the line after a step such as `s: Hit 4`. Raises RefusedStep."""
    try:
        check_length("A step", text)
        by, rest = split_seat(text)
        if by not in (*(seats := game.seats(line.state)), CHANCE):
            raise UnreadableTap(f"A step starts with its seat, {listed(seats)}, or * for chance.")
        tap = game.read(rest)
    except Refusal as refusal:
        raise RefusedStep(game, text, refusal, line) from None

    failures: list[tuple[Step, Refusal]] = []
    for position in _with_deduced_taps(game, line, by):
        if position.number >= MAX_EVENTS:
            raise Refusal(Reason.LIMIT, TOO_LONG)
        try:
            return position.then(game, by, tap)
        except IllegalTap as illegal:
            failures.append((position, illegal))
    position, why = max(failures, key=lambda failure: _fit(game, failure[0], by, tap))
    raise RefusedStep(game, text, why, position)


def _with_deduced_taps(game: Game[Any], line: Step, by: str) -> Iterator[Step]:
    """Yields the line, and then extends it by each tap that a record may omit before `by`."""
    while True:
        yield line
        taps = game.legal(line.state)
        if len(taps) > 1 and by == CHANCE:
            taps = tuple(tap for tap in taps if game.apply(line.state, tap).next == CHANCE)
        if len(taps) != 1 or line.state.next is None:
            return
        line = line.then(game, line.state.next, taps[0])


def _fit(game: Game[Any], position: Step, by: str, tap: str) -> tuple[bool, bool]:
    """Ranks how likely it is that the writer meant the step for this position."""
    verb = tap.partition(" ")[0]
    same_verb = any(legal.startswith(verb) for legal in game.legal(position.state))
    return same_verb, position.state.next == by
