"""What an entrant of a server's tournament does in a terminal."""

from rallylog.v1 import tournament_pb2 as pb
from rallylog_cli import receipts, terminal
from rallylog_cli.club.naming import TournamentArgument, open_tournament, with_own_key
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.showing import show_view
from rallylog_cli.sources import OpenMatch
from rallylog_client import Client, Invite


def enter(client: Client, invite: Invite, name: str) -> pb.Tournament:
    """Signs up and checks in, as far as that is still to do. One that is over is only read."""
    tournament = client.tournament(invite)
    you = tournament.you
    if you.errand != pb.ERRAND_OVER and (you.invited_as or not you.entrant):
        if not (invite.code or name) and you.errand == pb.ERRAND_SIGN_UP:
            raise WrongUsage(f"Give your name for {tournament.name}, with --name NAME.")
        tournament = client.sign_up(invite, name)
    if tournament.you.errand == pb.ERRAND_CHECK_IN:
        tournament = client.check_in(tournament)
    return tournament


def join_tournament(invite: Invite, where: Where, name: str, as_json: bool) -> None:
    """Enters the user, and shows their game if they have one now."""
    with where.connect() as usual:
        client, _ = with_own_key(usual, where, usual.tournament(invite))
        you = enter(client, invite, name).you
        terminal.tell(you.words)
        if you.match_id:
            where.keyring().keep_match(client, you.match_id)
            receipts.keep(view := client.view(you.match_id))
            show_view(OpenMatch(client, view.match), view, as_json)
    if as_json:
        if not you.match_id:
            terminal.say_json({"match": None, "over": you.errand == pb.ERRAND_OVER})
    elif you.match_id:
        flags = where.flags()
        terminal.say("", f"Play with: {terminal.command_line('play', you.match_id, *flags)}")
    elif you.errand == pb.ERRAND_WAIT:
        terminal.tell("Run this again for your next game.")


def leave(tournament: TournamentArgument, where: Where) -> None:
    """Withdraw from a server's tournament. `rallylog join` brings you back."""
    with open_tournament(tournament, where) as (client, found):
        client.withdraw(found)
    terminal.say(f"You have withdrawn from {found.name}.")
