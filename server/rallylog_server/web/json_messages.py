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
from rallylog_engine.toolkit import KIB
from rallylog_server.service.failures import CODES
from rallylog_server.service.requests import MOST_FIELDS, too_many_fields
from rallylog_server.sharing.heavy import HeavyWork
from rallylog_wire import refusal_message

T = TypeVar("T")

MOST_MARKS = 50_000  # A full frame of taps has about 10,000.
_LARGE_BYTES = 16 * KIB  # of a response, which then takes some milliseconds to write as JSON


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
    _check_count(fields)
    try:
        return json_format.ParseDict(fields, kind()).SerializeToString()
    except (json_format.ParseError, TypeError, ValueError, OverflowError) as failure:
        cause = " ".join(str(failure).split())
        raise Refusal(Reason.BAD_REQUEST, f"The request cannot be read. {cause}") from None


def _check_count(fields: dict[str, Any]) -> None:
    waiting: list[Any] = [fields]
    count = 0
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            if (count := count + len(value)) > MOST_FIELDS:
                raise too_many_fields()
            waiting.extend(value.values() if isinstance(value, dict) else value)


async def response_json(heavy: HeavyWork, kind: type[Message], data: bytes) -> bytes:
    """Every field is written, even at its default, so that a script need not know the defaults."""

    def write() -> bytes:
        return msgspec.json.encode(message_fields(kind.FromString(data)))

    if len(data) < _LARGE_BYTES:
        return await heavy.slices.run(write)
    async with heavy.job(is_long=False):
        return await heavy.in_thread(write)


def message_fields(message: Message) -> dict[str, Any]:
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
