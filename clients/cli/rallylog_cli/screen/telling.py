"""What just happened, in as much detail as there is room for."""

from typing import Any

from rallylog_arena.toolkit import Snapshot
from rallylog_cli.screen.games.kit import Kit
from rallylog_cli.screen.games.names import called
from rallylog_engine import View
from rallylog_engine.events import Seated, UndoDeclined, Undone

_MOST_STEPS = 16


def story(kit: Kit[Any], known: Snapshot, step: int | None, room: int) -> str:
    """Up to a past `step`, or up to now. It goes back as far as the player's own last tap."""
    if step is None and known.last_event:
        match known.last_event.body:
            case Undone():
                return "Taken back."
            case UndoDeclined():
                return "The undo was declined."
            case Seated(seat) if not known.now.step:
                return f"{called(seat)} is seated."
    told = _sentences(kit, known.line, known.now.step if step is None else step)
    while len(told) > 1 and sum(len(text) + 1 for text, _ in told) > room:
        # How a rally ended is the last thing to go.
        told.remove(min(told, key=lambda sentence: sentence[1]))
    return " ".join(text for text, _ in told)


def _sentences(kit: Kit[Any], line: list[View], last: int) -> list[tuple[str, bool]]:
    told: list[tuple[str, bool]] = []
    for step in range(last, max(last - _MOST_STEPS, 0), -1):
        view = line[step]
        if text := kit.tell(line[step - 1].position, view.position, view):
            told.insert(0, (text, view.rally is not None))
        if told and view.by in line[-1].seats:
            break
    return told
