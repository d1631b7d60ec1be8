"""Where the screen's matches are kept, and how new ones begin. Every method may block."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, Self

from rallylog_arena.house import HouseBots
from rallylog_bots.toolkit import LEVELS
from rallylog_cli.connecting import AmbientKey, Where, address_for_guests, is_same_server
from rallylog_cli.failures import as_usage
from rallylog_cli.joining import own_matches, take_seat
from rallylog_client import Client, Invite, NewMatch, Summary
from rallylog_client.values import first_open
from rallylog_engine.games import find_game
from rallylog_wire import Address

PERSON, GUEST = "you", "guest"
Lineup = Mapping[str, str]  # by seat: PERSON, GUEST or a bot's level

_MOST_LISTED = 200


class Ticket(NamedTuple):
    """All that opens a table."""

    match: str
    where: Where
    invites: Mapping[str, str] = {}  # by seat
    event: Invite | None = None  # of the tournament that it is a game of


class Venue:
    def __init__(self, where: Where, match: str | None = None) -> None:
        """`match` is the one that the user asked to open."""
        self.where = where
        self._typed = [match] if match else []
        self.guests_address = where.address  # None while only this process can play here
        self._held = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as held:
            with as_usage():
                self.client = held.enter_context(self.where.connect(*self._typed))
            self._held = held.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    def address_of(self, ticket: Ticket) -> str:
        return ticket.where.address or self.client.address

    def host(self, on_network: bool) -> None:
        """Moves the server to where guests can find it, on the usual port if that is free."""
        host = "0.0.0.0" if on_network else "127.0.0.1"
        where, held = replace(self.where, insecure=True), ExitStack()
        bound = held.enter_context(where.own_server_for_guests(host))
        port = Address.parse(bound).port
        self._held.close()
        self._held = held
        self.client = held.enter_context(self.where.client(f"127.0.0.1:{port}"))
        self.guests_address = address_for_guests(bound)

    def start(
        self, game: str, settings: Mapping[str, str], lineup: Lineup, situation: str = ""
    ) -> Ticket:
        rules = None if situation else find_game(game).rules_version
        made = self.client.create(
            game, settings, situation=situation, rules=rules, **seating(lineup)
        )
        HouseBots(self.client).seat(made, bots_of(lineup))
        return Ticket(made.match, self.where, self._invites(made, lineup))

    def ticket_for(self, invite: Invite, insecure: bool) -> Ticket:
        where = replace(self.where, insecure=insecure or self.where.insecure)
        if invite.address and not is_same_server(invite.address, where.address):
            # An access key on the command line was not typed for this invite.
            key = where.access_key
            if key and not isinstance(key, AmbientKey):
                key = None if where.address else AmbientKey(key)
            where = replace(where, server=None, store=None, access_key=key).invited_to(invite)
        return Ticket(invite.match, where, event=invite if invite.is_for_event else None)

    def join(self, ticket: Ticket, code: str) -> None:
        with ticket.where.client(self.address_of(ticket)) as client:
            take_seat(ticket.where, client, Invite(ticket.match, code))

    def player_at(self, ticket: Ticket, client: Client) -> Client:
        """The client with the key that sits at the ticket's table."""
        keyring = ticket.where.keyring()
        player = keyring.seated(client, ticket.match)
        keyring.keep_match(player, ticket.match)
        return player

    def next_game(self, ticket: Ticket, event: Invite) -> Summary | None:
        with ticket.where.client(self.address_of(ticket)) as client:
            return first_open(client.matches(invite=event.code))

    def earlier(self) -> list[Summary]:
        """Newest first. A shared server has other people's matches too, which are left out."""
        find = self.client.matches
        listed = own_matches(self.where, find) if self.where.address else find()
        return [match for match in islice(listed, _MOST_LISTED) if isinstance(match, Summary)]

    def awaits_guests(self, match: Summary) -> bool:
        """Whether it cannot go on unless this process listens for them."""
        known = {*HouseBots(self.client).levels(match)}
        known |= {seat for seat, holder in match.holders.items() if holder == self.client.player}
        has_guests = bool(match.free_seats or match.holders.keys() - known)
        return has_guests and bool(known) and not (match.result or self.guests_address)

    def _invites(self, made: NewMatch, lineup: Lineup) -> dict[str, str]:
        return {
            seat: str(Invite(invite.match, invite.code, self.guests_address))
            for seat, invite in made.invites.items()
            if lineup[seat] == GUEST
        }


def bots_of(lineup: Lineup) -> dict[str, str]:
    return {seat: level for seat, level in lineup.items() if level in LEVELS}


def seating(lineup: Lineup) -> dict[str, Any]:
    """The SDK's `seats` and `undo`."""
    own = [seat for seat, player in lineup.items() if player == PERSON]
    return {"seats": own, "undo": "fair" if GUEST in lineup.values() else "free"}
