"""The ledger is what has happened in a tournament. It is filled in the order in which it happened.

    ledger = Ledger("Open", organiser, terms)
    for entrant in entrants:  # The top seed comes first.
        ledger.enter(entrant)
    while sheet := next_sheet(ledger):
        ledger.add_sheet(sheet)
        while slot := next(due(ledger), None):
            ledger.record(slot, match)  # It has begun.
            ledger.record(slot, match, result, score, hash)  # It has ended, or was ruled on.

An entrant is known by their number, which counts from 0 and is also their seed. No two games ever
have the same slot, even if a round is drawn again, so a request id can be derived from a slot.
"""

from collections.abc import Iterator
from math import ceil, log2
from typing import NamedTuple

from msgspec.structs import replace

from rallylog_arena.tournaments.core.terms import MOST_ROUNDS, Entrant, Terms
from rallylog_engine import Reason, Refusal, Result, Score
from rallylog_engine.toolkit import SIDES

NO_SHOW = "No show: "  # how these rulings' reasons begin
FORFEIT = "Forfeit: "
PLAY_AGAIN = "To be played again: "

_NO_SCORE = Score(0, 0)

Pairing = tuple[int | None, int | None]  # The first is South in odd games. One alone has a bye.
Sheet = tuple[Pairing, ...]  # a round's pairings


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
    match: str
    result: Result | None = None
    score: Score = _NO_SCORE
    hash: str = ""

    @property
    def winner(self) -> int | None:
        winner = self.result.winner if self.result else None
        return {"S": self.south, "N": self.north}.get(winner or "")

    def opponent_of(self, entrant: int) -> int:
        return self.north if entrant == self.south else self.south

    @property
    def is_to_be_played_again(self) -> bool:
        result = self.result
        return bool(result and not result.winner and result.reason.startswith(PLAY_AGAIN))

    @property
    def is_settled(self) -> bool:
        return bool(self.result) and not self.is_to_be_played_again

    @property
    def is_no_show(self) -> bool:
        return bool(self.result and self.result.reason.startswith(NO_SHOW))

    @property
    def was_contested(self) -> bool:
        return self.winner is not None and not self.is_no_show


