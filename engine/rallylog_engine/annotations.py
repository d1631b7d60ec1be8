"""A record's notes and variations, as an imported match keeps them.

They hang on ids and not on step numbers. An id stands for the whole line up to its step, so after
an undo and another tap a note cannot land on the new step.
"""

from functools import cached_property

import msgspec
from msgspec import Struct

from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.limits import KIB, MAX_ANNOTATION_BYTES
from rallylog_engine.line import Step

START = ""  # the id of the position before the first step


def node_id(parent: str, step: str) -> str:
    """Gives a step's id. The hash is 64-bit FNV-1a, which a browser can work out in four lines."""
    value = 0xCBF29CE484222325
    for byte in f"{parent}/{step}".encode():
        value = (value ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return f"{value:016x}"


def spelled(step: Step) -> str:
    """Gives a step as export spells it, such as `S hit 4`."""
    return f"{step.by} {step.tap}"


class Variation(Struct, frozen=True, forbid_unknown_fields=True):
    """These steps could have followed the step that has the id `after`."""

    after: str
    steps: tuple[str, ...]


class Annotations(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, dict=True):
    notes: dict[str, str] = {}  # by the id of their step
    variations: tuple[Variation, ...] = ()  # each after the one that it branches from

    @cached_property
    def _size(self) -> int:
        return len(msgspec.json.encode(self))


def annotation_bytes(annotations: Annotations | None) -> int:
    """Counts the bytes that they take in a log. Only the first call costs anything."""
    return annotations._size if annotations else 0


def notes_along(line: Step, annotations: Annotations | None) -> Annotations | None:
    """Gives only the notes that are on a line, which are what a branch keeps."""
    if annotations is None:
        return None
    ids = [START]
    for step in line.since(1):
        ids.append(node_id(ids[-1], spelled(step)))
    notes = {id: annotations.notes[id] for id in ids if id in annotations.notes}
    return Annotations(notes) if notes else None


def check_fit_in_a_log(annotations: Annotations | None) -> None:
    if (size := annotation_bytes(annotations)) > MAX_ANNOTATION_BYTES:
        raise Refusal(
            Reason.LIMIT,
            f"The notes and variations take {size:,} bytes, and a match keeps at most "
            f"{MAX_ANNOTATION_BYTES // KIB} KiB of them. Remove some, and import it again.",
        )
