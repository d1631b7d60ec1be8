"""Edits of a study's title and of its list of chapters, each with the way to take it back."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import MATCH_ID, counted, one_line, quoted
from rallylog_replay.record_writer import header_lines
from rallylog_replay.records import read_record
from rallylog_replay.studies.events import (
    ChapterAdded,
    ChapterMoved,
    ChapterRemoved,
    ChapterRenamed,
    Retitled,
)
from rallylog_replay.studies.limits import check_chapter_count
from rallylog_replay.studies.state import (
    ChapterState,
    Deed,
    Edited,
    StudyState,
    TakenBack,
    check_nothing_is_unseen,
)


def filled_line(what: str, text: str) -> str:
    if not (line := one_line(what, text)):
        raise Refusal(Reason.BAD_REQUEST, f"{what} cannot be empty.")
    return line


def retitle(study: StudyState, body: Retitled) -> Edited:
    title = filled_line("A study's title", body.title)
    take_back = partial(_restore_title, study.title)
    return Edited(replace(study, title=title), f"retitled the study “{title}”", take_back=take_back)


def _restore_title(title: str, study: StudyState, later: Sequence[Deed]) -> TakenBack:
    if any(deed.kind is Retitled for deed in later):
        return TakenBack(study, is_whole=False)
    return TakenBack(replace(study, title=title))


def add_chapter(study: StudyState, body: ChapterAdded) -> Edited:
    check_chapter_count(len(study.order) + 1)
    name = filled_line("A chapter's name", body.name)
    if body.match and not MATCH_ID.fullmatch(body.match):
        raise Refusal(Reason.BAD_REQUEST, f"{quoted(body.match)} is not a match's id.")
    tree = read_record(study.record_so_far + body.record, "The chapter").tree
    header = "".join(header_lines(tree.setup, tree.labels, None))
    id = f"c{len(study.every_chapter) + 1}"
    chapter = ChapterState(id, name, body.match, tree, len(header.encode())).with_tree(tree)
    study = replace(study.with_chapter(chapter), order=(*study.order, id), record_so_far="")
    return Edited(study, f"added the chapter “{name}”", id, take_back=partial(_drop_chapter, id))


def _drop_chapter(id: str, study: StudyState, later: Sequence[Deed]) -> TakenBack:
    if any(deed.chapter == id for deed in later):
        return TakenBack(study, is_whole=False)
    return TakenBack(_without(study, id))


def rename_chapter(study: StudyState, body: ChapterRenamed) -> Edited:
    chapter, name = study.chapter(body.chapter), filled_line("A chapter's name", body.name)
    return Edited(
        study.with_chapter(replace(chapter, name=name)),
        f"renamed the chapter “{chapter.name}” to “{name}”",
        chapter.id,
        take_back=partial(_restore_name, chapter.id, chapter.name),
    )


def _restore_name(id: str, name: str, study: StudyState, later: Sequence[Deed]) -> TakenBack:
    if any(deed.kind is ChapterRenamed and deed.chapter == id for deed in later):
        return TakenBack(study, is_whole=False)
    return TakenBack(study.with_chapter(replace(study.every_chapter[id], name=name)))


def move_chapter(study: StudyState, body: ChapterMoved) -> Edited:
    chapter = study.chapter(body.chapter)
    if not 1 <= body.number <= len(study.order):
        cause = f"the study has {counted(len(study.order), 'chapter')}"
        raise Refusal(Reason.BAD_REQUEST, f"A chapter cannot be number {body.number}: {cause}.")
    return Edited(
        _placed(study, chapter.id, body.number - 1),
        f"made “{chapter.name}” chapter {body.number}",
        chapter.id,
        take_back=partial(_move_back, chapter.id, study.order.index(chapter.id)),
    )


def _move_back(id: str, index: int, study: StudyState, later: Sequence[Deed]) -> TakenBack:
    if id not in study.order or any(d.kind is ChapterMoved and d.chapter == id for d in later):
        return TakenBack(study, is_whole=False)
    return TakenBack(_placed(study, id, index))


def remove_chapter(study: StudyState, player: str, body: ChapterRemoved) -> Edited:
    chapter = study.chapter(body.chapter)
    unseen = study.by_others_since(player, body.seen)
    check_nothing_is_unseen([deed for deed in unseen if deed.chapter == chapter.id], "chapter")
    return Edited(
        _without(study, chapter.id),
        f"removed the chapter “{chapter.name}”",
        chapter.id,
        take_back=partial(_restore_chapter, chapter.id, study.order.index(chapter.id)),
    )


def _restore_chapter(id: str, index: int, study: StudyState, later: Sequence[Deed]) -> TakenBack:
    return TakenBack(_placed(study, id, index))


def _without(study: StudyState, id: str) -> StudyState:
    return replace(study, order=tuple(other for other in study.order if other != id))


def _placed(study: StudyState, id: str, index: int) -> StudyState:
    others = _without(study, id).order
    return replace(study, order=(*others[:index], id, *others[index:]))
