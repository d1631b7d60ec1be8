"""A study, as the SDK gives it."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from rallylog_client.places import Place
from rallylog_replay import Tree

StudyRole = Literal["reader", "editor", "owner"]


class Chapter(Struct, frozen=True):
    """A chapter as it was at entry `seq`. An edit is given one, to say what its writer has seen.

    `tree` is None where a call gives a study without its trees. `match` is the id of the match that
    its line was copied from, or empty.
    """

    study: str
    seq: int
    id: str
    name: str
    match: str
    game: str
    steps: int
    tree: Tree | None = None

    def place(self, node: str | None = None) -> Place:
        """Gives a node, or else the end of the main line, as a place to analyse."""
        return Place(study=self.study, chapter=self.id, node=node)


class Study(Struct, frozen=True):
    """A study as it was after entry `seq`, which was made at `time`. `role` is the caller's."""

    id: str
    seq: int
    hash: str
    time: datetime
    title: str
    chapters: tuple[Chapter, ...]
    editors: dict[str, str]  # each one's name by their player id, with the owner first
    role: StudyRole
    invites: dict[int, str]  # whom each unused one is for, by its seq. Only the owner is told.
    withdrawn: bool


class StudyEntry(Struct, frozen=True):
    """An entry of a study's history: `name` and `words` make a sentence.

    `chapter` and `node` are the ids of what it was about. After added steps, that is the last.
    """

    seq: int
    time: datetime
    player: str
    name: str
    words: str
    chapter: str
    node: str
    undone: bool


class StudyUpdate(Struct, frozen=True):
    """A study with all of its trees, and the entries since the last update, oldest first."""

    study: Study
    entries: tuple[StudyEntry, ...]
