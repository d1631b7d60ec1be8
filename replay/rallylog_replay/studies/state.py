"""What a study's events fold to. Nothing here is ever changed in place."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import listed, quoted
from rallylog_replay.studies.events import StudyBody
from rallylog_replay.trees import Node, Tree


class ChapterState(Struct, frozen=True):
    id: str
    name: str
    match: str
    tree: Tree
    header_bytes: int
    note_bytes: int = 0
    removed: Mapping[str, Node] = {}  # Another editor may still be working on one of these.

    @property
    def steps(self) -> int:
        return len(self.tree) - 1

    def with_tree(self, tree: Tree, removed: Sequence[Node] = ()) -> "ChapterState":
        note_bytes = sum([len(node.note.encode()) for node in tree.nodes.values() if node.note])
        gone = {**self.removed, **{node.id: node for node in removed}} if removed else self.removed
        return replace(self, tree=tree, note_bytes=note_bytes, removed=gone)


class Deed(Struct, frozen=True):
    """What one editor did, as an entry of the history."""

    seq: int
    time: datetime
    player: str
    name: str
    kind: type[StudyBody]
    words: str
    chapter: str
    node: str


class OpenInvite(NamedTuple):
    seq: int
    name: str


class TakenBack(NamedTuple):
    study: "StudyState"
    is_whole: bool = True  # Otherwise some of the edit stays, for the sake of others' work.


# It is given the study as it is now, and what other editors have done since the edit.
TakeBack = Callable[["StudyState", Sequence[Deed]], TakenBack]


class Undoable(NamedTuple):
    deed: Deed
    take_back: TakeBack


class Edited(NamedTuple):
    """What came of an event, and what the history says of it."""

    study: "StudyState"
    words: str
    chapter: str = ""
    node: str = ""
    take_back: TakeBack | None = None


class StudyState(Struct, frozen=True):
    id: str
    owner: str
    first_request: str
    title: str = ""
    order: tuple[str, ...] = ()  # the ids of its chapters
    every_chapter: Mapping[str, ChapterState] = {}  # with the removed ones, for undo
    editors: Mapping[str, str] = {}  # each one's name, by their player id
    invites: Mapping[str, OpenInvite] = {}  # by the hash of the code
    withdrawn: bool = False
    history: tuple[Deed, ...] = ()
    undone: frozenset[int] = frozenset()  # the seqs of the edits that were taken back whole
    undoable: Mapping[str, tuple[Undoable, ...]] = {}  # by player id, oldest first
    record_so_far: str = ""
    steps_ever: int = 0
    stored_bytes: int = 0

    @property
    def chapters(self) -> list[ChapterState]:
        return [self.every_chapter[id] for id in self.order]

    def chapter(self, id: str) -> ChapterState:
        if id in self.order:
            return self.every_chapter[id]
        if id in self.every_chapter:
            name = self.every_chapter[id].name
            raise Refusal(Reason.NO_STEP, f"The chapter “{name}” has been removed.")
        raise Refusal(Reason.NO_STEP, f"This study has no chapter with the id {quoted(id)}.")

    def with_chapter(self, chapter: ChapterState) -> "StudyState":
        before = self.every_chapter.get(chapter.id)
        growth = max(chapter.steps - (before.steps if before else 0), 0)
        chapters = {**self.every_chapter, chapter.id: chapter}
        return replace(self, every_chapter=chapters, steps_ever=self.steps_ever + growth)

    def since(self, seq: int) -> list[Deed]:
        """Gives the history after an entry, oldest first."""
        return list(takewhile(lambda deed: deed.seq > seq, reversed(self.history)))[::-1]

    def by_others_since(self, player: str, seq: int) -> list[Deed]:
        return [d for d in self.since(seq) if d.player != player and d.seq not in self.undone]

    def check_may_read(self, player: str) -> None:
        if self.withdrawn and player != self.owner:
            raise no_study(self.id)

    def check_may_edit(self, player: str) -> None:
        self.check_may_read(player)
        if player not in self.editors:
            cause = "Only this study's editors can change it. Ask its owner for an invite."
            raise Refusal(Reason.NOT_EDITOR, cause)


def no_study(id: str) -> Refusal:
    cause = f"There is no study {quoted(id)}, or its owner has withdrawn it."
    return Refusal(Reason.NO_STUDY, cause)


def check_nothing_is_unseen(work: Sequence[Deed], what: str) -> None:
    """Refuses to remove something that others have worked on since its remover last looked."""
    if work:
        names = listed(dict.fromkeys(deed.name for deed in work), "and")
        raise Refusal(
            Reason.STALE,
            f"{names} worked on this {what} since you last saw it, so it was not removed. "
            "Look at it again, and remove it then if you still want to.",
        )
