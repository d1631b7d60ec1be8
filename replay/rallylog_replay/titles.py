"""Telling a record's title from a mistyped header line, which must not be dropped with it."""

import re

from rallylog_engine.toolkit import MAX_TEXT, plain, split_seat
from rallylog_replay.cards import built_in_cards
from rallylog_replay.first_words import GAMES, NAMES, SETTINGS, is_tap, is_value_of_a_setting
from rallylog_replay.header import Field
from rallylog_replay.text import BadFile

_NAME = r"[^\W\d_]+(?:[-_ ]paddle)?"
_IF_A_TITLE = " If this is a title, start it with #."


def check_title(text: str, number: int, source: str) -> None:
    """Refuses a line above the header that may mean something."""
    head = _head(text)
    seat, tap = split_seat(head)
    if seat and is_tap(tap):
        cause = "A record starts with its header, such as `game: pickleball`, before any step."
        raise BadFile(source, number, cause)
    if re.match(r"[sn][12]? ?:", head):
        cause = "The sides are named with `south:` and `north:`."
        raise BadFile(source, number, cause + _IF_A_TITLE)
    if re.match(r"\W*(label|lable)s?[-._ ]\S+ ?[:=]", head):
        cause = "A label of your own is written `label.NAME: value`."
        raise BadFile(source, number, cause + _IF_A_TITLE)
    if found := re.fullmatch(rf"\W*({_NAME}) ?: ?(.+)", head):
        field = _field(found[1], found[2], number)
        if field.name not in NAMES and is_value_of_a_setting(field.value):
            cause = f"This looks like a setting, but there is none called `{field.name}`."
            raise BadFile(source, number, cause + _IF_A_TITLE)
    check_for_missing_colon(text, number, source)


def check_for_missing_colon(text: str, number: int, source: str) -> None:
    """Refuses `level = basic`, `level basic`, `- level: basic` and the like."""
    if not (found := re.fullmatch(rf"\W*({_NAME})(\W+)(.*)", _head(text))):
        return
    field = _field(found[1], found[3], number)
    is_assigned = re.search("[:=]", found[2])
    if field.may_begin_a_header and (is_assigned or _is_value_of(field)):
        cause = "A header line is written `name: value`, with a colon and nothing before the name."
        raise BadFile(source, number, cause + _IF_A_TITLE)


def _head(text: str) -> str:
    return plain(text[:MAX_TEXT]).partition("#")[0].partition(";")[0].strip()


def _field(name: str, value: str, number: int) -> Field:
    return Field(re.sub("[_ ]", "-", name), value.strip(" .,*\"'`"), number)


def _is_value_of(field: Field) -> bool:
    """`Game 3` and `Dice tennis` are titles; `Game pickleball` and `Dice 5` are not."""
    dashed = field.value.replace(" ", "-")
    if field.name == "game":
        return dashed in GAMES
    if field.name == "situation":
        return dashed in built_in_cards()
    if field.name == "result":
        return bool(re.match(r"(s|n|south|north) wins|void", field.value))
    if field.name in ("rules", *SETTINGS):
        return bool(re.fullmatch(r"[-+a\d ,]+", field.value)) or is_value_of_a_setting(field.value)
    return field.name not in NAMES and is_value_of_a_setting(field.value)
