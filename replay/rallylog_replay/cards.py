"""Situation cards as TOML files, and the built-in deck."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import tomli_w
from msgspec import Struct

from rallylog_engine import Reason, Refusal, Setup, Step
from rallylog_engine.errors import did_you_mean, quoted
from rallylog_engine.games import find_game
from rallylog_engine.labels import one_line
from rallylog_engine.limits import MAX_CARD_BYTES, check_size
from rallylog_engine.notation import plain
from rallylog_replay.text import BadFile, read_lines

_GAME = "pickleball"
_CARD_SETTINGS = {"format": "doubles"}  # where a card's defaults differ from a new match's


class Card(Struct, frozen=True):
    settings: dict[str, str]
    fields: dict[str, str]

    @property
    def name(self) -> str:
        return self.fields["name"]

    @property
    def title(self) -> str:
        return self.fields["title"]

    @property
    def advice(self) -> str:
        return self.fields["advice"]

    def setup(self, game: str = _GAME, settings: Mapping[str, str] | None = None) -> Setup:
        """`settings` overrule the card's own."""
        if (name := find_game(game).name) != _GAME:
            raise Refusal(Reason.BAD_SETTING, f"Situation cards are for {_GAME}, not {name}.")
        return Setup.of(game, {**self.settings, **(settings or {})}, self.fields)


def field_name(written: str) -> str:
    """`Shot_Cards.s1` is `shot-cards.S1`."""
    name = re.sub(r"[ _]", "-", plain(written))
    return re.sub(r"\.[sn][12]?$", lambda seat: seat[0].upper(), name)


def read_card(data: bytes | str, source: str, name: str) -> Card:
    """A card that is known to start a game. `name` serves if the card gives none."""
    check_size(source, len(data), MAX_CARD_BYTES)
    lines = read_lines(data, source)
    try:
        card = _card_from(tomllib.loads("\n".join(lines)), name)
        card.setup().start()
    except tomllib.TOMLDecodeError as fault:
        raise _not_toml(source, lines, str(fault)) from None
    except (RecursionError, ValueError):
        raise BadFile(source, None, "It nests too deeply, or has too long a number.") from None
    except Refusal as refusal:
        raise BadFile.from_refusal(source, None, refusal) from None
    return card


def _not_toml(source: str, lines: list[str], fault: str) -> BadFile:
    place = re.search(r" \(at (?:line (\d+).*|end of document)\)$", fault)
    number = int(place[1]) if place and place[1] else len(lines)
    cause = f"This is not TOML: {fault[: place.start() if place else None][:200]}."
    line = lines[number - 1]
    if re.search("=\\s*\\[?\\s*[\u2018\u2019\u201c\u201d\u201e]", line):
        cause += ' Use straight quotes ("), not curly ones.'
    elif "=" not in line:
        cause += ' Write `name = "value"`, or start a title or a comment with #.'
    elif re.search(r"=\s*[A-Za-z]", line):
        cause += ' Put text in quotes: `ball = "h7"`.'
    return BadFile(source, number, cause)


def _card_from(document: Mapping[str, Any], name: str) -> Card:
    settings: dict[str, str] = {}
    fields: dict[str, str] = {}
    for field, text in _flattened(document, ""):
        is_setting = field == "level" or field.startswith("settings.")
        table, key = (settings, field.removeprefix("settings.")) if is_setting else (fields, field)
        if key in table:
            raise Refusal(Reason.BAD_SETTING, f"The card field {quoted(field)} is given twice.")
        table[key] = " ".join(text.split())
    if "level" not in settings:
        raise Refusal(Reason.BAD_SETTING, "The card field `level` is missing.")
    return Card(_CARD_SETTINGS | settings, {"name": one_line("The card's name", name)} | fields)


def _flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            words = value if isinstance(value, list) else [value]
            yield field_name(prefix + key), " ".join(map(str, words))


def card_from_position(setup: Setup, step: Step, title: str, advice: str) -> tuple[str, int]:
    """A card's text for the latest position up to `step` that a card can start at, and its step."""
    for earlier in reversed(step.since(0)):
        if (fields := setup.game.situation(earlier.state)) is not None:
            break
    else:
        raise Refusal(Reason.BAD_REQUEST, f"A game of {setup.game.name} has no Situation cards.")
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
    return tomli_w.dumps(document), earlier.number


@cache
def built_in_cards() -> dict[str, Card]:
    """By name, in the order of the deck: the files are called `NUMBER-NAME.toml`."""
    paths = sorted(files("rallylog_replay").joinpath("deck").iterdir(), key=lambda path: path.name)
    cards = (
        read_card(path.read_bytes(), path.name, path.name.removesuffix(".toml").partition("-")[2])
        for path in paths
        if path.name.endswith(".toml")
    )
    return {card.name: card for card in cards}


def built_in_card(name: str) -> Card:
    cards, wanted = built_in_cards(), field_name(name)
    if wanted not in cards:
        hint = did_you_mean(wanted, cards) or " `rallylog situations` lists them."
        raise Refusal(Reason.BAD_SETTING, f"There is no built-in Situation {quoted(name)}.{hint}")
    return cards[wanted]
