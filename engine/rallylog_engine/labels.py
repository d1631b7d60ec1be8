"""Labels: users' own names and values on a match."""

import re
from collections.abc import Mapping

from rallylog_engine.errors import Reason, Refusal, quoted
from rallylog_engine.limits import MAX_LABELS, MAX_TEXT, check_length

USUAL_LABELS = ("south", "north", "event", "date")
_PREFIX = "label."
# Control characters, surrogates, and the separators of lines and paragraphs.
_BREAKS_A_LINE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029]")


def label_name(written: str) -> str | None:
    """Gives the label that a header line or a `name=value` pair sets, or None if it sets none."""
    if written.startswith(_PREFIX):
        return written.removeprefix(_PREFIX)
    return written if written in USUAL_LABELS else None


def written_name(label: str) -> str:
    return label if label in USUAL_LABELS else _PREFIX + label


def one_line(what: str, text: str, limit: int = MAX_TEXT) -> str:
    """Gives the text as one line that any record header or terminal can carry unchanged."""
    text = text.replace("\t", " ").strip()
    check_length(what, text, limit)
    if found := _BREAKS_A_LINE.search(text):
        raise Refusal(
            Reason.BAD_SETTING,
            f"{what} must be one line of text, but has the character U+{ord(found[0]):04X}.",
        )
    return text


def settle_labels(given: Mapping[str, str]) -> dict[str, str]:
    if len(given) > MAX_LABELS:
        raise Refusal(Reason.LIMIT, f"There are {len(given):,} labels. The limit is {MAX_LABELS}.")
    labels = {}
    for written, value in given.items():
        name = one_line("A label's name", written).lower()
        if not name or re.search(r"[\s:=#;]", name):
            raise Refusal(
                Reason.BAD_SETTING,
                f"A label's name is one word without : = # or ;, not {quoted(written)}.",
            )
        if name in labels:
            raise Refusal(Reason.BAD_SETTING, f"The label {quoted(name)} is given twice.")
        labels[name] = one_line(f"The label {quoted(name)}", value)
    return dict(sorted(labels.items()))
