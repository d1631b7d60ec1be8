"""Engine values to protobuf messages and back."""

from rallylog_wire.addresses import DEFAULT_ADDRESS, Address
from rallylog_wire.events import read_event, write_event
from rallylog_wire.refusals import read_refusal, refusal_message
from rallylog_wire.views import read_summary, read_view, summary_message, write_view

__all__ = [
    "DEFAULT_ADDRESS",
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
