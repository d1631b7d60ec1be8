"""Positions drawn in text. Only this package, in the commands, knows which game it has."""

from typing import Any

from rich.text import Text

from rallylog_cli import words
from rallylog_cli.boards import dice_tennis, pickleball
from rallylog_cli.boards.pickleball import colored_tap as colored_tap
from rallylog_engine import Setup, State, View

__all__: list[str] = []


def _board_of(position: State) -> Any:
    return next(game for game in (pickleball, dice_tennis) if isinstance(position, game.STATE))


def position_json(position: State) -> dict[str, Any]:
    fields: dict[str, Any] = _board_of(position).position_json(position)
    return fields


def draw(setup: Setup, view: View, with_taps: bool = True) -> list[Text]:
    """The table, what just happened, what is wanted now, and the legal taps."""
    assert view.position is not None
    board = _board_of(view.position)
    lines: list[Text] = [*board.table(view.position, view.legal), Text()]
    if view.by:
        lines.append(Text.assemble(("Last: ", "dim"), f"{view.by} {view.tap}"))
    if outcome := words.outcome_text(view):
        lines.append(Text(outcome, "bold"))
    if not view.result:
        lines.append(Text.assemble(("Next: ", "dim"), setup.game.wanted(view.position)))
    return lines + (board.taps(view.position, view) if with_taps and view.legal else [])
