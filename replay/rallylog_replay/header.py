"""A record's header: the `name: value` lines that say what was played."""

import re
from typing import Any, NamedTuple, cast

from rallylog_engine import Refusal, Result, Setup
from rallylog_engine.toolkit import (
    GAMES,
    MAX_TEXT,
    USUAL_LABELS,
    BadSetting,
    check_length,
    did_you_mean,
    find_game,
    label_name,
    plain,
    quoted,
    read_whole_number,
    settle_labels,
)
from rallylog_replay import first_words
from rallylog_replay.cards import built_in_card
from rallylog_replay.text import BadFile, check_version
from rallylog_replay.toml_files import field_name

VERSION_WITH_VARIATIONS = 2  # the newest

_OWN_NAMES = ("version", "game", "rules", "situation", "result")
_NAMES = {*_OWN_NAMES, *USUAL_LABELS, *(name for game in GAMES for name in game.setting_names)}
_CARD = "situation."
_FREE_TEXT = ("situation", "situation.title", "situation.advice")
_MAX_VALUE = 800  # a card's advice is the longest


class Field(NamedTuple):
    name: str
    value: str
    line: int

    @property
    def is_known(self) -> bool:
        return self.name in _NAMES or self.name.startswith(("label.", _CARD))

    @property
    def may_begin_a_header(self) -> bool:
        """Says whether this is a header's field, even misspelt. `Game 3: the final` is a title."""
        if self.name in first_words.NAMES or self.name.startswith(("label.", _CARD)):
            return True
        is_close = did_you_mean(self.name, sorted(first_words.NAMES), 0.75)
        return bool(is_close) and not re.search("[0-9]", self.name)

    @property
    def is_free_text(self) -> bool:
        """Such a value runs to the end of the line, so a `#` in it starts no comment."""
        return label_name(self.name) is not None or self.name in _FREE_TEXT

    @property
    def may_follow_steps(self) -> bool:
        return self.name == "result" or label_name(self.name) is not None


def reads_as_step(name: str, value: str) -> bool:
    """`South: stand h1` has the shape of a label, but is more likely a step."""
    return name in ("south", "north") and " " in value and first_words.is_tap(value)


def read_field(text: str, line: int) -> Field | None:
    """Reads a line of the shape `name: value`, and gives None for any other."""
    if not (found := re.match(r"([^:#;]{1,240}):", text)):
        return None
    written, value = found[1].strip(), text[found.end() :]
    # A label keeps its own spelling, in any script.
    name = written.lower() if written.lower().startswith("label.") else field_name(written)
    field = Field(name, value.strip(), line)
    return field if field.is_free_text else field._replace(value=value.partition("#")[0].strip())


