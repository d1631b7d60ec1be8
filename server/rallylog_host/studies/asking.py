"""A request, as the events that it asks for. Whether they may happen is for the fold to say."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NoReturn

import msgspec
from google.protobuf import json_format

from rallylog.v1 import study_service_pb2 as pb
from rallylog.v1 import tree_pb2
from rallylog_engine import Match, Reason, Refusal
from rallylog_engine.toolkit import check_length
from rallylog_replay.toolkit import (
    MAX_NOTE,
    File,
    NewChapter,
    StudyFile,
    Tree,
    check_chapter_steps,
    check_may_analyse,
    line_of,
    read_study,
    tree_from_message,
)
from rallylog_replay.toolkit import study_events as events
from rallylog_server.toolkit import Cache, Caller, invite_hash

# It may parse a whole file, so call it off the event loop. A second call costs nothing.
ReadChapters = Callable[[], StudyFile]


async def chapters_from(matches: Cache, asked: pb.NewChapter) -> ReadChapters:
    """A match's refusal waits until it is called, which a request that was resent never does."""
    check_length("A chapter's name", asked.name)
    match asked.WhichOneof("source"):
        case "match_id":
            try:
                found = await _open_to_all(matches, asked.match_id)
            except Refusal as refusal:
                return partial(_refuse, refusal)
            return cache(partial(_from_match, found, asked.name))
        case "file":
            return cache(partial(_from_file, asked.file, asked.name))
        case "tree_json":
            return cache(partial(_from_json, asked.tree_json, asked.name, asked.copied_from))
        case _:
            cause = "A new chapter needs a `match_id`, a `file` or a `tree_json`."
            raise Refusal(Reason.BAD_REQUEST, cause)


async def _open_to_all(matches: Cache, match_id: str) -> Match:
    """Anyone with the link reads a study, so it counts for nothing what the caller may see."""
    table = await matches.fresh(match_id)
    match = table.log.now
    if not table.private.imported:
        check_may_analyse(match)
    if not table.viewer("").sees_all(match):
        raise Refusal(
            Reason.SECRET,
            "This match has secrets until it ends, and anyone with a study's link can read it. "
            "Add the match once it is over.",
        )
    check_chapter_steps(match.line.number)
    return match


def _refuse(refusal: Refusal) -> NoReturn:
    raise refusal


def _from_match(match: Match, name: str) -> StudyFile:
    return StudyFile("", [NewChapter(Tree.of(line_of(match)), name, match.id)])


def _from_file(data: bytes, name: str) -> StudyFile:
    title, chapters = read_study(File("The file", data))
    if name and len(chapters) == 1:
        chapters = [chapters[0]._replace(name=name)]
    return StudyFile(title, chapters)


def _from_json(data: bytes, name: str, match_id: str) -> StudyFile:
    check_chapter_steps(data.count(b'"step"') - 1)  # The start may have an empty one.
    try:
        message = json_format.ParseDict(msgspec.json.decode(data, type=dict), tree_pb2.Tree())
    except (json_format.ParseError, ValueError, TypeError, RecursionError) as fault:
        cause = " ".join(str(fault).split())[:200]
        raise Refusal(Reason.BAD_REQUEST, f"`tree_json` is not a Tree. {cause}") from None
    return StudyFile("", [NewChapter(tree_from_message(message), name, match_id)])


def beginning(request: pb.CreateStudyRequest, read: ReadChapters | None) -> Iterator[object]:
    title, chapters = read() if read else StudyFile("", [])
    usual = chapters[0].name_or_usual if chapters else "A study"
    yield events.Begun(request.title.strip() or title or usual, request.editor_name)
    for chapter in chapters:
        yield from chapter.events()


def adding(read: ReadChapters) -> Iterator[object]:
    if not (chapters := read().chapters):
        raise Refusal(Reason.BAD_FILE, "The file is a study with no chapter.")
    for chapter in chapters:
        yield from chapter.events()


def edit_of(request: pb.EditStudyRequest) -> object:
    """Gives the event of any edit but `add_chapter`."""
    chapter, node, seen = request.chapter, request.node, request.seen_seq
    match request.WhichOneof("edit"):
        case "retitle":
            return events.Retitled(request.retitle)
        case "rename_chapter":
            return events.ChapterRenamed(chapter, request.rename_chapter)
        case "move_chapter":
            return events.ChapterMoved(chapter, request.move_chapter)
        case "remove_chapter" if request.remove_chapter:
            return events.ChapterRemoved(chapter, seen)
        case "add_steps":
            for step in request.add_steps.steps:
                check_length("A step", step)
            return events.StepsAdded(chapter, node, tuple(request.add_steps.steps))
        case "set_note":
            for note in (request.set_note.note, request.set_note.replaces):
                check_length("A note", note, MAX_NOTE)
            return events.NoteSet(chapter, node, request.set_note.note, request.set_note.replaces)
        case "remove_variation" if request.remove_variation:
            return events.VariationRemoved(chapter, node, seen)
        case "promote_variation" if request.promote_variation:
            return events.VariationPromoted(chapter, node)
        case "undo" if request.undo:
            return events.EditUndone()
        case _:
            raise Refusal(Reason.BAD_REQUEST, "The request has no `edit` that this server knows.")


def invite_code(caller: Caller, request: pb.ShareStudyRequest) -> str:
    return caller.invite_code(request.request_id, request.study_id)


def sharing_of(caller: Caller, request: pb.ShareStudyRequest) -> object:
    match request.WhichOneof("change"):
        case "invite":
            return events.EditorInvited(request.invite, invite_hash(invite_code(caller, request)))
        case "withdraw_invite":
            return events.InviteWithdrawn(request.withdraw_invite)
        case "remove_editor":
            return events.EditorRemoved(request.remove_editor)
        case "withdrawn":
            return events.WithdrawalSet(request.withdrawn)
        case _:
            raise Refusal(Reason.BAD_REQUEST, "The request has no `change` that this server knows.")
