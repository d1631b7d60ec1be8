"""Reading the organiser's file into a plan."""

import re
from collections.abc import Callable
from typing import Any

import msgspec
from msgspec import Struct

from rallylog_arena.own_bots.names import FUNCTION_NAME, read_bot
from rallylog_arena.tournaments.core.toolkit import (
    FORMATS,
    GUEST,
    MOST_GAMES,
    MOST_ROUNDS,
    Entrant,
    Roster,
    Sprt,
    Terms,
    checked_sprt,
    read_name,
    read_roster,
)
from rallylog_engine import Bank, Refusal, Setup
from rallylog_engine.toolkit import (
    MAX_CARD_BYTES,
    MAX_CLOCK_SECONDS,
    BadSetting,
    clock_ms,
    did_you_mean,
    listed,
    plain,
    quoted,
    read_clock,
)
from rallylog_replay import BadFile
from rallylog_replay.toolkit import TomlFile

_MOST_PARTS = 20_000  # more than 64 KiB of entrants can have
_VALUES = ("name", "organiser", "game", "format", "games", "rounds", "clock", "allowance")
_FIELDS = (*_VALUES, "settings", "sprt", "entrants")


class Plan(Struct, frozen=True):
    name: str
    terms: Terms
    entrants: tuple[Entrant, ...]  # in seed order
    withdrawn: frozenset[str] = frozenset()
    organiser: str = ""  # a player id


def read_plan(
    data: bytes | str,
    source: str,
    read_beside: Callable[[str], bytes] | None = None,
    is_for_a_server: bool = False,
) -> Plan:
    """Reads a tournament file. A mistake in it raises BadFile, which names the line.

    `read_beside` gives the bytes of the spreadsheet that the file names for its entrants.
    On a server, entrants can sign up later, and a `clock` left out is 0: the server chooses.
    """
    file = TomlFile(data, source, MAX_CARD_BYTES, _MOST_PARTS)
    with file.blamed():
        fields = _fields(file.document, "", _FIELDS)
        name, terms = _text("name", fields.get("name")), _terms(fields)
    if is_for_a_server and "clock" not in fields:
        terms = msgspec.structs.replace(terms, clock=0)
    entrants = fields.get("entrants", [])
    fewest = 0 if is_for_a_server else 2
    if isinstance(entrants, str) and entrants.strip() and read_beside:
        roster = read_roster(read_beside(entrants.strip()), entrants.strip())
        if len(roster.entrants) < fewest:
            raise BadFile(entrants.strip(), None, "A tournament needs at least two entrants.")
    else:
        with file.blamed():
            roster = _listed_entrants(entrants, terms, fewest)
    with file.blamed():
        _check_sprt(terms, roster)
        return Plan(name, terms, *roster, _organiser(fields))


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


def _text(place: str, value: object) -> str:
    field = place.rpartition(".")[2]
    if not isinstance(value, str) or not value.strip():
        raise BadSetting(place, f'`{field}` needs some text in quotes: {field} = "…".')
    try:
        return read_name(f"`{field}`", value)
    except Refusal as refusal:
        raise BadSetting(place, refusal.message) from None


def _number(place: str, value: Any, low: float, high: float, whole: bool = False) -> Any:
    if type(value) not in ((int,) if whole else (int, float)) or not low <= value <= high:
        kind = "a whole number" if whole else "a number"
        raise BadSetting(
            place, f"`{place}` is {kind} from {low:,g} to {high:,.10g}, without quotes."
        )
    return value


def _listed_entrants(tables: object, terms: Terms, fewest: int) -> Roster:
    if not isinstance(tables, list) or len(tables) < fewest:
        raise BadSetting(
            "entrants",
            "A tournament needs at least two entrants: [[entrants]] tables, "
            'entrants = ["Ann", "Bo"], or entrants = "sheet.csv".',
        )
    entrants: dict[str, Entrant] = {}
    withdrawn = set()
    for number, table in enumerate(tables):
        if isinstance(table, dict):
            place = f"entrants.{number}."
            own = _fields(table, place, ("name", "bot", "python", "people", "withdrawn"))
            name = _text(named_at := place + "name", own.get("name"))
            entrant = Entrant(name, _player(own, place), _people(own, place, terms))
            if not isinstance(has_left := own.get("withdrawn", False), bool):
                cause = "`withdrawn` is true or false, without quotes."
                raise BadSetting(place + "withdrawn", cause)
            if has_left:
                withdrawn.add(name)
        elif isinstance(table, str) and table.strip():
            entrant = Entrant(_text(named_at := "entrants", table))
        else:
            raise BadSetting("entrants", f"Entrant {number + 1} needs a name in quotes.")
        if entrants.setdefault(entrant.name.casefold(), entrant) is not entrant:
            raise BadSetting(named_at, f"Two entrants are called {quoted(entrant.name)}.")
    return Roster(tuple(entrants.values()), frozenset(withdrawn))


def _people(fields: dict[str, Any], place: str, terms: Terms) -> tuple[str, ...]:
    if "people" not in fields:
        return ()
    if "bot" in fields or "python" in fields or len(terms.setup.seats) < 4:
        raise BadSetting(place + "people", "`people` is for a guest in doubles.")
    written = fields["people"] if isinstance(fields["people"], list) else []
    people = tuple(_text(place + "people", name) for name in written)
    if len(people) != 2 or people[0] == people[1]:
        raise BadSetting(place + "people", '`people` is two names: people = ["Ann", "Bo"].')
    return people


def _check_sprt(terms: Terms, roster: Roster) -> None:
    is_duel = len(roster.entrants) == 2 and not any(each.is_guest for each in roster.entrants)
    if terms.sprt and (not is_duel or terms.format != "round-robin" or terms.games % 2):
        cause = "[sprt] is for a round robin of two bots, with an even number of `games`."
        raise BadSetting("sprt", cause)


def _organiser(fields: dict[str, Any]) -> str:
    organiser = _text("organiser", fields["organiser"]).lower() if "organiser" in fields else ""
    if organiser and not re.fullmatch("[0-9a-f]{64}", organiser):
        raise BadSetting("organiser", "`organiser` is a player id: 64 hexadecimal digits.")
    return organiser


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
    rounds = fields.get("rounds")
    games = fields.get("games", MOST_GAMES if "sprt" in fields else 2)
    return Terms(
        game=setup.game.name,
        rules=setup.game.rules_version,
        settings=setup.settings,
        format=format,
        games=_number("games", games, 1, MOST_GAMES, whole=True),
        rounds=None if rounds is None else _number("rounds", rounds, 1, MOST_ROUNDS, whole=True),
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
    return checked_sprt(Sprt(**_fields(table, "sprt.", Sprt.__struct_fields__)))


def _player(fields: dict[str, Any], place: str) -> str:
    if "bot" in fields and "python" in fields:
        raise BadSetting(place + "python", "An entrant has `bot` or `python`, not both.")
    if "python" in fields:
        target = _text(place + "python", fields["python"])
        if not FUNCTION_NAME.fullmatch(target):
            raise BadSetting(place + "python", f"`python` is module:name, not {quoted(target)}.")
        return target
    try:
        return read_bot(_text(place + "bot", fields["bot"])).text if "bot" in fields else GUEST
    except Refusal as refusal:
        raise BadSetting(place + "bot", refusal.message) from None
