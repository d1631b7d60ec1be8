"""Dice tennis's notation."""

import re
from functools import lru_cache
from typing import NamedTuple

from rallylog_engine.dice_tennis.state import HIDDEN, Faces
from rallylog_engine.errors import UnreadableTap, quoted
from rallylog_engine.notation import split_verb

_LIST = r"[1-6][1-6 ,]*"
_FORMS = {
    "roll": (_LIST, "takes faces from 1 to 6, as in `roll 1 4 4`"),
    "reroll": (_LIST, "takes faces from 1 to 6, as in `reroll 1 4 4`"),
    "keep": ("", "takes nothing more"),
    "stand": ("[1-6]", "takes a square from 1 to 6"),
    "hit": (
        rf"([1-6])(?: ?from ?([1-6]),? ?pay ?({_LIST}))?",
        "takes a face from 1 to 6, as in `hit 4` or `hit 1 from 2 pay 3 5`",
    ),
    "land": ("[1-6]", "takes a square from 1 to 6"),
    "miss": ("", "takes nothing more"),
}


class Hit(NamedTuple):
    face: int
    square: int | None = None  # where the meeple moves first
    paid: Faces = ()

    def __str__(self) -> str:
        move = f" from {self.square} pay {faces_text(self.paid)}" if self.square else ""
        return f"hit {self.face}{move}"


def faces_text(faces: Faces) -> str:
    return " ".join(["?" if face == HIDDEN else str(face) for face in faces])


@lru_cache(maxsize=8192)
def faces_in(text: str) -> Faces:
    return tuple(sorted([int(character) for character in text if character in "123456"]))


@lru_cache(maxsize=8192)
def hit_in(text: str) -> Hit:
    """Reads a hit from the text that follows the word `hit`. Raises ValueError."""
    if not (found := re.fullmatch(_FORMS["hit"][0], text)):
        raise ValueError(text)
    face, square, paid = found.groups()
    return Hit(int(face), int(square), faces_in(paid)) if square else Hit(int(face))


def read_tap(text: str) -> str:
    verb, rest = split_verb(text, _FORMS)
    form, advice = _FORMS[verb]
    if not re.fullmatch(form, rest):
        raise UnreadableTap(f"{quoted(text.strip())} is not a tap: `{verb}` {advice}.")
    return str(hit_in(rest)) if verb == "hit" else f"{verb} {faces_text(faces_in(rest))}".strip()
