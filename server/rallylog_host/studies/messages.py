"""A study as messages, with only what one caller may see."""

from collections.abc import Collection, Iterable

import msgspec

from rallylog.v1 import study_service_pb2 as pb
from rallylog_replay.toolkit import Deed, Journal, Outline, StudyState, tree_message
from rallylog_server.toolkit import JournalRow

StudyJournal = Journal[StudyState]


def study_message(journal: StudyJournal, player: str, with_trees: Collection[str] = ()) -> pb.Study:
    """Call it off the event loop if it is to have trees. `with_trees` are ids of chapters."""
    study = journal.state
    message = _outline_message(Outline.of(study), player)
    message.study_id, message.seq, message.hash = journal.id, journal.seq, journal.hash
    message.time.FromDatetime(journal.events[-1].time)
    if player == study.owner:
        for invite in study.invites.values():
            message.invites.add(seq=invite.seq, name=invite.name)
    if player in study.editors and (own := study.undoable.get(player)):
        message.undoable_seq = own[-1].deed.seq
    for chapter in message.chapters:
        if chapter.id in with_trees:
            chapter.tree.CopyFrom(tree_message(study.chapter(chapter.id).tree))
    return message


def listed_message(row: JournalRow, player: str) -> pb.Study:
    message = _outline_message(msgspec.convert(row.summary, Outline), player)
    message.study_id, message.seq, message.hash = row.id, row.seq, row.hash
    message.time.FromDatetime(row.changed)
    return message


def role_of(editors: Iterable[str], player: str) -> "pb.StudyRole.ValueType":
    owner, *others = editors
    if player == owner:
        return pb.STUDY_ROLE_OWNER
    return pb.STUDY_ROLE_EDITOR if player in others else pb.STUDY_ROLE_READER


def entry_message(study: StudyState, deed: Deed) -> pb.StudyEntry:
    entry = pb.StudyEntry(
        seq=deed.seq,
        editor=pb.Editor(player=deed.player, name=deed.name),
        words=deed.words,
        chapter=deed.chapter,
        node=deed.node,
        undone=deed.seq in study.undone,
    )
    entry.time.FromDatetime(deed.time)
    return entry


def _outline_message(outline: Outline, player: str) -> pb.Study:
    return pb.Study(
        title=outline.title,
        chapters=[
            pb.Chapter(id=c.id, name=c.name, match_id=c.match, game=c.game, steps=c.steps)
            for c in outline.chapters
        ],
        editors=[pb.Editor(player=editor, name=name) for editor, name in outline.editors],
        role=role_of(dict(outline.editors), player),
        withdrawn=outline.withdrawn,
    )
