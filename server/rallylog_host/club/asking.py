"""An entrant's or the organiser's command, as the events that it asks for. No I/O."""

from collections.abc import Sequence
from typing import NamedTuple

from rallylog.v1 import club_service_pb2 as pb
from rallylog_arena.tournaments.club.toolkit import club_ledger
from rallylog_engine import CHANCE, Match, Reason, Refusal, Step
from rallylog_engine.toolkit import (
    SIDES,
    check_length,
    clock_ms,
    counted,
    listed,
    one_line,
    read_side,
)
from rallylog_host.club import founding
from rallylog_replay.tournaments.toolkit import (
    LONGEST_REASON,
    ClubGame,
    TournamentState,
    events,
    settle_name,
)
from rallylog_server.toolkit import Caller, invite_hash

ON_A_GAME = ("pause", "add_time", "rule", "replay", "go_on")
_NAMES_IN_A_WARNING = 4


def entering(
    caller: Caller, request: pb.EnterTournamentRequest, state: TournamentState
) -> Sequence[object]:
    state.check_is_not_over()
    own = state.entrant_of(caller.player)
    match request.WhichOneof("command"):
        case "sign_up":
            return _signing_up(state, caller, request)
        case "check_in" if request.check_in:
            is_in = own and own.is_checked_in and not own.withdrawn_by
            return [] if is_in else [events.CheckedIn()]
        case "withdraw" if request.withdraw:
            return [] if own and own.withdrawn_by else [events.Withdrew()]
    raise Refusal(Reason.BAD_REQUEST, "Set `sign_up`, `check_in` or `withdraw`.")


def _signing_up(
    state: TournamentState, caller: Caller, request: pb.EnterTournamentRequest
) -> Sequence[object]:
    asked, is_in = request.sign_up, state.entrant_of(caller.player)
    check_length("The invite code", asked.code)
    if asked.code.strip():
        code_hash = invite_hash(asked.code)
        return [] if is_in and not state.invited_by(code_hash) else [events.InviteUsed(code_hash)]
    if is_in:
        return []
    founding.check_has_room(state, state.terms.rounds, "")
    code = founding.invite_code(caller, request.request_id, len(state.entrants) + 1, 2)
    name = settle_name("Your name", asked.name)
    return [events.SignedUp(name, invite_hash(code) if asked.two_people else "")]


