"""A study as a kind of journal: who may do what, the history, and undo."""

from collections.abc import Collection
from typing import Any, assert_never

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_replay.journals.events import JournalEvent, JournalOpened
from rallylog_replay.studies import annotating, events, membership, outlining
from rallylog_replay.studies.limits import check_history_has_room, check_study_size
from rallylog_replay.studies.state import Deed, Edited, StudyState, Undoable

# However full a study is, its owner can still decide who reads and edits it.
_NEEDS_NO_ROOM = (events.InviteWithdrawn, events.EditorRemoved, events.WithdrawalSet)


class ChapterOutline(Struct, frozen=True):
    id: str
    name: str
    match: str
    game: str
    steps: int


class Outline(Struct, frozen=True):
    """What a listing shows of a study. The owner is the first of its editors."""

    title: str
    chapters: list[ChapterOutline]
    editors: list[tuple[str, str]]  # each one's player id and name
    withdrawn: bool

    @classmethod
    def of(cls, study: StudyState) -> "Outline":
        chapters = [
            ChapterOutline(each.id, each.name, each.match, each.tree.setup.game.name, each.steps)
            for each in study.chapters
        ]
        return cls(study.title, chapters, list(study.editors.items()), study.withdrawn)


class StudyKind:
    name = "study"
    format = 1
    bodies = events.StudyBody

    def start(self, opened: JournalEvent[JournalOpened]) -> StudyState:
        return StudyState(opened.body.journal, opened.player, opened.request)

    def fold(self, state: StudyState, event: JournalEvent[events.StudyBody]) -> StudyState:
        if isinstance(event.body, events.Begun | events.EditorJoined):
            state.check_may_read(event.player)
        else:
            state.check_may_edit(event.player)
        if not isinstance(event.body, _NEEDS_NO_ROOM):
            check_history_has_room(state)
        edited = _edited(state, event)
        check_study_size(edited.study)
        study = _with_deed(state, edited, event) if edited.words else edited.study
        return replace(study, stored_bytes=study.stored_bytes + event.size)

    def members(self, state: StudyState) -> Collection[str]:
        return [state.owner] if state.withdrawn else state.editors.keys()

    def summary(self, state: StudyState) -> dict[str, Any]:
        summary: dict[str, Any] = msgspec.to_builtins(Outline.of(state))
        return summary


STUDY = StudyKind()


def _edited(study: StudyState, event: JournalEvent[events.StudyBody]) -> Edited:
    player = event.player
    match body := event.body:
        case events.Begun():
            return membership.begin(study, player, body)
        case events.Retitled():
            return outlining.retitle(study, body)
        case events.RecordPiece():
            return Edited(replace(study, record_so_far=study.record_so_far + body.text), "")
        case events.ChapterAdded():
            return outlining.add_chapter(study, body)
        case events.ChapterRenamed():
            return outlining.rename_chapter(study, body)
        case events.ChapterMoved():
            return outlining.move_chapter(study, body)
        case events.ChapterRemoved():
            return outlining.remove_chapter(study, player, body)
        case events.StepsAdded():
            return annotating.add_steps(study, body)
        case events.NoteSet():
            return annotating.set_note(study, body)
        case events.VariationRemoved():
            return annotating.remove_variation(study, player, body)
        case events.VariationPromoted():
            return annotating.promote_variation(study, body)
        case events.EditUndone():
            return _undo(study, player)
        case events.EditorInvited():
            return membership.invite(study, player, event.seq, body)
        case events.InviteWithdrawn():
            return membership.withdraw_invite(study, player, body)
        case events.EditorJoined():
            return membership.join(study, player, body)
        case events.EditorRemoved():
            return membership.remove_editor(study, player, body)
        case events.WithdrawalSet():
            return membership.set_withdrawal(study, player, body)
        case _:
            assert_never(body)


def _with_deed(before: StudyState, edited: Edited, event: JournalEvent[Any]) -> StudyState:
    study, player = edited.study, event.player
    name = study.editors.get(player) or before.editors[player]
    kind = type(event.body)
    deed = Deed(
        event.seq, event.time, player, name, kind, edited.words, edited.chapter, edited.node
    )
    study = replace(study, history=(*study.history, deed))
    # One undo too many must not empty a study of the chapters that it was made with.
    if not edited.take_back or (player, event.request) == (study.owner, study.first_request):
        return study
    own = (*study.undoable.get(player, ()), Undoable(deed, edited.take_back))
    return replace(study, undoable={**study.undoable, player: own})


def _undo(study: StudyState, player: str) -> Edited:
    """An edit that must stay is passed over, so that the next undo reaches the one before it."""
    if not (own := study.undoable.get(player)):
        raise Refusal(Reason.NO_UNDO, "You have no edit of this study left to take back.")
    deed, take_back = own[-1]
    later = [d for d in study.by_others_since(player, deed.seq) if d.kind is not events.EditUndone]
    after, is_whole = take_back(study, later)
    after = replace(after, undoable={**after.undoable, player: own[:-1]})
    if is_whole:
        after, words = replace(after, undone=after.undone | {deed.seq}), f"took back: {deed.words}"
    else:
        words = f"took back only what no other editor has worked on since: {deed.words}"
    return Edited(after, words, deed.chapter, deed.node)
