"""The ledger is what has happened in a tournament, read from its matches. Nothing else is stored.

A round's first match also carries the round's sheet in its labels. So the draw of a round is made
in one write, and stands whatever happens to the file or to earlier results.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
from msgspec import Struct

from rallylog_arena.tournaments.plan import Entrant, Plan, Terms
from rallylog_client import Reason, Refusal, Summary
from rallylog_engine.toolkit import MAX_LABELS, MAX_TEXT, SIDES

NO_SHOW = "No show: "  # how these rulings' reasons begin
PLAY_AGAIN = "To be played again: "

_SHEET = "tournament.sheet."
_SHEET_FORMAT = 1
_SHEET_LABELS = MAX_LABELS - 8
_REQUEST = re.compile(r"tournament/([0-9a-f]{16})" + r"/([1-9][0-9]{0,5})" * 4)

Pairing = tuple[int | None, int | None]  # entrants by number, from 0; one alone has a bye


class Sheet(Struct, frozen=True, omit_defaults=True):
    format: int
    pairings: tuple[Pairing, ...]
    terms: Terms | None = None  # in round 1
    entered: tuple[Entrant, ...] = ()
    withdrawn: tuple[int, ...] = ()


class Slot(NamedTuple):
    """A game's place in the event. Each number counts from 1."""

    round: int
    pairing: int
    game: int
    attempt: int = 1


class TournamentGame(NamedTuple):
    slot: Slot
    south: int
    north: int
    match: Summary

    @property
    def winner(self) -> int | None:
        winner = self.match.result.winner if self.match.result else None
        return {"S": self.south, "N": self.north}.get(winner or "")

    def opponent_of(self, entrant: int) -> int:
        return self.north if entrant == self.south else self.south

    @property
    def is_to_be_played_again(self) -> bool:
        result = self.match.result
        return bool(result and not result.winner and result.reason.startswith(PLAY_AGAIN))

    @property
    def is_settled(self) -> bool:
        return bool(self.match.result) and not self.is_to_be_played_again

    @property
    def was_contested(self) -> bool:
        result = self.match.result
        return bool(result and result.winner and not result.reason.startswith(NO_SHOW))


def new_sheet(
    pairings: Iterable[Pairing],
    terms: Terms | None,
    entered: Iterable[Entrant],
    left: Iterable[int],
) -> Sheet:
    return Sheet(_SHEET_FORMAT, tuple(pairings), terms, tuple(entered), tuple(sorted(left)))


