"""What a place is in: a match as one caller sees it, a record, a file, or a study's chapter."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from msgspec.structs import replace

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog_engine import Detail, Log, Match, Opening, Reason, Refusal, Step, View
from rallylog_engine.toolkit import MAX_PLACE_RECORD_BYTES, Viewer, view_of, view_of_step
from rallylog_replay import read_record
from rallylog_replay.toolkit import ArchiveSource, File, Tree, check_file_size, line_of, read_text

_RECORDS_KEPT = 16
_FILES_KEPT = 2
_FILE_NAME = "The file"


class PlaceSource(NamedTuple):
    opening: Opening  # the main line
    viewer: Viewer
    view_at: Callable[[Step, Detail], View]
    known_luck: Callable[[], Mapping[str, str]]  # by each draw's key
    tree: Tree | None = None  # A match with no notes or variations needs none.
    match: Match | None = None  # as it is now
    seq: int = 0  # of the event that the line is from

    @property
    def has_secrets(self) -> bool:
        return bool(self.match and not self.viewer.sees_all(self.match))

    def check_sees_all(self, action: str) -> None:
        if self.match:
            self.viewer.check_sees_all(self.match, action)


def in_match(log: Log, viewer: Viewer, place: pb.Place) -> PlaceSource:
    then = log.at(place.seq) if place.HasField("seq") else log.now

    def view_at(step: Step, detail: Detail) -> View:
        return view_of(then, viewer, detail, step)

    opening = line_of(then)
    if not viewer.sees_all(log.now):  # A note or a variation may tell of hidden dice.
        opening = replace(opening, annotations=None)
    return PlaceSource(opening, viewer, view_at, log.known_luck, None, log.now, then.seq)


def in_chapter(tree: Tree, place: pb.ChapterPlace, seq: int) -> PlaceSource:
    """A draw came as it did on the way to the node, or else as it did on the main line."""
    main = tree.main_line()[-1]
    end = tree[place.node] if place.HasField("node") else main
    record = Opening(tree.setup, end.line, tree.labels, result=tree.results.get(end.id))
    viewer, game = Viewer((), tree.setup.seats), tree.setup.game

    def known_luck() -> Mapping[str, str]:
        return main.line.outcomes(game) | end.line.outcomes(game)

    view_at = partial(_view_in_record, record, viewer)
    return PlaceSource(record, viewer, view_at, known_luck, tree, seq=seq)


def in_text(place: pb.Place) -> PlaceSource:
    """Gives the source that a place brings along, as its `record` or its `file`."""
    if place.HasField("seq"):
        raise Refusal(
            Reason.BAD_REQUEST, "Only a place in a stored match or a study can have a `seq`."
        )
    return _file(place.file) if place.HasField("file") else _record(place.record)


@lru_cache(_RECORDS_KEPT)
def _record(text: str) -> PlaceSource:
    """An analysis board sends the same record with every step that it tries."""
    return _in_tree(read_record(text).tree)


@lru_cache(_FILES_KEPT)
def _file(data: bytes) -> PlaceSource:
    file = File(_FILE_NAME, data)
    if file.format == "archive":
        return _in_tree(ArchiveSource(file).tree())
    text = read_text(data, _FILE_NAME)
    check_file_size(text, "The record", MAX_PLACE_RECORD_BYTES)
    return _in_tree(read_record(text, _FILE_NAME).tree)


def _in_tree(tree: Tree) -> PlaceSource:
    record = tree.opening()
    viewer = Viewer((), record.setup.seats)
    view_at = partial(_view_in_record, record, viewer)
    return PlaceSource(record, viewer, view_at, lambda: record.luck, tree)


def _view_in_record(record: Opening, viewer: Viewer, step: Step, detail: Detail) -> View:
    result = record.result if step is record.line else None
    return view_of_step(record.setup, step, viewer, detail, off_board=result)
