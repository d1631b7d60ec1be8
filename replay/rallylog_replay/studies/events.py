"""The bodies of a study's events. Stored ones must keep folding as they always have."""

from msgspec import Struct


class _Body(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Begun(_Body, frozen=True, tag="begun"):
    title: str
    name: str  # the owner's


class Retitled(_Body, frozen=True, tag="retitled"):
    title: str


class RecordPiece(_Body, frozen=True, tag="record_piece"):
    """A part of a record that is too long for one event. The next `ChapterAdded` has its end."""

    text: str


class ChapterAdded(_Body, frozen=True, tag="chapter_added"):
    name: str
    record: str
    match: str


class ChapterRenamed(_Body, frozen=True, tag="chapter_renamed"):
    chapter: str
    name: str


class ChapterMoved(_Body, frozen=True, tag="chapter_moved"):
    chapter: str
    number: int  # counted from 1


class ChapterRemoved(_Body, frozen=True, tag="chapter_removed"):
    chapter: str
    seen: int  # the last seq that its author had seen


class StepsAdded(_Body, frozen=True, tag="steps_added"):
    chapter: str
    node: str
    steps: tuple[str, ...]


class NoteSet(_Body, frozen=True, tag="note_set"):
    chapter: str
    node: str
    note: str
    replaces: str  # the note that its author had seen


class VariationRemoved(_Body, frozen=True, tag="variation_removed"):
    chapter: str
    node: str
    seen: int


class VariationPromoted(_Body, frozen=True, tag="variation_promoted"):
    chapter: str
    node: str


class EditUndone(_Body, frozen=True, tag="edit_undone"):
    pass


class EditorInvited(_Body, frozen=True, tag="editor_invited"):
    name: str
    code_hash: str


class InviteWithdrawn(_Body, frozen=True, tag="invite_withdrawn"):
    invite: int  # the seq that made it


class EditorJoined(_Body, frozen=True, tag="editor_joined"):
    name: str
    code_hash: str


class EditorRemoved(_Body, frozen=True, tag="editor_removed"):
    player: str


class WithdrawalSet(_Body, frozen=True, tag="withdrawal_set"):
    withdrawn: bool


StudyBody = (
    Begun
    | Retitled
    | RecordPiece
    | ChapterAdded
    | ChapterRenamed
    | ChapterMoved
    | ChapterRemoved
    | StepsAdded
    | NoteSet
    | VariationRemoved
    | VariationPromoted
    | EditUndone
    | EditorInvited
    | InviteWithdrawn
    | EditorJoined
    | EditorRemoved
    | WithdrawalSet
)
