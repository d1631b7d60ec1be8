"""What just happened, in as much detail as there is room for."""

from rallylog_arena.toolkit import Snapshot
from rallylog_engine import (
    Paused,
    Resumed,
    Seated,
    SeatMoved,
    TimeAdded,
    UndoDeclined,
    Undone,
    View,
)
from rallylog_present.toolkit import Presenter, called

_MOST_STEPS = 16


def story(presenter: Presenter, known: Snapshot, step: int | None, room: int) -> str:
    """Tells the steps from the player's own last tap up to a past `step`, or else up to now."""
    if step is None and known.last_event:
        match known.last_event.body:
            case Undone():
                return "Taken back."
            case UndoDeclined():
                return "The undo was declined."
            case Paused():
                return "The arbiter has paused the clocks."
            case Resumed():
                return "The clocks run again."
            case TimeAdded(side=side, ms=ms):
                return f"{called(side)} gets {ms / 1000:,g} s more."
            case SeatMoved(seat=seat):
                return f"The arbiter has moved seat {seat} to another device."
            case Seated(seat) if not known.now.step:
                return f"{called(seat)} is seated."
    told = _sentences(presenter, known.line, known.now.step if step is None else step)
    while len(told) > 1 and sum(len(text) + 1 for text, _ in told) > room:
        # How a rally ended is the last thing to go.
        told.remove(min(told, key=lambda sentence: sentence[1]))
    return " ".join(text for text, _ in told)


def _sentences(presenter: Presenter, line: list[View], last: int) -> list[tuple[str, bool]]:
    told: list[tuple[str, bool]] = []
    for step in range(last, max(last - _MOST_STEPS, 0), -1):
        view = line[step]
        words = presenter.tell(line[step - 1], view)
        if not words.is_minor:
            said = " ".join(filter(None, (words.said, words.why, words.ending)))
            told.insert(0, (said, view.rally is not None))
        if told and view.by in line[-1].seats:
            break
    return told
