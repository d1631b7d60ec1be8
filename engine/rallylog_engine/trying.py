"""Steps that are tried from a position, as on an analysis board or at the start of a branch."""

from collections.abc import Callable
from typing import Any

from rallylog_engine.errors import IllegalTap, Refusal, UnreadableTap, quoted
from rallylog_engine.game import CHANCE, Game
from rallylog_engine.limits import check_length
from rallylog_engine.line import Step
from rallylog_engine.notation import split_seat


def try_step(
    game: Game[Any],
    line: Step,
    text: str,
    number: int,
    make_draws: Callable[[Step], Step] | None = None,
) -> Step:
    """Gives the line after a typed step, whose seat may be left out. A refusal has its `number`.

    Before a tap, `make_draws` is given the line, to make any draws that are due.
    """
    check_length("A step", text)
    by, tap = split_seat(text)
    if make_draws and by != CHANCE:
        line = make_draws(line)
    try:
        if line.state.next is None:
            raise IllegalTap("The game is over.")
        if line.state.next == CHANCE and by is None:
            other_way = ", or set `draws`" if make_draws else ""
            raise IllegalTap(f"A draw comes first. Give its outcome after `*`{other_way}.")
        return line.then(game, by or line.state.next, game.read(tap))
    except (UnreadableTap, IllegalTap) as refusal:
        cause = f"Tried step {number}, {quoted(text)}, is refused. {refusal.message}"
        raise Refusal(refusal.reason, cause, game.legal(line.state)) from None
