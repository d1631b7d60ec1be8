"""The size limits. Past each comes a refusal that names it."""

from rallylog_engine.errors import Reason, Refusal

KIB = 1024
MIB = 1024 * KIB

MAX_EVENTS = 100_000
MAX_RECORD_BYTES = 8 * MIB
MAX_ARCHIVE_BYTES = 64 * MIB
MAX_PLACE_RECORD_BYTES = 256 * KIB  # of a record that comes as one field of a request
MAX_PLACE_FILE_BYTES = 2 * MIB  # A game of doubles to 11 fits, even as an archive in UTF-16.
MAX_ANNOTATION_BYTES = 256 * KIB  # of the notes and variations in one log
MAX_CARD_BYTES = 64 * KIB
MAX_TEXT = 200  # a tap, a label, a seed, a request id or an invite code
MAX_LABELS = 64
MAX_CLOCK_SECONDS = 14 * 24 * 60 * 60
MAX_FRAME_COMMANDS = 1_000


def check_length(what: str, text: str, limit: int = MAX_TEXT) -> None:
    if len(text) > limit:
        raise Refusal(Reason.LIMIT, f"{what} has {len(text):,} characters. The limit is {limit:,}.")


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(Reason.LIMIT, f"{what} is too large. The limit is {_in_words(limit)}.")


def _in_words(size: int) -> str:
    for unit, name in ((MIB, "MiB"), (KIB, "KiB")):
        if size % unit == 0:
            return f"{size // unit:,} {name}"
    return f"{size:,} bytes"