class Ledger:
    def __init__(self, name: str, organiser: str, terms: Terms) -> None:
        self.name, self.organiser, self.terms = name, organiser, terms
        self.entrants: list[Entrant] = []
        self.withdrawn: set[int] = set()
        self.sheets: list[Sheet] = []
        self.attempts: dict[Slot, TournamentGame] = {}  # every game, whether it counts or not
        # An event that release 1.0.0 began keeps its tie-breaks, in which a bye adds nothing.
        self.has_fide_tiebreaks = True
        self._starters = 0
        # For each pairing that was ever drawn, the last attempt at each of its games.
        self._games: dict[tuple[int, int, Pairing], dict[int, TournamentGame]] = {}

    def enter(self, entrant: Entrant) -> int:
        """Gives the entrant's number. They are paired from the next round that is drawn."""
        self.entrants.append(entrant)
        return len(self.entrants) - 1

    def rename(self, entrant: int, name: str) -> None:
        self.entrants[entrant] = replace(self.entrants[entrant], name=name)

    def withdraw(self, entrant: int) -> None:
        """Leaves the entrant out of later draws. Their games that are already drawn stay due."""
        self.withdrawn.add(entrant)

    def let_back_in(self, entrant: int) -> None:
        self.withdrawn.discard(entrant)

    @property
    def field(self) -> list[int]:
        """Gives those who are to be paired, with the top seed first."""
        return [each for each in range(len(self.entrants)) if each not in self.withdrawn]

    @property
    def swiss_rounds(self) -> int:
        starters = self._starters if self.sheets else len(self.entrants)
        return self.terms.rounds or ceil(log2(max(starters, 2)))

    def add_round(self) -> None:
        if self.terms.format != "swiss":
            cause = "Only a Swiss can be given another round. The entrants decide the others'."
            raise Refusal(Reason.BAD_SETTING, cause)
        if self.swiss_rounds >= MOST_ROUNDS:
            raise Refusal(Reason.LIMIT, f"A Swiss has at most {MOST_ROUNDS} rounds.")
        self.terms = replace(self.terms, rounds=self.swiss_rounds + 1)

    def add_sheet(self, sheet: Sheet) -> None:
        if not self.sheets:
            self._starters = len(self.entrants)
        self.sheets.append(sheet)

    def take_back(self, round: int) -> None:
        """Takes back the draws of this round and all later ones, so that they are drawn again.

        Their games stop counting, except where a pairing is drawn again just as it was.
        """
        del self.sheets[round - 1 :]

    def record(
        self,
        slot: Slot,
        match: str,
        result: Result | None = None,
        score: Score = _NO_SCORE,
        hash: str = "",
    ) -> TournamentGame:
        """Adds a game of a pairing that is drawn, or brings a known game up to date."""
        known = self.attempts.get(slot)
        sides = (known.south, known.north) if known else self.sides(slot)
        assert sides is not None, f"{slot} is in no pairing."
        game = self.attempts[slot] = TournamentGame(slot, *sides, match, result, score, hash)
        pairing = sides if slot.game % 2 else (sides[1], sides[0])
        games = self._games.setdefault((slot.round, slot.pairing, pairing), {})
        if slot.game not in games or games[slot.game].slot <= slot:
            games[slot.game] = game
        return game

    def before(self, round: int) -> "Ledger":
        """Gives a copy that has only the rounds before this one."""
        earlier = Ledger(self.name, self.organiser, self.terms)
        earlier.entrants, earlier.withdrawn = list(self.entrants), set(self.withdrawn)
        earlier.sheets, earlier.attempts = self.sheets[: round - 1], dict(self.attempts)
        earlier.has_fide_tiebreaks, earlier._starters = self.has_fide_tiebreaks, self._starters
        earlier._games = {pairing: dict(games) for pairing, games in self._games.items()}
        return earlier

    def pairings(self) -> Iterator[tuple[int, int, Pairing]]:
        """Yields every pairing, after its round and its number in that round."""
        for round, sheet in enumerate(self.sheets, 1):
            for number, pairing in enumerate(sheet, 1):
                yield round, number, pairing

    def games_of(self, round: int, pairing: int) -> dict[int, TournamentGame]:
        """Gives the games of a pairing that count, by their number."""
        return self._games.get((round, pairing, self.sheets[round - 1][pairing - 1]), {})

    def games(self) -> list[TournamentGame]:
        """Gives the games that count, in order: the last attempt at each."""
        of_pairings = (self.games_of(round, number) for round, number, _ in self.pairings())
        return sorted(game for games in of_pairings for game in games.values())

    def unused_slot(self, round: int, pairing: int, game: int) -> Slot:
        slot = Slot(round, pairing, game)
        while slot in self.attempts:
            slot = slot._replace(attempt=slot.attempt + 1)
        return slot

    def sides(self, slot: Slot) -> tuple[int, int] | None:
        """Gives who is to be South and North, or None if the slot is in no pairing of two."""
        if slot.round > len(self.sheets) or slot.pairing > len(self.sheets[slot.round - 1]):
            return None
        first, second = self.sheets[slot.round - 1][slot.pairing - 1]
        if first is None or second is None:
            return None
        return (first, second) if slot.game % 2 else (second, first)

    def entrants_in(self, slot: Slot) -> dict[str, Entrant]:
        """Gives the entrant on each side."""
        known = self.attempts.get(slot)
        numbers = (known.south, known.north) if known else self.sides(slot) or ()
        return {side: self.entrants[n] for side, n in zip(SIDES, numbers, strict=True)}

    def is_between_bots(self, slot: Slot) -> bool:
        return all(entrant.is_bot for entrant in self.entrants_in(slot).values())

    def describe(self, slot: Slot) -> str:
        south, north = (entrant.name for entrant in self.entrants_in(slot).values())
        again = f" (attempt {slot.attempt})" if slot.attempt > 1 else ""
        return f"round {slot.round}, game {slot.game}{again}, {south} v {north}"
