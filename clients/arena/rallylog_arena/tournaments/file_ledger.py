"""The ledger of a file's event, which is read from its matches. Nothing else is stored.

A round's first match also carries the round's sheet in its labels. So the draw of a round is made
in one write, and stands whatever happens to the file or to earlier results. If the organiser has
rounds drawn again, every match from then on says so, and is read after all that do not.
"""

import hashlib
import re
from collections.abc import Iterable

from msgspec.structs import replace

from rallylog_arena.tournaments import labels
from rallylog_arena.tournaments.core.toolkit import (
    MOST_GAMES,
    Entrant,
    Ledger,
    Sheet,
    Slot,
    Standings,
    Terms,
    due,
    is_between_rounds,
    is_finished,
    next_sheet,
    standings_of,
)
from rallylog_arena.tournaments.labels import StoredSheet
from rallylog_arena.tournaments.plan import Plan
from rallylog_client import Summary

_REQUEST = re.compile(r"tournament/([0-9a-f]{16})" + r"/([1-9][0-9]{0,5})" * 4)
_NOT_BEGUN = Terms("", 0, {}, "round-robin", 1, None, 0, 0)


class FileLedger(Ledger):
    """A match counts only if this organiser created it as a game of this event."""

    def __init__(self, name: str, organiser: str, matches: Iterable[Summary] = ()) -> None:
        super().__init__(name, organiser, _NOT_BEGUN)
        self.matches: dict[Slot, Summary] = {}
        self.draws: dict[Slot, StoredSheet] = {}  # by the game that carries each
        self.strays: list[Summary] = []  # These have the event's label, but do not count.
        self.orphans: list[Summary] = []  # The sheet of their round, or one before, is missing.
        self._key = hashlib.sha256(name.encode()).hexdigest()[:16]
        self._redraw: tuple[int, ...] = (0, 0)
        self._taken_back: dict[int, Sheet] = {}  # by round
        for match in sorted(matches, key=self.place_of):
            self.add(match)
        # A round that was drawn again just as it was has no new match to say so.
        while (sheet := self._taken_back.get(len(self.sheets) + 1)) and is_between_rounds(self):
            if next_sheet(self) != sheet:
                break
            self.add_sheet(sheet)

    def place_of(self, match: Summary) -> tuple[int, ...]:
        """Gives the match's place in the order in which the event is read."""
        slot = self._slot_of(match) or Slot(0, 0, 0)
        redraws, _ = labels.numbers_in(match, labels.REDRAW, 2)
        return redraws, slot.round, not labels.has_sheet(match), *slot

    def add(self, match: Summary) -> None:
        """Adds a new match, or brings a known one up to date."""
        if (slot := self._slot_of(match)) is None:
            self.strays.append(match)
            return
        if slot not in self.matches:
            self._read_labels(match, slot)
            if slot.round > len(self.sheets):
                self.orphans.append(match)
                return
            if self.sides(slot) is None or not self._is_as_agreed(match, slot):
                self.strays.append(match)
                return
        self.matches[slot] = match
        self.record(slot, match.match, match.result, match.score, match.hash)

    def _read_labels(self, match: Summary, slot: Slot) -> None:
        redraws, round = labels.numbers_in(match, labels.REDRAW, 2)
        if redraws > self._redraw[0] and round > 1:
            self.take_back(round)
            self._redraw = redraws, round
        if slot not in self.draws and (stored := labels.sheet_in(match)):
            while slot.round > len(self.sheets) + 1 and len(self.sheets) + 1 in self._taken_back:
                self.add_sheet(self._taken_back[len(self.sheets) + 1])
            if slot.round == len(self.sheets) + 1 and self._can_follow(stored):
                self._add_stored(stored)
                self.draws[slot] = stored
        (games,) = labels.numbers_in(match, labels.GAMES, 1)
        if self.terms.sprt and self.terms.games < games <= MOST_GAMES:
            self.terms = replace(self.terms, games=games)

    def _can_follow(self, stored: StoredSheet) -> bool:
        known = {None, *range(len(self.entrants) + len(stored.entered))}
        named = {*stored.withdrawn, *(number for pairing in stored.pairings for number in pairing)}
        return named <= known and bool(self.sheets or stored.terms)

    def _add_stored(self, stored: StoredSheet) -> None:
        if stored.terms and not self.sheets:
            self.terms, self.has_fide_tiebreaks = stored.terms, stored.system == labels.FIDE
        if stored.rounds:
            self.terms = replace(self.terms, rounds=stored.rounds)
        for name, player in stored.entered:
            self.enter(Entrant(name, player, stored.people.get(name, ())))
        self.withdrawn.update(stored.withdrawn)
        self.add_sheet(stored.pairings)

    def take_back(self, round: int) -> None:
        self._taken_back |= dict(enumerate(self.sheets, 1))
        self._redraw = self._redraw[0] + 1, round
        super().take_back(round)

    def as_plan(self) -> Plan:
        withdrawn = frozenset(self.entrants[number].name for number in self.withdrawn)
        return Plan(self.name, self.terms, tuple(self.entrants), withdrawn, self.organiser)

    def following(self, plan: Plan, with_newcomers: bool = True) -> Ledger:
        """Gives a copy with what the file says has changed, though no match records it yet."""
        ledger = self.before(len(self.sheets) + 1)
        ledger.terms = replace(plan.terms, rules=self.terms.rules or plan.terms.rules)
        if with_newcomers or not self.sheets:
            ledger.entrants += [each for each in plan.entrants if each not in self.entrants]
        ledger.withdrawn |= {n for n, e in enumerate(ledger.entrants) if e.name in plan.withdrawn}
        return ledger

    def standings(self, plan: Plan) -> Standings:
        """A late entrant is listed once they have been drawn."""
        standings = standings_of(self.following(plan, with_newcomers=False))
        return replace(standings, finished=is_finished(self.following(plan)))

    def extend_sprt(self, plan: Plan) -> None:
        if self.terms.sprt and plan.terms.games > self.terms.games:
            self.terms = replace(self.terms, games=plan.terms.games)

    def draw(self, plan: Plan) -> bool:
        """Draws the next round, which its first game will store. Gives False if there is none."""
        planned = self.following(plan)
        if (sheet := next_sheet(planned)) is None:
            return False
        entered = planned.entrants[len(self.entrants) :]
        is_longer = self.sheets and planned.terms.rounds != self.terms.rounds
        stored = StoredSheet(
            format=labels.FORMAT,
            pairings=sheet,
            terms=None if self.sheets else planned.terms,
            entered=tuple((each.name, each.player) for each in entered),
            withdrawn=tuple(sorted(planned.withdrawn - self.withdrawn)),
            people={each.name: each.people for each in entered if each.people},
            rounds=planned.terms.rounds if is_longer else None,
            system=labels.FIDE,
        )
        self._add_stored(stored)
        if first := next(due(self), None):
            self.draws[first] = stored
        return True

    def request_id(self, slot: Slot) -> str:
        """Gives the request id, which decides the match's id, so no game is created twice."""
        return "/".join(["tournament", self._key, *map(str, slot)])

    def labels(self, slot: Slot) -> dict[str, str]:
        written = self._plain_labels(slot)
        if slot in self.draws:
            written |= labels.sheet_labels(self.draws[slot])
        if any(self._redraw):
            written[labels.REDRAW] = " ".join(map(str, self._redraw))
        if self.terms.sprt:
            written[labels.GAMES] = str(self.terms.games)
        return written

    def _plain_labels(self, slot: Slot) -> dict[str, str]:
        south, north = (entrant.name for entrant in self.entrants_in(slot).values())
        names = {"tournament": self.name, "event": self.name, "south": south, "north": north}
        return names | {"round": str(slot.round), "game": str(slot.game)}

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
