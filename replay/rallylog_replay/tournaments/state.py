"""What a tournament's journal folds to."""

import unicodedata
from collections.abc import Mapping
from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal, Setup
from rallylog_engine.toolkit import bot_player, check_length, director_of, one_line, quoted
from rallylog_replay.tournaments.events import (
    ClubTerms,
    GameBegun,
    GameOrder,
    Progress,
    ResultKnown,
)

MOST_ENTRANTS = 200
MOST_BEGUN_GAMES = 2_500
MOST_COMMANDS = 5_000  # of the organiser and the entrants together
LONGEST_REASON = 150
_LONGEST_NAME = 80

EntrantStatus = Literal["invited", "signed_up", "present", "withdrawn"]


class OpenInvite(Struct, frozen=True):
    """Its maker can derive its code again from the request."""

    code_hash: str
    maker: str
    request: str


class Person(Struct, frozen=True):
    player: str = ""
    invite: OpenInvite | None = None


class ClubEntrant(Struct, frozen=True):
    number: int
    name: str
    bot: str = ""
    people: tuple[Person, ...] = ()
    is_checked_in: bool = False
    withdrawn_by: Literal["", "entrant", "organiser"] = ""
    withdrawals: int = 0  # of their own
    rating: float | None = None

    @property
    def players(self) -> tuple[str, ...]:
        return tuple(person.player for person in self.people)

    @property
    def status(self) -> EntrantStatus:
        if self.withdrawn_by:
            return "withdrawn"
        if not all(self.players):
            return "invited"
        return "present" if self.is_checked_in else "signed_up"

    def holders(self, seats: tuple[str, ...]) -> dict[str, str]:
        """Gives who holds each seat of one side. One person holds both in doubles."""
        if self.bot:
            return {seat: bot_player(self.bot, seat) for seat in seats}
        return {seat: self.players[n % len(self.people)] for n, seat in enumerate(seats)}


class ClubGame(Struct, frozen=True):
    begun: GameBegun
    south: int
    north: int
    holders: Mapping[str, str]  # by seat, as it began
    from_step: int = 0  # of the match that it goes on from
    known: ResultKnown | None = None
    replay_step: int = 0  # Its next attempt goes on after this step.

    @property
    def match(self) -> str:
        return self.begun.match

    @property
    def sides(self) -> dict[str, int]:
        return {"S": self.south, "N": self.north}


class SeatMove(Struct, frozen=True):
    match: str
    holders: Mapping[str, str]  # of the seats that change hands


class Order(Struct, frozen=True):
    """Something that the director has yet to do to a match, because of event `seq`."""

    seq: int
    what: GameOrder | SeatMove


class Happening(Struct, frozen=True):
    """What the organiser or an entrant did, as a sentence."""

    seq: int
    time: datetime
    words: str
    by_organiser: bool


