"""What rallylog's other packages may use of the wire. It is not promised to users."""

from rallylog_wire.access import (
    ACCESS_KEY_METADATA,
    check_access_key,
    check_plain_text_is_allowed,
    read_pem,
)
from rallylog_wire.enums import Words
from rallylog_wire.events import UNDO_POLICIES
from rallylog_wire.frames import PLAY_FIELDS
from rallylog_wire.loops import collect_cancelled_calls
from rallylog_wire.views import DETAILS, STATUSES
