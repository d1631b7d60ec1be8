"""A match as the script reads it. A match's page has one such chapter, and a study's has many."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import to_builtins

from rallylog_present.toolkit import Court, presenter_of, side_names
from rallylog_replay.page.frames import frames_of
from rallylog_replay.page.lines import Line, lines_of, place_link
from rallylog_replay.page.packing import Packer
from rallylog_replay.page.replays import Replay
from rallylog_replay.record_writer import header_lines

if TYPE_CHECKING:
    from rallylog_replay.analysis import ReviewedStep


class ListedNote(NamedTuple):
    link: str
    step: str  # such as `12. S hit 4`
    text: str
    is_main: bool


class Chapter:
    def __init__(
        self, replay: Replay, reviewed: Sequence["ReviewedStep"] = (), number: int | None = None
    ) -> None:
        """`number` counts a study's chapters from 1."""
        self.replay, self.reviewed, self.number = replay, reviewed, number
        self.link = place_link(0, chapter=number)
        self.lines = lines_of(replay, reviewed)
        self.court: Court = presenter_of(replay.line[-1]).court(replay.line[-1])

    def notes(self) -> list[ListedNote]:
        found = [(step, note) for line in self.lines for step, note in self._notes_of(line)]
        return [note for _, note in sorted(found, key=lambda each: each[0])]

    def _notes_of(self, line: Line) -> Iterator[tuple[int, ListedNote]]:
        for step, text in line.notes.items():
            view = line.views[step - line.views[0].step]
            words = f"{step}. {view.by} {view.tap}" if step else "The start"
            link = place_link(step, line.name, self.number)
            yield step, ListedNote(link, words, text, line.kind == "main")

    def packed(self, packer: Packer) -> dict[str, Any]:
        replay, card = self.replay, self.replay.setup.situation
        return {
            "number": self.number,
            "names": side_names(replay.labels),
            "court": to_builtins(self.court),
            "header": "".join(header_lines(replay.setup, dict(replay.labels), None)),
            "situation": [card.get("title", "Situation"), card.get("advice", "")] if card else None,
            "lines": list(self._packed_lines(packer)),
        }

    def _packed_lines(self, packer: Packer) -> Iterator[dict[str, Any]]:
        frames: dict[str, dict[int, object]] = {}  # by line and step
        for line in self.lines:
            own = frames_of(self.replay, line, self.reviewed)
            before = frames[line.parent][line.first - 1] if line.first else None
            frames[line.name] = dict(enumerate(own, line.first))
            yield {
                "kind": line.kind,
                "name": line.name,
                "parent": line.parent,
                "first": line.first,
                "isGuess": line.is_guess,
                "frames": packer.pack(own, before),
            }
