"""Engine values to protobuf messages and back."""

from rallylog_wire.addresses import DEFAULT_ADDRESS, Address
from rallylog_wire.events import UNDO_POLICIES, read_event, write_event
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
    "DEFAULT_ADDRESS",
    "DETAILS",
    "STATUSES",
    "UNDO_POLICIES",
    "Address",
    "read_event",
    "read_refusal",
    "read_summary",
    "read_view",
    "refusal_message",
    "summary_message",
    "write_event",
    "write_view",
]