class Header:
    def __init__(self, source: str) -> None:
        self.warnings: list[BadFile] = []
        self._source = source
        self._fields: dict[str, Field] = {}

    def __bool__(self) -> bool:
        return bool(self._fields)

    def add(self, field: Field) -> None:
        if not field.is_known:
            hint = did_you_mean(field.name, sorted(_NAMES)) + (
                " A label of your own is written `label.NAME: …`, and a comment starts with #."
                " If a newer rallylog wrote this, upgrade rallylog to open it."
            )
            raise self._bad(field, f"There is no setting or label {quoted(field.name)}.{hint}")
        try:
            limit = MAX_TEXT if label_name(field.name) else _MAX_VALUE
            check_length(quoted(field.name), field.value, limit)
        except Refusal as refusal:
            raise BadFile.from_refusal(self._source, field.line, refusal) from None
        if field.name == "version":
            check_version(field.value, self._source, field.line, VERSION_WITH_VARIATIONS)
        if reads_as_step(field.name, field.value):
            raise self._bad(
                field,
                f"`{field.name}:` names a team. A step starts with a seat, such as S or N1. "
                f"If this is the team's name, write `label.{field.name}:`.",
            )
        earlier = self._fields.setdefault(field.name, field)
        if earlier.value != field.value:
            raise self._bad(field, f"{quoted(field.name)} is already set on line {earlier.line}.")

    def pass_over(self, field: Field) -> None:
        """Warns of a later release's setting above the header, where 1.0.0 saw a title."""
        cause = f"This line is read as a title. To set `{field.name}`, put it below `game:`."
        self.warnings.append(self._bad(field, cause))

    def built_in_situation(self) -> Field | None:
        """Gives the field that names a built-in card. A comment may follow that name."""
        is_written_out = any(name.startswith(_CARD) for name in self._fields)
        return None if is_written_out else self._fields.get("situation")

    def setup(self) -> Setup:
        game = self._fields.get("game")
        if game is None:
            cause = (
                "A record starts with `game: pickleball` or `game: dice-tennis`; this has neither."
            )
            raise BadFile(self._source, 1, cause)
        settings = {
            name: field.value
            for name, field in self._fields.items()
            if name in _NAMES and name not in (*_OWN_NAMES, *USUAL_LABELS)
        }
        blamed = game
        try:
            find_game(game.value)
            blamed = self._fields.get("rules", game)
            rules = find_game(game.value, self._rules_version()).rules_version
            blamed = self._fields.get("situation", game)
            settings, situation = self._with_situation(game.value, settings, rules)
            setup = Setup.of(game.value, settings, situation, rules)
            setup.start()
        except Refusal as refusal:
            if isinstance(refusal, BadSetting):
                by_name = self._fields.get(refusal.name) or self._fields.get(_CARD + refusal.name)
                blamed = by_name or blamed
            raise BadFile.from_refusal(self._source, blamed.line, refusal) from None
        return setup

    def _rules_version(self) -> int:
        if (field := self._fields.get("rules")) is None:
            return 1  # not the newest, under which the record might no longer open
        try:
            return read_whole_number(field.value, 1, 999_999)
        except ValueError:
            raise BadSetting(
                "rules", "`rules` is the rules' version: a number, such as 1."
            ) from None

    def _with_situation(
        self, game: str, settings: dict[str, str], rules: int
    ) -> tuple[dict[str, str], dict[str, str]]:
        """A card that is written out needs no file; a bare name is a built-in card."""
        named = self._fields.get("situation")
        written_out = {
            name.removeprefix(_CARD): field.value.replace("\t", " ")
            for name, field in self._fields.items()
            if name.startswith(_CARD)
        }
        if written_out:
            return settings, {"name": named.value if named else "card"} | written_out
        if named is None:
            return settings, {}
        setup = built_in_card(named.value.partition("#")[0].strip()).setup(game, settings, rules)
        return setup.settings, setup.situation

    def labels(self) -> dict[str, str]:
        labels: dict[str, str] = {}
        for field in self._fields.values():
            if (name := label_name(field.name)) is None:
                continue
            if name in labels:
                raise self._bad(field, f"The label {quoted(name)} is given twice.")
            try:
                labels = settle_labels(labels | {name: field.value})
            except Refusal as refusal:
                raise BadFile.from_refusal(self._source, field.line, refusal) from None
        return labels

    def result(self, winner_on_board: str | None) -> Result | None:
        """Gives how the match ended off the board, if it did."""
        if (field := self._fields.get("result")) is None:
            return None
        text = plain(field.value).removesuffix(".")
        if text == "void":
            return Result(None, "ruling")
        found = re.fullmatch(r"(s|south|n|north) wins(?: by (resignation|timeout|ruling))?", text)
        winner, by = (found[1][0].upper(), found[2]) if found else (None, None)
        if found and winner_on_board and by != "ruling":
            if winner == winner_on_board and not by:
                return None
            raise self._bad(field, f"The steps end with {winner_on_board} winning on the board.")
        if not by:
            raise self._bad(
                field,
                "`result` is for a match that ended off the board: `N wins by resignation`, "
                f"`by timeout`, `by ruling`, or `void`, not {quoted(field.value)}.",
            )
        return Result(winner, cast(Any, by))

    def _bad(self, field: Field, cause: str) -> BadFile:
        return BadFile(self._source, field.line, cause)
