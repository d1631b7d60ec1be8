"""Engine values to protobuf messages and back."""

from rallylog_wire.access import ACCESS_KEY_METADATA, check_access_key, read_pem
from rallylog_wire.addresses import DEFAULT_ADDRESS, Address
from rallylog_wire.events import UNDO_POLICIES, read_event, write_event
from rallylog_wire.frames import PLAY_FIELDS
from rallylog_wire.refusals import read_refusal, refusal_message
from rallylog_wire.views import (
    DETAILS,
    STATUSES,
    read_summary,
    read_view,
    summary_message,
    write_view,
)

__all__ = [
    "ACCESS_KEY_METADATA",
    "DEFAULT_ADDRESS",
    "DETAILS",
    "PLAY_FIELDS",
    "STATUSES",
    "UNDO_POLICIES",
    "Address",
    "check_access_key",
    "read_event",
    "read_pem",
    "read_refusal",
    "read_summary",
    "read_view",
    "refusal_message",
    "summary_message",
    "write_event",
    "write_view",
]
