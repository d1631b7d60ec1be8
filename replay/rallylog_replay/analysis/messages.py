"""The results of analysis as messages, and back. Each field has the same name in both."""

from typing import Any, TypeVar

import msgspec
from google.protobuf.json_format import ParseDict
from google.protobuf.message import Message

from rallylog_replay.analysis.comparing import Comparison
from rallylog_replay.analysis.reviewing import Account, Review

R = TypeVar("R", Comparison, Review)


def write_result(result: Comparison | Review | Account, message: Message) -> None:
    # Through JSON's text, since protobuf takes a list but no tuple.
    ParseDict(msgspec.json.decode(msgspec.json.encode(result)), message)


def read_result(message: Message, kind: type[R]) -> R:
    return msgspec.convert(_plain(message), kind)


def _plain(value: Any) -> Any:
    if not isinstance(value, Message):
        return value
    return {field.name: _plain_field(value, field) for field in value.DESCRIPTOR.fields}


def _plain_field(message: Message, field: Any) -> Any:
    value = getattr(message, field.name)
    if field.message_type and field.message_type.GetOptions().map_entry:
        return {key: _plain(value[key]) for key in sorted(value)}
    if field.is_repeated:
        return [_plain(each) for each in value]
    return None if field.has_presence and not message.HasField(field.name) else _plain(value)
