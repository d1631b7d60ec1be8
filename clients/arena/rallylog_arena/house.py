"""The bots that a player seats at their own match, and that answer whenever that player plays."""

from collections.abc import Iterator, Mapping

from rallylog_arena.bots import Bot, derived_key
from rallylog_bots.toolkit import LEVELS
from rallylog_client import Client, NewMatch, Summary, View
from rallylog_engine.game import other_side, side_of


class HouseBots:
    """Each has a key of its own, derived from the owner's, its level and its side.

    So the log alone tells an owner which seats are their bots, and no bot sees both sides' dice.
    """

    def __init__(self, owner: Client) -> None:
        self._owner = owner

    def seat(self, new: NewMatch, levels: Mapping[str, str]) -> None:
        for seat, level in levels.items():
            self._client(seat, level).join(new.invites[seat])

    def levels(self, match: Summary) -> dict[str, str]:
        """By seat."""
        return {
            seat: level
            for seat, holder in match.holders.items()
            for level in LEVELS
            if holder == self._client(seat, level).player
        }

    def answer(self, match: Summary, view: View) -> Iterator[View]:
        """Plays until a person is next or the match ends, with a bot's view after each command."""
        levels = self.levels(match)
        if view.offer:
            side = other_side(view.offer.side)
            asked = [s for s in (*match.holders, *match.free_seats) if side_of(s) == side]
            if all(seat in levels for seat in asked):
                view = self._client(asked[0], levels[asked[0]]).answer_offer(view, accept=True)
                yield view
        while (seat := view.next) in levels:
            client = self._client(seat, levels[seat])
            if seat not in view.seats:
                view = client.view(view)
                if view.next != seat:
                    continue
            seed = derived_key(client.key, match.match)
            view = client.tap(view, Bot(match, levels[seat], seed)(view))
            yield view

    def _client(self, seat: str, level: str) -> Client:
        return self._owner.with_key(derived_key(self._owner.key, f"bot/{level}/{side_of(seat)}"))
