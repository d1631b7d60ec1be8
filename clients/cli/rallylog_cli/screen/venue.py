"""Where the screen's matches are kept, and how new ones begin. Every method may block."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, Self

from rallylog.v1.tournament_pb2 import Standpoint
from rallylog_arena.toolkit import GUEST, HouseBots, Lineup
from rallylog_cli.club.entering import enter
from rallylog_cli.club.naming import with_own_key
from rallylog_cli.connecting import AmbientKey, Where, address_for_guests, is_same_server
from rallylog_cli.failures import as_usage
from rallylog_cli.joining import own_matches, take_seat
from rallylog_client import Bank, Client, Invite, Summary
from rallylog_client.toolkit import next_open
from rallylog_wire import Address

_MOST_LISTED = 200


class Ticket(NamedTuple):
    """A ticket has all that the screen needs to open a match."""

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
        self,
        game: str,
        settings: Mapping[str, str],
        lineup: Lineup,
        situation: str = "",
        clock: Bank | None = None,
    ) -> Ticket:
        made = HouseBots(self.client).start(game, settings, lineup, situation, clock)
        invites = {
            seat: str(Invite(invite.match, invite.code, self.guests_address))
            for seat, invite in made.invites.items()
            if lineup[seat] == GUEST
        }
        return Ticket(made.match, self.where, invites)

    def ticket_for(self, invite: Invite, insecure: bool) -> Ticket:
        where = replace(self.where, insecure=insecure or self.where.insecure)
        if invite.address and not is_same_server(invite.address, where.address):
            # An access key on the command line was not typed for this invite.
            key = where.access_key
            if key and not isinstance(key, AmbientKey):
                key = None if where.address else AmbientKey(key)
            where = replace(where, server=None, store=None, access_key=key).invited_to(invite)
        is_for_many = invite.is_for_event or invite.is_for_tournament
        return Ticket(invite.match, where, event=invite if is_for_many else None)

    def join(self, ticket: Ticket, code: str) -> None:
        with ticket.where.client(self.address_of(ticket)) as client:
            take_seat(ticket.where, client, Invite(ticket.match, code))

    def player_at(self, ticket: Ticket, client: Client) -> Client:
        """Gives the client with the key that holds a seat in the ticket's match."""
        keyring = ticket.where.keyring()
        player = keyring.seated(client, ticket.match)
        keyring.keep_match(player, ticket.match)
        return player

    def next_game(self, ticket: Ticket, event: Invite, wait: float = 0) -> Summary | None:
        with ticket.where.client(self.address_of(ticket)) as client:
            return next_open(client, event, wait)

    def standpoint(self, ticket: Ticket, invite: Invite, name: str | None = None) -> Standpoint:
        """Says what the user is to do in a tournament. With a `name` it enters them first."""
        with ticket.where.client(self.address_of(ticket)) as usual:
            client, tournament = with_own_key(usual, ticket.where, usual.tournament(invite))
            return (tournament if name is None else enter(client, invite, name)).you

    def earlier(self) -> list[Summary]:
        """Lists the user's matches, newest first, without other people's on a shared server."""
        find = self.client.matches
        listed = own_matches(self.where, find) if self.where.address else find()
        return [match for match in islice(listed, _MOST_LISTED) if isinstance(match, Summary)]

    def awaits_guests(self, match: Summary) -> bool:
        """Tells whether the match cannot go on unless this process listens for guests."""
        has_guests = HouseBots(self.client).is_shared_with_guests(match)
        return has_guests and not (match.result or self.guests_address)
