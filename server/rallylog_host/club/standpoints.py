"""A tournament as it concerns one caller: what they are to do now, and their invites."""

from rallylog.v1 import tournament_pb2 as pb
from rallylog_engine.toolkit import SIDE_NAMES, other_side, side_of
from rallylog_host.club.bulletins import Bulletin
from rallylog_host.club.founding import invite_code
from rallylog_replay.tournaments.toolkit import ClubEntrant, TournamentState
from rallylog_server.toolkit import Caller, invite_hash


def standpoint_of(bulletin: Bulletin, caller: Caller, code: str = "") -> pb.Standpoint:
    state = bulletin.state
    own = state.entrant_of(caller.player)
    you = pb.Standpoint(
        organiser=caller.player == state.organiser, entrant=own.number if own else 0
    )
    if state.is_over:
        you.errand, you.words = pb.ERRAND_OVER, f"{state.name} is over."
        if own and (rank := bulletin.outlook.ranks.get(own.number)):
            you.words += f" You are in place {rank} of {len(bulletin.outlook.ranks)}."
        return you
    _write_invites(state, caller, you)
    if code and (invited := state.invited_by(invite_hash(code))):
        you.invited_as = invited[0].name
    if not own:
        you.errand, you.words = _errand_of_a_visitor(state, you.invited_as)
    elif not _write_game(bulletin, caller.player, you):
        you.errand, you.words = _errand_between_games(bulletin, own)
    return you


def _write_invites(state: TournamentState, caller: Caller, you: pb.Standpoint) -> None:
    for entrant in state.entrants:
        for number, person in enumerate(entrant.people, 1):
            if person.invite and person.invite.maker == caller.player:
                code = invite_code(caller, person.invite.request, entrant.number, number)
                you.invites.add(entrant=entrant.number, person=number, code=code)


def _errand_of_a_visitor(
    state: TournamentState, invited_as: str
) -> "tuple[pb.Errand.ValueType, str]":
    if invited_as:
        return pb.ERRAND_SIGN_UP, f"You are invited to play as {invited_as}."
    if state.is_open:
        return pb.ERRAND_SIGN_UP, "You can sign up."
    return pb.ERRAND_WATCH, "You can watch. To play, ask the organiser for an invite."


def _write_game(bulletin: Bulletin, player: str, you: pb.Standpoint) -> bool:
    state = bulletin.state
    for match, live in bulletin.live.items():
        seats = [seat for seat, holder in live.holders.items() if holder == player]
        if seats and not live.is_over:
            game, side = state.games[match], side_of(seats[0])
            opponent = state.entrant(game.sides[other_side(side)]).name
            which = f", game {game.begun.game}" if game.begun.game > 1 else ""
            you.errand, you.match_id = pb.ERRAND_PLAY, match
            you.words = (
                f"Round {game.begun.round}{which}: you play {opponent}, as {SIDE_NAMES[side]}."
            )
            return True
    return False


def _errand_between_games(
    bulletin: Bulletin, own: ClubEntrant
) -> "tuple[pb.Errand.ValueType, str]":
    state = bulletin.state
    if own.withdrawn_by == "organiser":
        return pb.ERRAND_OUT, "You are out of the draw. The organiser can let you back in."
    if own.number in bulletin.outlook.knocked_out:
        return pb.ERRAND_OUT, "You are knocked out."
    if own.withdrawn_by:
        return pb.ERRAND_CHECK_IN, "You have withdrawn. Check in to play again."
    if not own.is_checked_in:
        return pb.ERRAND_CHECK_IN, "You are signed up. Check in once you are ready to play."
    return pb.ERRAND_WAIT, _what_is_awaited(state, own)


def _what_is_awaited(state: TournamentState, own: ClubEntrant) -> str:
    if own.status == "invited":
        return "You are paired once your partner has used their invite."
    if not state.is_started:
        return "You are in. Wait for the organiser to start."
    if state.rounds and own.number in state.seeds:
        pairing = next((each for each in state.rounds[-1] if own.number in each), (None,))
        if None in pairing:
            return f"You have no game in round {len(state.rounds)}. Wait for the next."
    if state.is_held:
        return "The organiser has held the next round. Wait for it."
    return "Wait while the others finish. You will be taken to your next game, if you have one."
