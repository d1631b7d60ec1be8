"""Taking a seat, and finding those that the user holds."""

import heapq
from collections.abc import Callable, Iterator
from itertools import groupby
from math import inf

from rallylog_cli.connecting import Where
from rallylog_client import Client, Invite, Summary, View
from rallylog_client.toolkit import Listed, player_id
from rallylog_engine.toolkit import setup_of


def join_known(client: Client, invite: Invite) -> View:
    """Refuses first if only a later release could play the match, since an invite works once."""
    setup_of(client.summary(invite.match).created)
    return client.join(invite)


def take_seat(where: Where, client: Client, invite: Invite) -> tuple[Client, View]:
    """Seats the user, with the key that already sits in the match if there is one."""
    keyring = where.keyring()
    player = keyring.seated(client, invite.match)
    view = join_known(player, invite)
    for match in (invite.match, view.match):  # The server may answer with another id.
        keyring.keep_match(player, match)
    return player, view


def own_players(where: Where) -> set[str]:
    """Gives the player ids of all the user's keys here."""
    return set(map(player_id, where.keyring().keys))


def own_matches(where: Where, find: Callable[..., Iterator[Listed]]) -> Iterator[Listed]:
    """Lists the matches of all the user's keys here, newest first. `find` takes a `holder`."""

    def age(match: Listed) -> float:
        return -match.time.timestamp() if isinstance(match, Summary) else -inf

    found = heapq.merge(*(find(holder=own) for own in sorted(own_players(where))), key=age)
    return (next(same) for _, same in groupby(found, lambda match: match.match))
