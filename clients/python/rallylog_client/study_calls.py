"""Each call of `StudyService` as a request, and a way to read its response.

A request is built once, with its request id, so resending it is safe.
"""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from rallylog.v1 import study_service_pb2 as pb
from rallylog.v1 import tree_pb2
from rallylog_client.calls import new_request_id
from rallylog_client.studies import Chapter, Study, StudyEntry, StudyRole, StudyUpdate
from rallylog_client.values import Invite
from rallylog_engine import Reason, Refusal, View
from rallylog_engine.toolkit import MAX_PLACE_FILE_BYTES, check_size
from rallylog_replay import Tree

T = TypeVar("T")

# A match or its id; the bytes of a record, an archive or a study's text; or a tree.
ChapterSource = View | str | bytes | Tree
StudyFormat = Literal["text", "page"]

_FORMATS = {"text": pb.STUDY_FORMAT_TEXT, "page": pb.STUDY_FORMAT_PAGE}
_ROLES: dict[int, StudyRole] = {pb.STUDY_ROLE_OWNER: "owner", pb.STUDY_ROLE_EDITOR: "editor"}


class StudyCall(NamedTuple, Generic[T]):
    """`read` is given the response and the server's address."""

    method: str
    request: Any
    read: Callable[[Any, str], T]


def create_study(
    source: ChapterSource | None = None, *, title: str = "", chapter: str = "", name: str = ""
) -> StudyCall[Study]:
    """Makes a study, and gives it without its trees. `create_study(match_id, title="The final")`

    `source` is as for `add_chapter`, and `chapter` names it. `name` is what the history calls you.
    """
    request = pb.CreateStudyRequest(
        request_id=new_request_id(),
        title=title,
        chapter=None if source is None else _new_chapter(source, chapter),
        editor_name=name,
    )
    return StudyCall("CreateStudy", request, _its_study)


def study(study: Study | str, *, seq: int | None = None, trees: bool = True) -> StudyCall[Study]:
    """A study as it stands, or as it stood after entry `seq`. Raises NO_STUDY."""
    request = pb.GetStudyRequest(study_id=_id(study), seq=seq, chapter=None if trees else "")
    return StudyCall("GetStudy", request, _its_study)


def retitle_study(study: Study | str, title: str) -> StudyCall[StudyEntry]:
    """Gives a study another title."""
    return _edit(_id(study), retitle=title)


def add_chapter(study: Study | str, source: ChapterSource, name: str = "") -> StudyCall[StudyEntry]:
    """Adds a match (or its id), a tree, or the bytes of a record, an archive or a study's text.

    A match must be one that may be analysed, with no secrets from a spectator.
    """
    return _edit(_id(study), add_chapter=_new_chapter(source, name))


def rename_chapter(chapter: Chapter, name: str) -> StudyCall[StudyEntry]:
    """Gives a chapter another name."""
    return _edit_in(chapter, rename_chapter=name)


def move_chapter(chapter: Chapter, number: int) -> StudyCall[StudyEntry]:
    """Moves a chapter to another place among them, counted from 1."""
    return _edit_in(chapter, move_chapter=number)


def remove_chapter(chapter: Chapter) -> StudyCall[StudyEntry]:
    """Removes a chapter. Raises STALE if another editor has worked on it since `chapter.seq`."""
    return _edit_in(chapter, remove_chapter=True)


def add_steps(chapter: Chapter, node: str, steps: Sequence[str]) -> StudyCall[StudyEntry]:
    """Adds steps such as `["S hit 4", "* land 2"]` after a node. The entry's `node` is the last."""
    listed = [steps] if isinstance(steps, str) else steps
    return _edit_in(chapter, node=node, add_steps=pb.AddSteps(steps=listed))


def set_note(
    chapter: Chapter, node: str, note: str, *, replaces: str | None = None
) -> StudyCall[StudyEntry]:
    """Writes a node's note in place of `replaces`, which is by default the one in `chapter.tree`.

    If the node has another note by now, both texts are kept. An empty note removes the old one.
    """
    if replaces is None:
        replaces = chapter.tree[node].note if chapter.tree and node in chapter.tree else ""
    return _edit_in(chapter, node=node, set_note=pb.SetNote(note=note, replaces=replaces))


def remove_variation(chapter: Chapter, node: str) -> StudyCall[StudyEntry]:
    """Removes a node and all after it. Raises STALE as `remove_chapter` does."""
    return _edit_in(chapter, node=node, remove_variation=True)


def promote_variation(chapter: Chapter, node: str) -> StudyCall[StudyEntry]:
    """Makes the chapter's main line pass through a node."""
    return _edit_in(chapter, node=node, promote_variation=True)


def undo_edit(study: Study | str) -> StudyCall[StudyEntry]:
    """Takes back your last edit, but for what others have built on it. Raises NO_UNDO."""
    return _edit(_id(study), undo=True)


def invite_editor(study: Study | str, name: str = "") -> StudyCall[Invite]:
    """Gives an invite that makes one player an editor. `name` is whom it is for."""
    request = _share(study, invite=name).request
    return StudyCall("ShareStudy", request, _its_invite)


def withdraw_invite(study: Study | str, seq: int) -> StudyCall[StudyEntry]:
    """Withdraws one of `study.invites`."""
    return _share(study, withdraw_invite=seq)


