"""What a `Play` frame can carry, and its replies put together from parts that are encoded already.

A protobuf message is its fields one after another. So a part that many replies share is encoded
once, and each reply only adds a few bytes before it.
"""

from functools import cache, lru_cache

from rallylog.v1.event_pb2 import Event
from rallylog.v1.match_service_pb2 import Command, PlayResponse, Reply, WatchResponse
from rallylog.v1.view_pb2 import View as ViewMessage
from rallylog_engine import Detail, SeenEvent, View
from rallylog_wire.events import write_event
from rallylog_wire.views import write_view

# A method's name, and its field in a Command and in a Reply.
PLAY_FIELDS = {
    field.message_type.name.removesuffix("Request"): field.name
    for field in Command.DESCRIPTOR.oneofs_by_name["call"].fields
    if field.message_type
}


@lru_cache(maxsize=4096)
def _number(value: int) -> bytes:
    """A number has 7 bits in each byte, lowest first. The eighth says that more follow."""
    if value < 0x80:
        return value.to_bytes()
    return (value & 0x7F | 0x80).to_bytes() + _number(value >> 7)


def _key_of_message(field: int) -> bytes:
    return _number(field << 3 | 2)


_TAG = _number(Reply.TAG_FIELD_NUMBER << 3)
_ANSWERS = {field.name: _key_of_message(field.number) for field in Reply.DESCRIPTOR.fields}
_REPLY = _key_of_message(PlayResponse.REPLIES_FIELD_NUMBER)
_VIEW = _key_of_message(WatchResponse.VIEW_FIELD_NUMBER)
_EVENT = _key_of_message(WatchResponse.EVENTS_FIELD_NUMBER)
_LATEST = WatchResponse(latest=True).SerializeToString()


def encoded_event(event: SeenEvent) -> bytes:
    """Joined, these are the events that `encoded_update` takes."""
    write_event(event, message := Event())
    data = message.SerializeToString()
    return _EVENT + _number(len(data)) + data


def encoded_view(view: View, detail: Detail) -> bytes:
    write_view(view, message := ViewMessage(), detail)
    return message.SerializeToString()


@cache
def encoded_seats(seats: tuple[str, ...]) -> bytes:
    """Gives what turns an encoded view that holds no seat into one that holds these."""
    return ViewMessage(seats=seats).SerializeToString()


def encoded_update(view: bytes, events: bytes, is_latest: bool) -> bytes:
    """Gives a `WatchResponse`."""
    return b"".join((_VIEW, _number(len(view)), view, events, _LATEST if is_latest else b""))


def encoded_reply(tag: int, field: str, response: bytes) -> bytes:
    """Gives a `PlayResponse` with one reply. Joined, protobuf reads several as one."""
    head = _TAG + _number(tag) + _ANSWERS[field] + _number(len(response))
    return b"".join((_REPLY, _number(len(head) + len(response)), head, response))
