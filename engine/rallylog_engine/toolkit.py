"""What rallylog's other packages may use of the engine. It is not promised to users."""

from rallylog_engine.annotations import START, annotation_bytes, node_id, spelled
from rallylog_engine.banks import banks_for, clock_members, clock_ms, read_clock, usual_bank
from rallylog_engine.changes import ChangeKind, moments_of, time_of_end
from rallylog_engine.commands import Cause, Draft, read_side, read_tap_of
from rallylog_engine.errors import BadSetting, counted, did_you_mean, listed, quoted
from rallylog_engine.events import (
    FORMAT,
    NO_HASH,
    Body,
    ClockEvent,
    UndoPolicy,
    chain_hash,
    check_format,
    decode_event,
    encode_event,
    unreadable_event,
)
from rallylog_engine.filters import names_on, plain_name, sides_of
from rallylog_engine.fold import MATCH_ID, setup_of
from rallylog_engine.game import SIDE_NAMES, SIDES, other_side, seat_to_tap, side_of
from rallylog_engine.games import GAMES, every_setting, find_game, is_unwritten
from rallylog_engine.labels import USUAL_LABELS, label_name, one_line, settle_labels, written_name
from rallylog_engine.limits import (
    KIB,
    MAX_ARCHIVE_BYTES,
    MAX_CARD_BYTES,
    MAX_CLOCK_SECONDS,
    MAX_EVENTS,
    MAX_FRAME_COMMANDS,
    MAX_LABELS,
    MAX_PLACE_FILE_BYTES,
    MAX_PLACE_RECORD_BYTES,
    MAX_RECORD_BYTES,
    MAX_TEXT,
    MIB,
    check_length,
    check_size,
)
from rallylog_engine.match import Status, account_of, bot_player, director_of, is_bot, is_director
from rallylog_engine.notation import legal_hint, plain, read_whole_number, split_seat, split_taps
from rallylog_engine.opening import BranchPoint, branch_of, branch_of_record, open_match
from rallylog_engine.rallies import rallies_along
from rallylog_engine.rated import rated_player, rated_sides
from rallylog_engine.trying import try_step
from rallylog_engine.views import (
    Viewer,
    seen_event,
    seen_step,
    summary_of,
    view_of,
    view_of_step,
    with_outage,
)
