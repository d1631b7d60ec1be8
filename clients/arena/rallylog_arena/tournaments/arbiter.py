"""The runner as arbiter: timeouts, and entrants who do not come."""

from time import monotonic

from rallylog_arena.tournaments.ledger import NO_SHOW, Ledger, TournamentGame
from rallylog_client import Client, Detail, Reason, Refusal
from rallylog_engine.toolkit import MAX_EVENTS, other_side, side_of

_LONGEST_COMMAND = 3  # events: a tap and the draws that it calls up
_TOO_LATE = (Reason.STALE, Reason.MATCH_OVER, Reason.NO_TIMEOUT, Reason.NOT_ARBITER)


class Arbiter:
    """The arbiter counts only the time in which it has itself seen the server answer.

    So after an outage, of the server or of the runner, everyone gets a full clock or allowance.
    """

    def __init__(self, client: Client) -> None:
        self._client = client
        # For each match, the step that it is stuck at (or "waiting"), and since when.
        self._since: dict[str, tuple[object, float]] = {}

    def forget(self) -> None:
        self._since.clear()

    def watch_over(self, ledger: Ledger, game: TournamentGame) -> None:
        match, terms = game.match, ledger.terms
        if match.creator in match.holders.values():
            return  # An organiser who plays is no arbiter of that game. Its players can claim.
        stage = "waiting" if match.free_seats else match.step
        seen, since = self._since.get(match.match, (None, 0.0))
        if seen != stage:
            self._since[match.match] = stage, monotonic()
        elif monotonic() - since > (terms.allowance if match.free_seats else terms.clock):
            try:
                if match.free_seats:
                    self._rule_on_absence(ledger, game)
                else:
                    self._claim(ledger, game)
            except Refusal as refusal:
                if refusal.reason not in _TOO_LATE:
                    raise

    def ends_if_full(self, game: TournamentGame) -> bool:
        """Makes a game void if its log is full, since some settings let nobody ever score."""
        view = self._client.view(game.match.match, detail=Detail.RECEIPT)
        if is_full := view.seq >= MAX_EVENTS - _LONGEST_COMMAND:
            self._client.rule(view, None, f"It reached the limit of {MAX_EVENTS:,} events.")
        return is_full

    def _claim(self, ledger: Ledger, game: TournamentGame) -> None:
        view = self._client.view(game.match.match)
        late = ledger.entrants_in(game.slot)[side_of(view.next or "S")]
        # A built-in bot is late only if the runner is.
        if view.step == game.match.step and not late.is_bot:
            self._client.claim(view)

    def _rule_on_absence(self, ledger: Ledger, game: TournamentGame) -> None:
        entrants = ledger.entrants_in(game.slot)
        free = {side_of(seat) for seat in game.match.free_seats}
        absent = [side for side in entrants if side in free and not entrants[side].is_bot]
        if not absent:
            return
        names = " and ".join(entrants[side].name for side in absent)
        reason = f"{NO_SHOW}{names}, after {ledger.terms.allowance:g} s."
        winner = other_side(absent[0]) if len(absent) == 1 else None
        self._client.rule(game.match.match, winner, reason)
