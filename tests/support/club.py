"""Tournaments on a server, as their tests play them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from rallylog.v1 import tournament_pb2 as pb
from rallylog_arena.tournaments.club.proof import prove_tournament
from rallylog_client import Invite, new_key

SHORT = {"points": 1, "dice": 3}  # With all 8 dice, a review takes several times as long.


def evening(organiser, names, format="swiss", game="dice-tennis", settings=SHORT, **terms):
    """Gives a tournament that has started, and a client for each of its entrants."""
    event = organiser.create_tournament("Friday", game, settings, format=format, **terms)
    players = {name: organiser.with_key(new_key()) for name in names}
    for name, player in players.items():
        player.sign_up(event, name)
    return organiser.direct(event, start=True), players


def until(client, event, holds):
    with closing(client.follow_tournament(event)) as updates:
        return next(now for now in updates if holds(now))


def is_over(event):
    return event.status == pb.TOURNAMENT_STATUS_OVER


def games_of(event, round=None):
    rounds = [each for each in event.rounds if round in (None, each.number)]
    return [game for each in rounds for pairing in each.pairings for game in pairing.games]


def live_games(event):
    return [game for game in games_of(event) if not game.HasField("result")]


def name_of(event, number):
    return event.entrants[number - 1].name


def invite_for(event, entrant, person=1):
    [code] = [e.code for e in event.you.invites if (e.entrant, e.person) == (entrant, person)]
    return Invite(event.tournament_id, code)


def own_game(player, event):
    return player.view(until(player, event, lambda now: now.you.match_id).you.match_id)


def first_legal(view):
    return view.legal[0]


def play_on(clients, match, holds):
    """Taps for whichever of the clients is next, until a spectator's view is as wanted."""
    while not holds(view := clients[0].view(match)):
        [(client, view)] = [(c, seen) for c in clients if (seen := c.view(match)).my_turn]
        client.tap(view, first_legal(view))
    return view


def south_wins_round(organiser, event):
    for game in live_games(event):
        event = organiser.direct(event, match_id=game.match_id, rule="S", reason="On paper")
    return event


def audited(client, event):
    with ThreadPoolExecutor(1) as executor:
        return prove_tournament(client, event.tournament_id, executor, lambda match: [])