class TournamentState(Struct, frozen=True):
    id: str
    organiser: str
    seq: int = 1
    name: str = ""
    founded_terms: ClubTerms | None = None
    entrants: tuple[ClubEntrant, ...] = ()
    seeds: tuple[int, ...] = ()  # those who have been in a draw, with the top seed first
    rounds: tuple[tuple[tuple[int | None, int | None], ...], ...] = ()
    games: Mapping[str, ClubGame] = {}  # by match, in the order in which they began
    orders: tuple[Order, ...] = ()
    course: tuple[Progress, ...] = ()  # what a ledger is filled from
    history: tuple[Happening, ...] = ()
    is_started: bool = False
    is_held: bool = False
    is_finished: bool = False  # A replay or a further round undoes this,
    is_ended: bool = False  # but nothing undoes this.

    @property
    def terms(self) -> ClubTerms:
        if self.founded_terms is None:
            raise Refusal(Reason.DAMAGED_LOG, "The tournament has no terms.")
        return self.founded_terms

    @property
    def setup(self) -> Setup:
        return Setup.of(self.terms.game, self.terms.settings, rules=self.terms.rules)

    @property
    def director(self) -> str:
        return director_of(self.organiser)

    @property
    def is_over(self) -> bool:
        return self.is_finished or self.is_ended

    @property
    def is_open(self) -> bool:
        """Tells whether anyone may sign up. Only a Swiss takes latecomers at no cost to others."""
        takes_more = not self.is_started or self.terms.format == "swiss"
        return takes_more and not (self.terms.by_invite or self.is_over)

    @property
    def live_games(self) -> list[ClubGame]:
        return [game for game in self.games.values() if not game.known]

    @property
    def newcomers(self) -> list[ClubEntrant]:
        """Gives those who are present and have been in no draw, in the order of their seeds."""
        seeded = set(self.seeds)
        new = [e for e in self.entrants if e.status == "present" and e.number not in seeded]
        return sorted(new, key=lambda each: (each.rating is None, -(each.rating or 0)))

    def entrant(self, number: int) -> ClubEntrant:
        if not 1 <= number <= len(self.entrants):
            raise Refusal(Reason.BAD_REQUEST, f"{self.name} has no entrant number {number}.")
        return self.entrants[number - 1]

    def entrant_of(self, player: str) -> ClubEntrant | None:
        return next((each for each in self.entrants if player and player in each.players), None)

    def invited_by(self, code_hash: str) -> tuple[ClubEntrant, int] | None:
        """Gives the entrant that an unused invite is for, and the index of its person."""
        for entrant in self.entrants:
            for index, person in enumerate(entrant.people):
                if person.invite and person.invite.code_hash == code_hash:
                    return entrant, index
        return None

    def game(self, match: str) -> ClubGame:
        if match not in self.games:
            raise Refusal(Reason.NO_MATCH, f"{quoted(match)} is no game of {self.name}.")
        return self.games[match]

    def describe(self, game: ClubGame) -> str:
        south, north = self.entrant(game.south).name, self.entrant(game.north).name
        which = f", game {game.begun.game}" if self.terms.games > 1 or game.begun.game > 1 else ""
        return f"{south} v {north} (round {game.begun.round}{which})"

    def with_entrant(self, entrant: ClubEntrant) -> "TournamentState":
        before, after = self.entrants[: entrant.number - 1], self.entrants[entrant.number :]
        return replace(self, entrants=(*before, entrant, *after))

    def with_game(self, game: ClubGame) -> "TournamentState":
        return replace(self, games={**self.games, game.match: game})

    def check_is_organiser(self, player: str) -> None:
        if player != self.organiser:
            raise Refusal(Reason.NOT_ARBITER, f"Only the organiser of {self.name} can do that.")

    def check_is_not_over(self) -> None:
        if self.is_over:
            raise self._over()

    def check_is_not_ended(self) -> None:
        if self.is_ended:
            raise self._over()

    def _over(self) -> Refusal:
        return Refusal(Reason.TOURNAMENT_OVER, f"{self.name} is over.")


# An event gives the next state, and a sentence for the history or else nothing.
Folded = tuple[TournamentState, str]


def labels_of(state: TournamentState, game: ClubGame) -> dict[str, str]:
    """Gives the labels of a game's match. Those of a file's event are among them."""
    south, north = (state.entrant(number).name for number in game.sides.values())
    labels = {"tournament": state.name, "event": state.name, "south": south, "north": north}
    place = {"round": str(game.begun.round), "game": str(game.begun.game)}
    return labels | place | {"tournament.id": state.id}


def order_request(seq: int) -> str:
    """Gives the request id under which the director carries out the order of an event."""
    return f"order/{seq}"


def settle_name(what: str, written: str) -> str:
    """A name stays the same if a keyboard sends its accents as separate marks."""
    check_length(what, written, 4 * _LONGEST_NAME)
    if name := one_line(what, unicodedata.normalize("NFC", written), _LONGEST_NAME):
        return name
    raise Refusal(Reason.BAD_REQUEST, f"{what} is missing.")


def no_tournament(tournament_id: str) -> Refusal:
    return Refusal(Reason.NO_TOURNAMENT, f"There is no tournament {quoted(tournament_id)}.")