def remove_editor(study: Study | str, player: str) -> StudyCall[StudyEntry]:
    """Removes one of `study.editors`, whose edits stay. An editor may remove themselves."""
    return _share(study, remove_editor=player)


def withdraw_study(study: Study | str, withdrawn: bool = True) -> StudyCall[StudyEntry]:
    """From now on only you, its owner, can open the study. With False its link opens it again."""
    return _share(study, withdrawn=withdrawn)


def join_study(invite: Invite | str, name: str = "") -> StudyCall[Study]:
    """Makes you an editor, and gives the study without its trees. Raises BAD_INVITE."""
    invite = Invite.of(invite)
    request = pb.JoinStudyRequest(
        study_id=invite.match, request_id=new_request_id(), code=invite.code, editor_name=name
    )
    return StudyCall("JoinStudy", request, _its_study)


def history(study: Study | str) -> pb.ReadStudyHistoryRequest:
    return pb.ReadStudyHistoryRequest(study_id=_id(study))


def export(study: Study | str, format: StudyFormat, seq: int | None) -> pb.ExportStudyRequest:
    if format not in _FORMATS:
        raise Refusal(Reason.BAD_REQUEST, "`format` must be text or page.")
    return pb.ExportStudyRequest(study_id=_id(study), format=_FORMATS[format], seq=seq)


class Follower:
    """Keeps a study up to date. Its `request` always resumes from the last response."""

    def __init__(self, study: Study | str) -> None:
        self.request = pb.WatchStudyRequest(study_id=_id(study))
        self._messages: dict[str, tree_pb2.Tree] = {}
        self._trees: dict[str, Tree] = {}

    def update(self, response: pb.WatchStudyResponse) -> StudyUpdate | None:
        """Gives None if there is nothing new, as after a connection has been made again."""
        from rallylog_replay.toolkit import changed_tree

        now, after = response.study, self.request.after
        if now.hash == after.hash:
            return None
        after.seq, after.hash = now.seq, now.hash
        changed = {c.id: c.tree for c in now.chapters if c.HasField("tree")}
        changed |= {c.chapter: changed_tree(self._messages[c.chapter], c) for c in response.changes}
        messages, trees = self._messages | changed, self._trees | _read_trees(changed)
        self._messages = {chapter.id: messages[chapter.id] for chapter in now.chapters}
        self._trees = {chapter.id: trees[chapter.id] for chapter in now.chapters}
        return StudyUpdate(read_study(now, self._trees), tuple(map(read_entry, response.entries)))


def read_study(message: pb.Study, trees: Mapping[str, Tree]) -> Study:
    id, seq = message.study_id, message.seq
    return Study(
        id=id,
        seq=seq,
        hash=message.hash,
        time=message.time.ToDatetime(UTC),
        title=message.title,
        chapters=tuple(
            Chapter(id, seq, c.id, c.name, c.match_id, c.game, c.steps, trees.get(c.id))
            for c in message.chapters
        ),
        editors={editor.player: editor.name for editor in message.editors},
        role=_ROLES.get(message.role, "reader"),
        invites={invite.seq: invite.name for invite in message.invites},
        withdrawn=message.withdrawn,
    )


def read_entry(entry: pb.StudyEntry) -> StudyEntry:
    time, player, name = entry.time.ToDatetime(UTC), entry.editor.player, entry.editor.name
    return StudyEntry(
        entry.seq, time, player, name, entry.words, entry.chapter, entry.node, entry.undone
    )


def _read_trees(messages: Mapping[str, tree_pb2.Tree]) -> dict[str, Tree]:
    from rallylog_replay.toolkit import tree_from_message  # Most clients only play.

    return {chapter: tree_from_message(message) for chapter, message in messages.items()}


def _its_entry(response: Any, address: str) -> StudyEntry:
    return read_entry(response.entry)


def _its_invite(response: pb.ShareStudyResponse, address: str) -> Invite:
    return Invite(response.study.study_id, response.code, address)


def _its_study(response: Any, address: str) -> Study:
    sent = {c.id: c.tree for c in response.study.chapters if c.HasField("tree")}
    return read_study(response.study, _read_trees(sent))


def _id(study: Study | str) -> str:
    return study if isinstance(study, str) else study.id


def _new_chapter(source: ChapterSource, name: str) -> pb.NewChapter:
    if isinstance(source, View | str):
        return pb.NewChapter(
            name=name, match_id=source if isinstance(source, str) else source.match
        )
    if not isinstance(source, bytes):
        from rallylog_replay.toolkit import write_tree

        source = write_tree(source).encode()
    check_size("The file", len(source), MAX_PLACE_FILE_BYTES)
    return pb.NewChapter(name=name, file=source)


def _edit(study_id: str, **fields: Any) -> StudyCall[StudyEntry]:
    request = pb.EditStudyRequest(study_id=study_id, request_id=new_request_id(), **fields)
    return StudyCall("EditStudy", request, _its_entry)


def _edit_in(chapter: Chapter, **fields: Any) -> StudyCall[StudyEntry]:
    return _edit(chapter.study, chapter=chapter.id, seen_seq=chapter.seq, **fields)


def _share(study: Study | str, **fields: Any) -> StudyCall[StudyEntry]:
    request = pb.ShareStudyRequest(study_id=_id(study), request_id=new_request_id(), **fields)
    return StudyCall("ShareStudy", request, _its_entry)