class Directing(NamedTuple):
    """An organiser's command, with what was read for it."""

    caller: Caller
    request: pb.DirectTournamentRequest
    match: Match | None  # the one that it names
    ratings: tuple[tuple[int, float], ...] = ()

    def bodies(self, state: TournamentState) -> Sequence[object]:
        """Call it off the event loop."""
        request = self.request
        match command := request.WhichOneof("command"):
            case "start" if request.start:
                return self._start(state)
            case "hold":
                return [events.HoldSet(request.hold)] if request.hold != state.is_held else []
            case "add_round" if request.add_round:
                (ledger := club_ledger(state).ledger).add_round()
                founding.check_has_room(state, ledger.swiss_rounds)
                return [events.RoundAdded()]
            case "draw_again":
                return self._draw_again(state)
            case "end" if request.end:
                if live := len(state.live_games):
                    self._warn(f"Ending {state.name} makes {counted(live, 'game')} in play void.")
                return [events.Ended()]
            case "add_entrant":
                founding.check_has_room(state, state.terms.rounds, request.add_entrant.bot)
                asked, number = request.add_entrant, len(state.entrants) + 1
                return [founding.listing_of(asked, number, self.caller, request.request_id)]
            case "rename":
                return [events.Renamed(request.entrant, settle_name("The name", request.rename))]
            case "withdrawn":
                return [events.WithdrawalSet(request.entrant, request.withdrawn)]
            case "move_seat":
                place = request.entrant, request.move_seat
                code = founding.invite_code(self.caller, request.request_id, *place)
                return [events.Reinvited(*place, invite_hash(code))]
            case "pause" if not request.match_id:
                return [events.PauseOrdered(each.match, request.pause) for each in state.live_games]
        if command in ON_A_GAME and (command != "replay" or request.replay):
            return self._on_game(state, command, state.game(request.match_id))
        raise Refusal(Reason.BAD_REQUEST, "The request has no command.")

    def _on_game(self, state: TournamentState, command: str, game: ClubGame) -> Sequence[object]:
        request = self.request
        if command in ("pause", "add_time"):
            if game.known:
                raise Refusal(Reason.MATCH_OVER, f"{state.describe(game)} is over.")
            if command == "pause":
                return [events.PauseOrdered(game.match, request.pause)]
            seconds = _checked_seconds(request.add_time.seconds)
            sides = [request.add_time.side] if request.add_time.side else SIDES
            return [events.TimeOrdered(game.match, read_side(side), seconds) for side in sides]
        reason = one_line("The reason", request.reason, LONGEST_REASON)
        club = club_ledger(state)
        if game.match not in {each.match for each in club.ledger.games()}:
            cause = f"Match {game.match} no longer counts, since it was replaced or drawn again."
            raise Refusal(Reason.BAD_REQUEST, cause)
        if command == "rule":
            winner = None if request.rule.strip().lower() == "void" else read_side(request.rule)
            changes = not game.known or game.known.result.winner != winner
            self._warn(*self._later_rounds(state, game) if changes else ())
            return [events.RulingOrdered(game.match, winner, reason)]
        step, warnings = self._place() if command == "go_on" else (0, [])
        self._warn(*self._later_rounds(state, game), *warnings)
        return [events.ReplayOrdered(game.match, reason, step)]

    def _start(self, state: TournamentState) -> Sequence[object]:
        absent = [each.name for each in state.entrants if each.status in ("invited", "signed_up")]
        if absent and len(state.newcomers) >= 2 and not state.is_started:
            shown, more = absent[:_NAMES_IN_A_WARNING], absent[_NAMES_IN_A_WARNING:]
            names = listed([*shown, f"{len(more)} more"] if more else shown, "and")
            until = "you let them in" if state.terms.format == "knockout" else "they come"
            self._warn(f"Not here yet: {names}. They are left out until {until}.")
        return [events.Started(self.ratings)]

    def _draw_again(self, state: TournamentState) -> Sequence[object]:
        round = self.request.draw_again
        if games := sum(game.slot.round >= round for game in club_ledger(state).ledger.games()):
            self._warn(
                f"From round {round} on, {counted(games, 'game')} may no longer count. "
                "A pairing that is drawn again just as it was keeps its games."
            )
        return [events.DrawTakenBack(round)]

    def _later_rounds(self, state: TournamentState, game: ClubGame) -> list[str]:
        round = game.begun.round
        if state.terms.format != "knockout" or round >= len(state.rounds):
            return []
        cause = f"Round {round + 1} was drawn from this game's result."
        return [f"{cause} If another entrant should have gone on, you can then draw it again."]

    def _place(self) -> tuple[int, list[str]]:
        """Gives the step that a game is to go on from, and any warning of what that reveals."""
        if not (match := self.match):
            raise Refusal(Reason.NO_MATCH, "That game has no log to go on from.")
        asked, game = self.request.go_on, match.setup.game
        step = match.line.back_to(asked.step) if asked.HasField("step") else match.line
        if asked.HasField("rally"):
            step = match.line.before_rally(asked.rally)
        if step.state.winner:
            cause = f"The game is over at step {step.number}. Choose an earlier step, or a rally."
            raise Refusal(Reason.NO_STEP, cause)
        if not game.has_secrets:
            return step.number, []
        if start := _before_secrets(step):
            return start.number, []
        return step.number, [
            f"Both sides will know what was hidden at step {step.number}, which is mid-rally. "
            "From the start of a rally, nothing is revealed."
        ]

    def _warn(self, *warnings: str) -> None:
        if warnings and not self.request.confirmed:
            raise Refusal(Reason.UNCONFIRMED, " ".join(warnings))


def _before_secrets(step: Step) -> Step | None:
    """If nobody has tapped in this rally yet, gives its start, so that its luck is drawn anew."""
    while step.previous and not step.state.rally:
        if step.by != CHANCE:
            return None
        step = step.previous
    return step


def _checked_seconds(seconds: float) -> float:
    try:
        return clock_ms(seconds) / 1000
    except Refusal:
        cause = f"Added time is 0.001 seconds to 14 days, not {seconds:g}."
        raise Refusal(Reason.BAD_REQUEST, cause) from None
