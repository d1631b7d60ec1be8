"""A request's bytes, read into a message only once every list and text in it is of a sane length.

Protobuf takes over a second to read a map of 300,000 entries, and cannot be told to stop early. So
the bytes are first skimmed here, as far as the first thing that is too long. The skimming goes by
the message's descriptor, which covers a field that is added later too. The service's own, finer
checks come after these.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

from google.protobuf.message import DecodeError, Message

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import (
    MAX_CARD_BYTES,
    MAX_FRAME_COMMANDS,
    MAX_LABELS,
    MAX_PLACE_FILE_BYTES,
    MAX_PLACE_RECORD_BYTES,
    MAX_TEXT,
    check_size,
)
from rallylog_replay.toolkit import MAX_NOTE
from rallylog_server.table import no_match

M = TypeVar("M", bound=Message)
_Bytes = bytes | memoryview

MAX_LIST = 128  # entries in a list or a map
_LIST_LIMITS = {"labels": MAX_LABELS, "tried": 1_000, "steps": 1_000, "entrants": 200}
MOST_FIELDS = 2_000  # in one request, however deep, and known or not
_LONG_TEXT_BYTES = 4_000  # Some texts may have space around their 200 characters.
_SURELY_SANE_BYTES = 2 * MAX_LIST  # An entry takes two bytes at least. A tap has about 150.

# Protobuf's wire types.
_NUMBER, _WITH_LENGTH = 0, 2
_FIXED_BYTES = {1: 8, 5: 4}


def read_request(kind: type[M], data: _Bytes) -> M:
    """Raises a refusal that names the field."""
    if len(data) > _SURELY_SANE_BYTES:
        _check_fields(kind.DESCRIPTOR, data, "", Counter())
    try:
        return kind.FromString(bytes(data))
    except DecodeError:
        raise _malformed() from None


def commands_in(frame: bytes) -> list[memoryview]:
    """Gives a frame's commands, each still serialized, so that one can be refused alone."""
    fields = list(islice(_fields_in(frame), 2 * MAX_FRAME_COMMANDS))
    commands = [
        value
        for number, value in fields
        if number == pb.PlayRequest.COMMANDS_FIELD_NUMBER and not isinstance(value, int)
    ]
    if len(commands) > MAX_FRAME_COMMANDS or len(fields) == 2 * MAX_FRAME_COMMANDS:
        raise too_many_commands()
    return commands


def tag_of(command: _Bytes) -> int:
    """Finds the tag of a command that could not be read, or gives 0."""
    try:
        tag = dict(islice(_fields_in(command), MAX_LIST)).get(pb.Command.TAG_FIELD_NUMBER)
    except Refusal:
        return 0
    return tag % 2**32 if isinstance(tag, int) else 0


def too_many_commands() -> Refusal:
    cause = f"A frame has at most {MAX_FRAME_COMMANDS:,} commands. None was carried out."
    return Refusal(Reason.LIMIT, cause)


def too_many_fields() -> Refusal:
    return Refusal(Reason.LIMIT, f"A request has at most {MOST_FIELDS:,} fields.")


def _check_fields(kind: Any, data: _Bytes, path: str, counts: Counter[str]) -> None:
    for number, value in _fields_in(data):
        counts[""] += 1
        if counts[""] > MOST_FIELDS:
            raise too_many_fields()
        field = kind.fields_by_number.get(number)
        if field is None or isinstance(value, int):
            continue
        # A list of numbers comes as one field, in which each takes a byte at least.
        counts[name := path + field.name] += len(value) if field.is_packed else 1
        most = _LIST_LIMITS.get(field.name, MAX_LIST)
        if field.is_repeated and counts[name] > most:
            raise Refusal(Reason.LIMIT, f"`{name}` has too many entries. The limit is {most:,}.")
        if field.message_type:
            _check_fields(field.message_type, value, f"{name}.", counts)
        elif field.type == field.TYPE_STRING and len(value) > _LONG_TEXT_BYTES:
            _check_long_text(name, value)
        elif field.name in ("file", "tree_json"):
            check_size(f"`{name}`", len(value), MAX_PLACE_FILE_BYTES)


def _check_long_text(name: str, text: memoryview) -> None:
    if name.endswith("situation_toml"):
        check_size("The card", len(text), MAX_CARD_BYTES)
    elif name.endswith("record"):
        check_size(f"`{name}`", len(text), MAX_PLACE_RECORD_BYTES)
    elif name.endswith(("note", "replaces")):
        if len(text) > 4 * MAX_NOTE:  # A character has up to four bytes.
            raise Refusal(
                Reason.LIMIT, f"`{name}` is too long. The limit is {MAX_NOTE:,} characters."
            )
    elif name.endswith("match_id"):
        raise no_match(bytes(text[:MAX_TEXT]).decode(errors="replace"))
    else:
        cause = f"`{name}` has {len(text):,} bytes. The limit is {MAX_TEXT} characters."
        raise Refusal(Reason.LIMIT, cause)


def _fields_in(data: _Bytes) -> Iterator[tuple[int, int | memoryview]]:
    """Gives each field's number, with its value if that is a number, or else its bytes."""
    view, at, end = memoryview(data), 0, len(data)
    while at < end:
        key, at = _number_at(data, at)
        wire_type = key & 7
        if wire_type == _NUMBER:
            value, at = _number_at(data, at)
            yield key >> 3, value
            continue
        if wire_type == _WITH_LENGTH:
            size, at = _number_at(data, at)
        elif not (size := _FIXED_BYTES.get(wire_type, 0)):
            raise _malformed()
        if (at := at + size) > end:
            raise _malformed()
        yield key >> 3, view[at - size : at]


def _number_at(data: _Bytes, at: int) -> tuple[int, int]:
    """A number has 7 bits in each byte, lowest first. Gives it, and where it ends."""
    number = shift = 0
    while at < len(data) and shift < 70:
        byte, at = data[at], at + 1
        number |= (byte & 0x7F) << shift
        if byte < 0x80:
            return number, at
        shift += 7
    raise _malformed()


def _malformed() -> Refusal:
    return Refusal(Reason.BAD_REQUEST, "The request is not a protobuf message of this call's kind.")
