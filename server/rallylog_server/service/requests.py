"""A request's bytes, read into a message only once every list and text in it is of a sane length.

Protobuf itself takes a second or more to read a map of 300,000 entries. So a larger request is
first read as its *outline*: the same message with each map as a plain list, which is quick. The
outline is checked by its descriptor, so a field that is added later is covered too. The service's
own, finer checks come after these.
"""

from functools import cache
from typing import Any, TypeVar

from google.protobuf.descriptor import FieldDescriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_engine.limits import (
    MAX_CARD_BYTES,
    MAX_FRAME_COMMANDS,
    MAX_LABELS,
    MAX_TEXT,
    check_length,
    check_size,
)
from rallylog_server.table import no_match

M = TypeVar("M", bound=Message)

MAX_LIST = MAX_LABELS  # entries in any list or map
_LONG_TEXT = 1_000  # Some texts may have space around their 200 characters.
# Under this size no text is too long, and only a list can be: an entry takes two bytes.
_SMALL_BYTES = _LONG_TEXT
_TINY_BYTES = 2 * MAX_LIST


def read_request(kind: type[M], data: bytes) -> M:
    """Raises a refusal that names the field."""
    if len(data) > _SMALL_BYTES:
        _check_fields(_parsed(_outline_of(kind.DESCRIPTOR.full_name), data))
        return _parsed(kind, data)
    request = _parsed(kind, data)
    if len(data) > _TINY_BYTES and _has_lists(kind.DESCRIPTOR):
        _check_fields(request)
    return request


def is_large(data: bytes) -> bool:
    return len(data) > _SMALL_BYTES


def split_frame(data: bytes) -> list[bytes]:
    """The commands of a `Play` frame, each still serialized."""
    commands = _parsed(_outline_of(pb.PlayRequest.DESCRIPTOR.full_name), data).commands
    if len(commands) > MAX_FRAME_COMMANDS:
        cause = f"A frame has at most {MAX_FRAME_COMMANDS:,} commands. None was carried out."
        raise Refusal(Reason.LIMIT, cause)
    return list(commands)


def split_command(data: bytes) -> tuple[int, str | None, bytes]:
    """A command's tag, the name of its call's field, and that call's serialized request."""
    command = _parsed(_outline_of(pb.Command.DESCRIPTOR.full_name), data)
    field = command.WhichOneof("call")
    return command.tag, field, getattr(command, field) if field else b""


def _parsed(kind: type[M], data: bytes) -> M:
    try:
        return kind.FromString(data)
    except DecodeError:
        raise Refusal(Reason.BAD_REQUEST, f"That is not a {kind.DESCRIPTOR.name}.") from None


def _check_fields(message: Any, path: str = "") -> None:
    for field, value in message.ListFields():
        name = path + field.name
        if not field.is_repeated:
            _check_value(field, name, value)
        elif len(value) > MAX_LIST:
            raise Refusal(
                Reason.LIMIT, f"`{name}` has {len(value):,} entries. The limit is {MAX_LIST}."
            )
        elif not (field.message_type and field.message_type.GetOptions().map_entry):
            for entry in value:
                _check_value(field, name, entry)


def _check_value(field: FieldDescriptor, name: str, value: Any) -> None:
    if field.message_type:
        _check_fields(value, f"{name}.")
    elif field.name == "situation_toml":
        check_size("The card", len(value), MAX_CARD_BYTES)
    elif isinstance(value, str) and len(value) > _LONG_TEXT:
        if field.name == "match_id":
            raise no_match(value)
        check_length(f"`{name}`", value, MAX_TEXT)


@cache
def _has_lists(kind: Any) -> bool:
    return any(
        field.is_repeated or (field.message_type and _has_lists(field.message_type))
        for field in kind.fields
    )


@cache
def _outline_of(full_name: str) -> Any:
    return GetMessageClass(_outlines().FindMessageTypeByName(full_name))


@cache
def _outlines() -> DescriptorPool:
    pool = DescriptorPool()
    _add_outlines(pool, pb.DESCRIPTOR)
    return pool


def _add_outlines(pool: DescriptorPool, file: FileDescriptor) -> None:
    for needed in file.dependencies:
        _add_outlines(pool, needed)
    outline = FileDescriptorProto.FromString(file.serialized_pb)
    for message in outline.message_type:
        for inner in message.nested_type:
            inner.options.ClearField("map_entry")
        if message.name in (pb.PlayRequest.DESCRIPTOR.name, pb.Command.DESCRIPTOR.name):
            for field in message.field:
                if field.type_name:  # It stays serialized, so that it can be refused alone.
                    field.ClearField("type_name")
                    field.type = FieldDescriptorProto.TYPE_BYTES
    pool.Add(outline)
