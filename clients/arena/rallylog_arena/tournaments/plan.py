"""Reading the organiser's file into a plan."""

import re
import unicodedata
from typing import Any, Literal

import msgspec
from msgspec import Struct

from rallylog_bots.toolkit import LEVELS, read_level
from rallylog_engine import Bank, Refusal, Setup
from rallylog_engine.toolkit import (
    MAX_CARD_BYTES,
    MAX_CLOCK_SECONDS,
    BadSetting,
    check_length,
    clock_ms,
    did_you_mean,
    listed,
    one_line,
    plain,
    quoted,
    read_clock,
)
from rallylog_replay.toolkit import TomlFile

Format = Literal["round-robin", "knockout", "swiss"]
FORMATS: tuple[Format, ...] = ("round-robin", "knockout", "swiss")
GUEST = "guest"

_MOST_GAMES = 100_000
_LONGEST_NAME = 80
_MOST_PARTS = 20_000  # more than 64 KiB of entrants can have
_VALUES = ("name", "organiser", "game", "format", "games", "rounds", "clock", "allowance")
_FIELDS = (*_VALUES, "settings", "sprt", "entrants")


class Sprt(Struct, frozen=True):
    """Is the first entrant `elo0` or `elo1` stronger than the second?"""

    elo0: float = 0
    elo1: float = 20
    alpha: float = 0.05
    beta: float = 0.05


class Terms(Struct, frozen=True):
    """The terms are the part of a plan that cannot change once a game has begun."""

    game: str
    rules: int  # the newest when the event began
    settings: dict[str, str]
    format: Format
    games: int  # in each pairing
    rounds: int | None  # of a Swiss
    clock: float | Bank  # A number is seconds a tap.
    allowance: float
    sprt: Sprt | None = None

    @property
    def setup(self) -> Setup:
        return Setup.of(self.game, self.settings, rules=self.rules)


class Entrant(Struct, frozen=True, array_like=True):
    name: str
    player: str  # a bot's level, `module:name`, or GUEST

    @property
    def is_bot(self) -> bool:
        return self.player in LEVELS

    @property
    def is_guest(self) -> bool:
        return self.player == GUEST


class Plan(Struct, frozen=True):
    name: str
    terms: Terms
    entrants: tuple[Entrant, ...]  # in seed order
    withdrawn: frozenset[str] = frozenset()
    organiser: str = ""  # a player id


def read_plan(data: bytes | str, source: str) -> Plan:
    """Reads a tournament file. A mistake in it raises BadFile, which names the line."""
    file = TomlFile(data, source, MAX_CARD_BYTES, _MOST_PARTS)
    with file.blamed():
        return _plan(_fields(file.document, "", _FIELDS))


def _fields(table: object, place: str, known: tuple[str, ...]) -> dict[str, Any]:
    table_name = place.rstrip(".")
    if not isinstance(table, dict):
        raise BadSetting(table_name, f"`{table_name}` is a table of {listed(known, 'and')}.")
    fields = {plain(name): value for name, value in table.items()}
    if len(fields) < len(table):
        raise BadSetting(table_name, "A field is given twice, in different letter cases.")
    for name in sorted(fields.keys() - known):
        hint = did_you_mean(name, known) or f" Here a field is {listed(known)}."
        raise BadSetting(place + name, f"There is no field {quoted(name)}.{hint}")
    return fields


def _text(place: str, value: object, limit: int = _LONGEST_NAME) -> str:
    field = place.rpartition(".")[2]
    if not isinstance(value, str) or not value.strip():
        raise BadSetting(place, f'`{field}` needs some text in quotes: {field} = "…".')
    try:
        if len(value) > 4 * limit:  # Normalizing takes quadratic time on a long run of accents.
            check_length(f"`{field}`", value, limit)
        # A name must stay the same entrant's if an editor saves its accents as separate marks.
        return one_line(f"`{field}`", unicodedata.normalize("NFC", value), limit)
    except Refusal as refusal:
        raise BadSetting(place, refusal.message) from None


def _number(place: str, value: Any, low: float, high: float, whole: bool = False) -> Any:
    if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
        kind = "a whole number" if whole else "a number"
        raise BadSetting(
            place, f"`{place}` is {kind} from {low:,g} to {high:,.10g}, without quotes."
        )
    return value


