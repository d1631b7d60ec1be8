"""What rallylog's other packages may use of the wire. It is not promised to users."""

from rallylog_wire.access import (
    ACCESS_KEY_METADATA,
    check_access_key,
    check_plain_text_is_allowed,
    read_pem,
)
from rallylog_wire.catalogue import (
    change_message,
    rally_facts_message,
    rally_filter_message,
    read_change,
    read_match_filter,
    read_rally_facts,
    read_rally_filter,
    write_match_filter,
)
from rallylog_wire.enums import Words
from rallylog_wire.events import UNDO_POLICIES, bank_message, read_bank
from rallylog_wire.frames import (
    PLAY_FIELDS,
    encoded_event,
    encoded_reply,
    encoded_seats,
    encoded_update,
    encoded_view,
)
from rallylog_wire.loops import collect_cancelled_calls, ignore_results_for_closed_loops
from rallylog_wire.views import DETAILS, ENDINGS, STATUSES
