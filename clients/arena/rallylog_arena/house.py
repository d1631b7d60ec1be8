"""The bots that a player seats at their own match, and that answer whenever that player plays."""

from collections.abc import Iterator, Mapping
from typing import Any

from rallylog_arena.bots import Bot, SeatedBot, derived_key, take_turns
from rallylog_bots.toolkit import LEVELS
from rallylog_client import Bank, Client, NewMatch, Summary, View
from rallylog_engine.toolkit import SIDES, find_game, side_of

PERSON, GUEST = "you", "guest"
Lineup = Mapping[str, str]  # Each seat has PERSON, GUEST or a bot's level.


def seating(lineup: Lineup) -> dict[str, Any]:
    """Gives the SDK's arguments `seats` and `undo` for a lineup."""
    own = [seat for seat, player in lineup.items() if player == PERSON]
    return {"seats": own, "undo": "fair" if GUEST in lineup.values() else "free"}


class HouseBots:
    """Each bot has a key of its own, derived from the owner's, its level and its side.

    So the log alone tells an owner which seats are their bots, and no bot sees both sides' dice.
    """

    def __init__(self, owner: Client) -> None:
        self._owner = owner

    def start(
        self,
        game: str,
        settings: Mapping[str, str],
        lineup: Lineup,
        situation: str = "",
        clock: float | Bank | None = None,
    ) -> NewMatch:
        """Creates a match under the rules that this release knows, and seats its bots."""
        rules = None if situation else find_game(game).rules_version
        new = self._owner.create(
            game, settings, situation=situation, rules=rules, clock=clock, **seating(lineup)
        )
        self.seat(new, lineup)
        return new

    def seat(self, new: NewMatch, lineup: Lineup) -> None:
        for seat, player in lineup.items():
            if player in LEVELS:
                self._client(seat, player).join(new.invites[seat])

    def is_shared_with_guests(self, match: Summary) -> bool:
        """Tells whether the owner or their bots hold some of the seats, but not all."""
        own = {seat for seat, holder in match.holders.items() if holder == self._owner.player}
        own.update(self.levels(match))
        return bool(own) and own != {*match.holders, *match.free_seats}

    def levels(self, match: Summary) -> dict[str, str]:
        """Gives the level of each seat that one of the owner's bots holds."""
        return {
            seat: level
            for seat, holder in match.holders.items()
            for level in LEVELS
            if holder == self._client(seat, level).player
        }

    def answer(self, match: Summary, view: View) -> Iterator[View]:
        """Plays until a person is next. A side of nothing but bots accepts an offer to undo."""
        bots = {}
        for seat, level in self.levels(match).items():
            client = self._client(seat, level)
            bots[seat] = SeatedBot(client, Bot(match, level, derived_key(client.key, match.match)))
        people = {*match.holders, *match.free_seats} - bots.keys()
        return take_turns(view, bots, set(SIDES) - set(map(side_of, people)))

    def _client(self, seat: str, level: str) -> Client:
        return self._owner.with_key(derived_key(self._owner.key, f"bot/{level}/{side_of(seat)}"))