def _plan(fields: dict[str, Any]) -> Plan:
    name, terms = _text("name", fields.get("name")), _terms(fields)
    tables = fields.get("entrants")
    if not isinstance(tables, list) or len(tables) < 2:
        raise BadSetting("entrants", "A tournament needs at least two [[entrants]] tables.")
    entrants: dict[str, Entrant] = {}
    withdrawn = set()
    for number, table in enumerate(tables):
        place = f"entrants.{number}."
        own = _fields(table, place, ("name", "bot", "python", "withdrawn"))
        entrant = Entrant(_text(place + "name", own.get("name")), _player(own, place))
        if entrants.setdefault(entrant.name.casefold(), entrant) is not entrant:
            raise BadSetting(place + "name", f"Two entrants are called {quoted(entrant.name)}.")
        if not isinstance(has_left := own.get("withdrawn", False), bool):
            raise BadSetting(place + "withdrawn", "`withdrawn` is true or false, without quotes.")
        if has_left:
            withdrawn.add(entrant.name)
    if terms.sprt:
        is_duel = len(entrants) == 2 and not any(each.is_guest for each in entrants.values())
        if not is_duel or terms.format != "round-robin" or terms.games % 2:
            cause = "[sprt] is for a round robin of two bots, with an even number of `games`."
            raise BadSetting("sprt", cause)
    organiser = _text("organiser", fields["organiser"]).lower() if "organiser" in fields else ""
    if organiser and not re.fullmatch("[0-9a-f]{64}", organiser):
        raise BadSetting("organiser", "`organiser` is a player id: 64 hexadecimal digits.")
    return Plan(name, terms, tuple(entrants.values()), frozenset(withdrawn), organiser)


def _terms(fields: dict[str, Any]) -> Terms:
    written = _text("format", fields.get("format", FORMATS[0]))
    format = next((f for f in FORMATS if f == re.sub("[ _]", "-", plain(written))), None)
    if format is None:
        is_setting = plain(written) in ("singles", "doubles")
        hint = " Singles or doubles goes under [settings]." if is_setting else ""
        raise BadSetting("format", f"`format` is {listed(FORMATS)}, not {quoted(written)}.{hint}")
    if "rounds" in fields and format != "swiss":
        raise BadSetting("rounds", "Only a Swiss has `rounds`: the entrants decide the others'.")
    setup = _setup(_text("game", fields.get("game")), fields.get("settings", {}))
    rounds = _number("rounds", fields["rounds"], 1, 99, whole=True) if "rounds" in fields else None
    return Terms(
        game=setup.game.name,
        rules=setup.game.rules_version,
        settings=setup.settings,
        format=format,
        games=_number("games", fields.get("games", 2), 1, _MOST_GAMES, whole=True),
        rounds=rounds,
        clock=_clock(fields.get("clock", 60)),
        allowance=_number("allowance", fields.get("allowance", 600), 0.001, MAX_CLOCK_SECONDS),
        sprt=_sprt(fields["sprt"]) if "sprt" in fields else None,
    )


def _clock(written: object) -> float | Bank:
    if not isinstance(written, str):
        return clock_ms(_number("clock", written, 0.001, MAX_CLOCK_SECONDS)) / 1000
    try:
        return read_clock(written)
    except Refusal as refusal:
        raise BadSetting("clock", refusal.message) from None


def _setup(game: str, table: object) -> Setup:
    if not isinstance(table, dict):
        raise BadSetting("settings", "`settings` is a table: write [settings] above them.")
    settings = {
        plain(name).replace("_", "-"): " ".join(map(str, v)) if isinstance(v, list) else str(v)
        for name, v in table.items()
    }
    try:
        return Setup.of(game, settings)
    except BadSetting as bad:
        is_misplaced = bad.name in _VALUES and bad.name != "format"
        hint = f" `{bad.name}` belongs above [settings]." if is_misplaced else ""
        raise BadSetting(f"settings.{bad.name}", bad.message + hint) from None
    except Refusal as refusal:
        raise BadSetting("game", refusal.message) from None


def _sprt(table: object) -> Sprt:
    given = msgspec.structs.asdict(Sprt()) | _fields(table, "sprt.", Sprt.__struct_fields__)
    for name, value in given.items():
        _number(f"sprt.{name}", value, *((-800, 800) if "elo" in name else (0.0001, 0.4)))
    if given["elo0"] >= given["elo1"]:
        raise BadSetting("sprt.elo1", "`elo1` must be above `elo0`.")
    return Sprt(**given)


def _player(fields: dict[str, Any], place: str) -> str:
    if "bot" in fields and "python" in fields:
        raise BadSetting(place + "python", "An entrant has `bot` or `python`, not both.")
    if "python" in fields:
        target = _text(place + "python", fields["python"])
        if not re.fullmatch(r"\w[\w.]*:\w[\w.]*", target):
            raise BadSetting(place + "python", f"`python` is module:name, not {quoted(target)}.")
        return target
    try:
        return read_level(_text(place + "bot", fields["bot"])) if "bot" in fields else GUEST
    except Refusal as refusal:
        raise BadSetting(place + "bot", refusal.message) from None
