"""Messages as proto3 JSON. The services take and give bytes, so all their checks hold for JSON too.

Protobuf reads JSON in Python, a hundred times slower than bytes. So a text is first measured, then
its values are counted, and only a small request is made into a message.
"""

import base64
from typing import Any, TypeVar

import msgspec
from google.protobuf import json_format
from google.protobuf.message import Message

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import KIB, MAX_PLACE_RECORD_BYTES, check_size
from rallylog_server.service.failures import CODES
from rallylog_server.service.requests import MOST_FIELDS, too_many_fields
from rallylog_server.sharing.slices import Slices
from rallylog_wire import refusal_message

T = TypeVar("T")

MOST_MARKS = 20_000  # A full frame of taps has about 10,000.
_PIECE_BYTES = 2 * KIB  # of a response, which take about a millisecond to write as JSON


def read_json(text: bytes, kind: type[T]) -> T:
    if sum(map(text.count, b",[{")) > MOST_MARKS:
        cause = f"A JSON text has at most {MOST_MARKS:,} commas and opening brackets."
        raise Refusal(Reason.LIMIT, cause)
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.MsgspecError, UnicodeError) as failure:
        raise Refusal(Reason.BAD_REQUEST, f"The request cannot be read. {failure}.") from None
    except RecursionError:
        raise Refusal(Reason.LIMIT, "The request's JSON is nested too deeply.") from None


def request_bytes(kind: type[Message], fields: dict[str, Any]) -> bytes:
    """Refuses a field that the message lacks, since that is most often a slip of the pen."""
    _check_sizes(fields)
    try:
        return json_format.ParseDict(fields, kind()).SerializeToString()
    except (json_format.ParseError, TypeError, ValueError, OverflowError) as failure:
        cause = " ".join(str(failure).split())
        raise Refusal(Reason.BAD_REQUEST, f"The request cannot be read. {cause}") from None


def _check_sizes(fields: dict[str, Any]) -> None:
    waiting: list[Any] = [fields]
    count = 0
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            check_size("A text in the request", len(value), MAX_PLACE_RECORD_BYTES)
        elif isinstance(value, dict | list):
            if (count := count + len(value)) > MOST_FIELDS:
                raise too_many_fields()
            waiting.extend(value)
            if isinstance(value, dict):
                waiting.extend(inner for name, inner in value.items() if not _is_file(name, inner))


def _is_file(name: str, value: object) -> bool:
    """A file's bytes are quick to read, and have a limit of their own."""
    return name in ("data", "file", "treeJson", "tree_json") and isinstance(value, str)


async def response_json(slices: Slices, kind: type[Message], data: bytes) -> bytes:
    """Every field is written, even at its default, so that a script need not know the defaults."""
    return await _json_in_pieces(slices, kind.FromString(data))


async def _json_in_pieces(slices: Slices, message: Message) -> bytes:
    """A large message's inner messages are each written apart, and taken out of it."""
    inner: dict[str, msgspec.Raw | list[msgspec.Raw]] = {}
    for field, value in message.ListFields() if message.ByteSize() > _PIECE_BYTES else ():
        if field.message_type is None or field.message_type.GetOptions().map_entry:
            continue
        parts = value if field.is_repeated else [value]
        written = [msgspec.Raw(await _json_in_pieces(slices, part)) for part in parts]
        inner[field.json_name] = written if field.is_repeated else written[0]
        message.ClearField(field.name)

    def write() -> bytes:
        fields = message_fields(message)  # A Timestamp gives a text.
        return msgspec.json.encode(fields | inner if inner else fields)

    return await slices.run(write)


def message_fields(message: Message) -> Any:
    return json_format.MessageToDict(message, always_print_fields_with_no_presence=True)


def error_fields(refusal: Refusal) -> dict[str, Any]:
    """Gives an error of the Connect protocol, whose one detail is the Refusal."""
    message = refusal_message(refusal)
    detail = {
        "type": message.DESCRIPTOR.full_name,
        "value": base64.b64encode(message.SerializeToString()).decode().rstrip("="),
        "debug": message_fields(message),
    }
    return {"code": CODES[refusal.reason].lower(), "message": message.message, "details": [detail]}
