"""Situation cards as TOML files, and the built-in deck."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import tomli_w
from msgspec import Struct

from rallylog_engine import Game, Reason, Refusal, Setup, Step
from rallylog_engine.toolkit import (
    MAX_CARD_BYTES,
    MAX_TEXT,
    BadSetting,
    check_length,
    did_you_mean,
    find_game,
    quoted,
)
from rallylog_replay.text import BadFile
from rallylog_replay.toml_files import TomlFile, field_name

PLAIN_TITLE = "A position from a match"
PLAIN_ADVICE = "Find the best way to play on."

_GAME = "pickleball"
_THEN = "then"  # the field with the steps that lead on from the position of the others
_MOST_PARTS = 2_000  # Even with every hand and deck as a list, a card has a few hundred.
_CARD_SETTINGS = {"format": "doubles"}  # where a card's defaults differ from a new match's


class Card(Struct, frozen=True):
    settings: dict[str, str]
    fields: dict[str, str]

    @property
    def game(self) -> str:
        return _GAME

    @property
    def name(self) -> str:
        return self.fields["name"]

    @property
    def title(self) -> str:
        return self.fields["title"]

    @property
    def advice(self) -> str:
        return self.fields["advice"]

    def setup(
        self,
        game: str = _GAME,
        settings: Mapping[str, str | int] | None = None,
        rules: int | None = None,
    ) -> Setup:
        """`settings` overrule the card's own. It is for version 1 of the rules, unless given."""
        if (name := find_game(game).name) != _GAME:
            raise Refusal(Reason.BAD_SETTING, f"Situation cards are for {_GAME}, not {name}.")
        return Setup.of(game, {**self.settings, **(settings or {})}, self.fields, rules or 1)


def read_card(data: bytes | str, source: str, name: str) -> Card:
    """Reads a card and checks that it starts a game. `name` serves if the card gives none."""
    file = TomlFile(data, source, MAX_CARD_BYTES, _MOST_PARTS)
    if not file.document:
        raise BadFile(source, 1, "The card is empty. It needs `title`, `advice`, `level` and more.")
    with file.blamed():
        card = _card_from(file.document, name)
        card.setup().start()
    return card


def _card_from(document: Mapping[str, Any], name: str) -> Card:
    settings: dict[str, str] = {}
    fields: dict[str, str] = {}
    for field, text in _flattened(document, ""):
        _check_place(field)
        is_setting = field == "level" or field.startswith("settings.")
        table, key = (settings, field.removeprefix("settings.")) if is_setting else (fields, field)
        if key in table:
            raise BadSetting(field, f"The card field {quoted(field)} is given twice.")
        table[key] = " ".join(text.split())
    if "level" not in settings:
        raise BadSetting("level", "The card field `level` is missing.")
    return Card(_CARD_SETTINGS | settings, {"name": " ".join(name.split())} | fields)


def _check_place(field: str) -> None:
    """In TOML every line below `[pawns]` is a pawn, which surprises people."""
    table, _, key = field.rpartition(".")
    if not field.isascii():
        raise BadSetting(field, f"There is no card field {quoted(field)}.")
    if field != "level" and field in find_game(_GAME).setting_names:
        raise BadSetting(field, f"`{field}` is a setting: put it below a line `[settings]`.")
    if table not in ("", "settings") and not re.fullmatch("[SN][0-9]?", key):
        raise BadSetting(
            field,
            f"There is no card field {quoted(field)}. Below a `[table]` line come seats or "
            "sides, such as S1 or N. Other fields go above the first table.",
        )


def _flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        check_length("The name of a card field", prefix + key)
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
            continue
        field = field_name(prefix + key)
        words = value if isinstance(value, list) else [value]
        if not all(type(word) is str or (type(word) is int and abs(word) < 1e9) for word in words):
            raise BadSetting(
                field,
                f"The card field {quoted(field)} must be text in quotes, a small whole number, "
                "or a list of those.",
            )
        yield field, ("; " if field == _THEN else " ").join(map(str, words))


def has_cards(game: Game[Any]) -> bool:
    return game.name == _GAME


def card_from_position(
    setup: Setup, step: Step, title: str, advice: str, *, exactly: bool = False
) -> tuple[str, int]:
    """Gives the text and step of a card for the latest position up to `step` that can be one.

    That is one before a serve or a hit. With `exactly` it is any in which the game is not over.
    """
    if not has_cards(setup.game):
        raise Refusal(Reason.BAD_REQUEST, f"A game of {setup.game.name} has no Situation cards.")
    if step.state.next is None and step.previous:
        step = step.previous
    earlier, fields = _described(setup, step)
    if exactly and earlier is not step:
        since = [f"{each.by} {each.tap}" for each in step.since(earlier.number + 1)]
        fields[_THEN] = "; ".join([fields[_THEN], *since] if _THEN in fields else since)
        earlier = step
    document: dict[str, Any] = {"title": title, "advice": advice, "level": setup.settings["level"]}
    settings = {
        f"settings.{name}": text for name, text in setup.settings.items() if name != "level"
    }
    for field, text in (fields | settings).items():
        table, _, key = field.rpartition(".")
        is_number = text.isdigit() and table not in ("hands", "decks")
        (document.setdefault(table, {}) if table else document)[key] = (
            int(text) if is_number else text
        )
    _card_from(document, "card").setup().start()  # refuses a title or advice that no card may have
    return tomli_w.dumps(document), earlier.number


def _described(setup: Setup, step: Step) -> tuple[Step, dict[str, str]]:
    """Gives the latest step up to this one that a card's fields describe, and those fields."""
    while (fields := setup.game.situation(step.state)) is None:
        if step.previous is None:  # The match itself began at a card with steps.
            own_words = ("name", "title", "advice")
            return step, {k: text for k, text in setup.situation.items() if k not in own_words}
        step = step.previous
    return step, fields


@cache
def built_in_cards() -> dict[str, Card]:
    """Gives the cards by name, in the deck's order. The files are called `NUMBER-NAME.toml`."""
    paths = sorted(files("rallylog_replay").joinpath("deck").iterdir(), key=lambda path: path.name)
    cards = (
        read_card(path.read_text("utf-8"), path.name, _card_name(path.name))
        for path in paths
        if path.name.endswith(".toml")
    )
    return {card.name: card for card in cards}


def _card_name(file_name: str) -> str:
    return file_name.removesuffix(".toml").partition("-")[2]


def built_in_card(name: str) -> Card:
    cards, wanted = built_in_cards(), field_name(name[:MAX_TEXT])
    if wanted not in cards:
        hint = did_you_mean(wanted, cards) or " `rallylog situations` lists them."
        raise Refusal(Reason.BAD_SETTING, f"There is no built-in Situation {quoted(name)}.{hint}")
    return cards[wanted]
