"""Players' names, and the kind of journal that says who has one.

Each name has one journal, whose id comes from the name as it is compared. So two who ask for a name
at once append to the same journal, and only one of them can be first.
"""

import hashlib
import re
import unicodedata
from collections.abc import Collection
from typing import Annotated, Any

from msgspec import Meta, Struct

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import check_length, one_line, quoted
from rallylog_replay.journals.events import JournalEvent, JournalOpened

LONGEST_NAME = 30

# Some scripts and emoji need these, but they have no shape that could tell two names apart.
_UNSEEN = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)


class NameTaken(Struct, frozen=True, tag="taken", forbid_unknown_fields=True):
    """`number` counts the author's names. Of those that they hold, the highest is theirs."""

    name: Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
    number: Annotated[int, Meta(ge=1, lt=2**31)]


class NameReleased(Struct, frozen=True, tag="released", forbid_unknown_fields=True):
    pass


class NameState(Struct, frozen=True):
    id: str
    holder: str = ""
    name: str = ""
    number: int = 0


def settle_player_name(written: str) -> str:
    """Gives the name as it is stored, whatever spaces and accents a keyboard has sent."""
    check_length("The name", written)
    name = unicodedata.normalize("NFC", " ".join(written.split()))
    check_length("The name", name, LONGEST_NAME)
    for character in _UNSEEN.sub("", name):
        if unicodedata.category(character).startswith("C"):
            cause = f"A name cannot have the character U+{ord(character):04X}. Leave it out."
            raise Refusal(Reason.BAD_REQUEST, cause)
    if not any(character.isalnum() for character in compared(name)):
        raise Refusal(Reason.BAD_REQUEST, "A name needs at least one letter or digit.")
    return name


def compared(name: str) -> str:
    """Two names are the same if this gives the same for both."""
    plain = _UNSEEN.sub("", unicodedata.normalize("NFKC", name))
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())


def journal_of_name(name: str) -> str:
    return f"{NAME.name}-{hashlib.sha256(compared(name).encode()).hexdigest()[:12]}"


def name_is_taken(name: str, by: str = "Another player") -> Refusal:
    return Refusal(Reason.NAME_TAKEN, f"{by} has the name {quoted(name)}. Choose another.")


class _NameKind:
    name = "name"
    format = 1
    bodies = NameTaken | NameReleased

    def start(self, opened: JournalEvent[JournalOpened]) -> NameState:
        return NameState(opened.body.journal)

    def fold(self, state: NameState, event: JournalEvent[NameTaken | NameReleased]) -> NameState:
        body = event.body
        if isinstance(body, NameReleased):
            if event.player != state.holder:
                raise Refusal(Reason.BAD_REQUEST, "Only whoever has a name can release it.")
            return NameState(state.id)
        if journal_of_name(body.name) != state.id or one_line("The name", body.name) != body.name:
            raise Refusal(Reason.BAD_REQUEST, f"{quoted(body.name)} is not this journal's name.")
        if state.holder not in ("", event.player):
            raise name_is_taken(state.name)
        return NameState(state.id, event.player, body.name, body.number)

    def members(self, state: NameState) -> Collection[str]:
        return [state.holder] if state.holder else []

    def summary(self, state: NameState) -> dict[str, Any]:
        return {"name": state.name, "number": state.number}


NAME = _NameKind()
