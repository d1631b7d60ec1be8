"""A note: what a person wrote about one step."""

import re
from collections.abc import Iterable

from rallylog_engine import Reason, Refusal
from rallylog_engine.toolkit import check_length

MAX_NOTE = 4_000

_LINE_BREAK = re.compile("\r\n|[\n\r\v\f\x85\u2028\u2029]")
_CONTROL_OR_SURROGATE = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def settle_note(text: str) -> str:
    """Gives a note as it is kept, with `\\n` between its lines and no space around them.

    Refuses a note that is too long or has a control character.
    """
    check_length("A note", text, MAX_NOTE)
    lines = _LINE_BREAK.split(text.replace("\t", " "))
    note = "\n".join(line.strip() for line in lines).strip()
    if found := _CONTROL_OR_SURROGATE.search(note):
        cause = f"A note must be plain text, but has the character U+{ord(found[0]):04X}."
        raise Refusal(Reason.BAD_REQUEST, cause)
    return note


def note_from_comments(lines: Iterable[str]) -> tuple[str, bool]:
    """Gives the note of a record's comments, and whether it had to be cut.

    No comment is refused, since a record that release 1.0.0 has read must still open.
    """
    text = _CONTROL_OR_SURROGATE.sub("\ufffd", "\n".join(lines).replace("\t", " ")).strip()
    if len(text) > MAX_NOTE:
        return settle_note(text[: MAX_NOTE - 1] + "…"), True
    return settle_note(text), False
