"""A journal's events, and the bytes that are stored and hashed for them."""

import re
from datetime import datetime
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from rallylog_engine.toolkit import KIB, MAX_TEXT, MIB

Body_co = TypeVar("Body_co", covariant=True)

# The kind's name comes first. No match's id has a hyphen, so neither is taken for the other.
JOURNAL_ID = re.compile(r"[a-z]{1,20}-[0-9a-z]{12}")
JournalId = Annotated[str, Meta(pattern=rf"^{JOURNAL_ID.pattern}\Z")]

MAX_JOURNAL_EVENTS = 50_000
MAX_JOURNAL_BYTES = 16 * MIB
MAX_EVENT_BYTES = 256 * KIB
MAX_COMMAND_BYTES = 512 * KIB  # The command that creates a journal may store more.

_Short = Annotated[str, Meta(max_length=64)]
_encode_sorted = msgspec.json.Encoder(order="sorted").encode


class JournalOpened(Struct, frozen=True, tag="opened", forbid_unknown_fields=True):
    """Every journal's first event has this body, which ties the chain to the journal's id."""

    format: int
    journal: str


class JournalCause(Struct, frozen=True):
    """The command that events come from. Its fingerprint tells a repeat from another command."""

    player: str
    request: str
    time: datetime
    fingerprint: str = ""


class JournalEvent(Struct, Generic[Body_co], frozen=True):
    """An event as a kind folds it. `size` is the number of its stored bytes."""

    seq: int
    time: datetime
    body: Body_co
    player: str
    request: str
    fingerprint: str
    hash: str
    size: int


class StoredEvent(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """An event whose body has not been read, since only its kind can."""

    seq: int
    time: Annotated[datetime, Meta(tz=True)]
    body: Raw
    player: _Short
    request: Annotated[str, Meta(max_length=MAX_TEXT)]
    fingerprint: _Short = ""

    def encode(self) -> bytes:
        return msgspec.json.encode(self)


def encode_body(body: Any) -> Raw:
    """Members are sorted, so that the bytes can be made again from a file without its kind."""
    return Raw(_encode_sorted(msgspec.to_builtins(body)))


def kind_name_of(journal_id: str) -> str:
    return journal_id.partition("-")[0]