class Ledger:
    """A match counts only if this organiser created it as a game of this event."""

    def __init__(self, name: str, organiser: str, matches: Iterable[Summary] = ()) -> None:
        self.name, self.organiser = name, organiser
        self.sheets: list[Sheet] = []
        self.entrants: list[Entrant] = []
        self.withdrawn: set[int] = set()
        self.strays: list[Summary] = []  # These have the event's label, but do not count.
        self.orphans: list[Summary] = []  # The sheet of their round, or one before, is missing.
        self.attempts: dict[Slot, TournamentGame] = {}
        self._games: dict[
            tuple[int, int], dict[int, TournamentGame]
        ] = {}  # the last attempt of each
        self._key = hashlib.sha256(name.encode()).hexdigest()[:16]
        for match in sorted(matches, key=lambda match: self._slot_of(match) or ()):
            self.add(match)

    @property
    def terms(self) -> Terms:
        assert self.sheets[0].terms is not None
        return self.sheets[0].terms

    def as_plan(self) -> Plan:
        withdrawn = frozenset(self.entrants[number].name for number in self.withdrawn)
        return Plan(self.name, self.terms, tuple(self.entrants), withdrawn, self.organiser)

    def add_sheet(self, sheet: Sheet) -> None:
        self.sheets.append(sheet)
        self.entrants += sheet.entered
        self.withdrawn.update(sheet.withdrawn)

    def add(self, match: Summary) -> None:
        """Adds a new match, or brings a known one up to date."""
        if (slot := self._slot_of(match)) is None:
            self.strays.append(match)
            return
        if slot.round == len(self.sheets) + 1 and (sheet := self._sheet_in(match)):
            self.add_sheet(sheet)
        if slot.round > len(self.sheets):
            self.orphans.append(match)
        elif (sides := self.sides(slot)) is None or not self._is_as_agreed(match, slot):
            self.strays.append(match)
        else:
            game = self.attempts[slot] = TournamentGame(slot, *sides, match)
            games = self._games.setdefault((slot.round, slot.pairing), {})
            if slot.game not in games or games[slot.game].slot <= slot:
                games[slot.game] = game

    def pairings(self) -> Iterator[tuple[int, int, Pairing]]:
        """Yields every pairing, after its round and its number in that round."""
        for round, sheet in enumerate(self.sheets, 1):
            for number, pairing in enumerate(sheet.pairings, 1):
                yield round, number, pairing

    def games_of(self, round: int, pairing: int) -> dict[int, TournamentGame]:
        return self._games.get((round, pairing), {})

    def games(self) -> list[TournamentGame]:
        """Gives the games that count, in order: the last attempt at each."""
        return sorted(game for games in self._games.values() for game in games.values())

    def sides(self, slot: Slot) -> tuple[int, int] | None:
        """Gives the entrants who are South and North. They swap with each game."""
        pairings = self.sheets[slot.round - 1].pairings
        if slot.pairing > len(pairings):
            return None
        first, second = pairings[slot.pairing - 1]
        if first is None or second is None:
            return None
        return (first, second) if slot.game % 2 else (second, first)

    def entrants_in(self, slot: Slot) -> dict[str, Entrant]:
        """Gives the entrant on each side."""
        numbers = self.sides(slot) or ()
        return {side: self.entrants[n] for side, n in zip(SIDES, numbers, strict=True)}

    def is_between_bots(self, slot: Slot) -> bool:
        return all(entrant.is_bot for entrant in self.entrants_in(slot).values())

    def describe(self, slot: Slot) -> str:
        south, north = (entrant.name for entrant in self.entrants_in(slot).values())
        again = f" (attempt {slot.attempt})" if slot.attempt > 1 else ""
        return f"round {slot.round}, game {slot.game}{again}, {south} v {north}"

    def request_id(self, slot: Slot) -> str:
        """Gives the request id, which decides the match's id, so no game is created twice."""
        return "/".join(["tournament", self._key, *map(str, slot)])

    def labels(self, slot: Slot) -> dict[str, str]:
        labels, sheet = self._plain_labels(slot), self.sheets[slot.round - 1]
        first = next(n for n, pairing in enumerate(sheet.pairings, 1) if None not in pairing)
        return labels | _sheet_labels(sheet) if slot == Slot(slot.round, first, 1) else labels

    def _plain_labels(self, slot: Slot) -> dict[str, str]:
        south, north = (entrant.name for entrant in self.entrants_in(slot).values())
        labels = {"tournament": self.name, "event": self.name, "south": south, "north": north}
        return labels | {"round": str(slot.round), "game": str(slot.game)}

    def _slot_of(self, match: Summary) -> Slot | None:
        """Reads the slot from the request id, since `import` and `branch` can copy labels."""
        found = _REQUEST.fullmatch(match.request)
        is_own = match.creator == self.organiser and not (match.imported or match.created.origin)
        if not (found and is_own and found[1] == self._key):
            return None
        return Slot(*map(int, found.groups()[1:]))

    def _is_as_agreed(self, match: Summary, slot: Slot) -> bool:
        created, terms = match.created, self.terms
        return (
            (created.game, created.rules, created.settings, created.time_control)
            == (terms.game, terms.rules, terms.settings, terms.clock)
            and created.undo == "off"
            and not created.situation
            and self._plain_labels(slot).items() <= created.labels.items()
        )

    def _sheet_in(self, match: Summary) -> Sheet | None:
        labels = sorted(match.created.labels.items())
        text = "".join(piece[1:-1] for name, piece in labels if name.startswith(_SHEET))
        try:
            if msgspec.json.decode(text)["format"] > _SHEET_FORMAT:
                cause = "This tournament was run by a newer rallylog. Upgrade rallylog to open it."
                raise Refusal(Reason.NEWER_FORMAT, cause)
            sheet = msgspec.json.decode(text, type=Sheet)
        except (ValueError, LookupError, TypeError, RecursionError):
            return None
        known = {None, *range(len(self.entrants) + len(sheet.entered))}
        named = {*sheet.withdrawn, *(number for pairing in sheet.pairings for number in pairing)}
        return sheet if named <= known and (self.sheets or sheet.terms) else None


def _sheet_labels(sheet: Sheet) -> dict[str, str]:
    """Cuts a sheet into labels. Each piece is between bars, as a label loses outer spaces."""
    text, room = msgspec.json.encode(sheet).decode(), MAX_TEXT - 2
    if len(text) > room * _SHEET_LABELS:
        raise Refusal(
            Reason.LIMIT,
            f"A round's new entrants and pairings take {len(text):,} characters. The limit is "
            f"{room * _SHEET_LABELS:,}: use shorter names, or add some entrants a round later.",
        )
    pieces = (text[start : start + room] for start in range(0, len(text), room))
    return {f"{_SHEET}{number:02}": f"|{piece}|" for number, piece in enumerate(pieces, 1)}
