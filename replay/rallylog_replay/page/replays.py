"""What a page shows of a match: its line, the steps that were undone, and its notes."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import (
    Created,
    Detail,
    Drawn,
    Log,
    Origin,
    SeenEvent,
    Setup,
    Tapped,
    Undone,
    View,
)
from rallylog_engine.toolkit import Viewer, seen_event, view_of
from rallylog_replay.archives import write_archive
from rallylog_replay.record_writer import line_of
from rallylog_replay.sources import RecordSource
from rallylog_replay.trees import Tree

# The views from a step on, of the line as it stood after an event: `line_at(seq, step)`.
LineAt = Callable[[int, int], Iterable[View]]


class SideLine(Struct, frozen=True):
    """Steps that stood last after event `seq`. `line` begins with the step that they followed."""

    seq: int
    line: Sequence[View]


class Replay(Struct, frozen=True):
    """`Replay(setup, labels, line)` suits a record. `line` has a position for every step from 0."""

    setup: Setup
    labels: Mapping[str, str]
    line: Sequence[View]
    side_lines: Sequence[SideLine] = ()
    sees_all: bool = True
    origin: Origin | None = None  # where a branch left its parent
    tree: Tree | None = None  # `line` as its main line, with the notes and variations
    archive: bytes | None = None  # for the reader to download, who otherwise gets a record

    @classmethod
    def of_log(cls, log: Log) -> "Replay":
        """Makes a replay with nothing hidden, as whoever has the archive sees it."""
        viewer = Viewer.of(log.now, "", imported=True)

        def line_at(seq: int, start: int) -> list[View]:
            match = log.at(seq)
            return [view_of(match, viewer, step=step) for step in match.line.since(start)]

        events = [seen_event(match, viewer) for match in log]
        setup, labels = log.now.setup, log.now.created.labels
        replay = cls.of_events(setup, labels, events, line_at, sees_all=True)
        return replace(
            replay,
            tree=Tree.of(line_of(log.now)) if log.now.annotations else None,
            archive=None if _has_luck_to_come(log) else write_archive(log),
        )

    @classmethod
    def of_events(
        cls,
        setup: Setup,
        labels: Mapping[str, str],
        events: Sequence[SeenEvent],
        line_at: LineAt,
        *,
        sees_all: bool,
    ) -> "Replay":
        """Makes a replay of a match as one viewer sees it, up to the last of `events`."""
        undone = [SideLine(seq, list(line_at(seq, step))) for seq, step in _undos(events).items()]
        first = events[0].body
        origin = first.origin if isinstance(first, Created) else None
        return cls(setup, labels, list(line_at(events[-1].seq, 0)), undone, sees_all, origin)

    @property
    def is_record(self) -> bool:
        return not self.line[0].match


def replay_of_tree(tree: Tree) -> Replay:
    line = RecordSource("", tree.opening()).line(Detail.POSITION)
    return Replay(tree.setup, tree.labels, line, tree=tree)


def _has_luck_to_come(log: Log) -> bool:
    """Tells whether the log gives away draws that are still ahead, as a live branch's can."""
    drawn = {match.event.body.key for match in log if type(match.event.body) is Drawn}
    return not log.now.result and not log.given_luck.keys() <= drawn


def _undos(events: Iterable[SeenEvent]) -> dict[int, int]:
    """Maps the `seq` before each undo to the step it went back to. Undos in a row count as one."""
    undos: dict[int, int] = {}
    before = None
    for event in events:
        if type(event.body) is Undone:
            before = before or event.seq - 1
            undos[before] = event.body.to_step
        elif type(event.body) in (Tapped, Drawn):
            before = None
    return undos
