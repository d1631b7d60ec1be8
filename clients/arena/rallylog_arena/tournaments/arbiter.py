"""The runner as arbiter: timeouts, functions that fail, and entrants who do not come."""

from datetime import UTC, datetime
from time import monotonic

from rallylog_arena.tournaments.core.toolkit import FORFEIT, NO_SHOW, TournamentGame
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_client import Bank, Client, Detail, Reason, Refusal
from rallylog_engine.toolkit import MAX_EVENTS, MAX_TEXT, other_side, side_of

_LONGEST_COMMAND = 3  # events: a tap and the draws that it calls up
_PATIENCE_SECONDS = 60  # with a function whose bank has run out
_TOO_LATE = (Reason.STALE, Reason.MATCH_OVER, Reason.NO_TIMEOUT, Reason.NOT_ARBITER)


class Arbiter:
    """A guest is late when the server says so, and the server allows for its own outages.

    It cannot know of the runner's. So for an entrant who has yet to come, and for a function that
    the runner plays, the arbiter counts only the time in which it has itself been watching.
    """

    def __init__(self, client: Client) -> None:
        self._client = client
        # For each match, the step that it is stuck at (or "waiting"), and since when.
        self._since: dict[str, tuple[object, float]] = {}

    def forget(self) -> None:
        self._since.clear()

    def watch_over(self, ledger: FileLedger, game: TournamentGame) -> None:
        match, terms = ledger.matches[game.slot], ledger.terms
        if match.creator in match.holders.values():
            return  # An organiser who plays is no arbiter of that game. Its players can claim.
        stage = "waiting" if match.free_seats else match.step
        seen, since = self._since.get(match.match, (None, 0.0))
        if seen != stage:
            self._since[match.match] = stage, monotonic()
            return
        try:
            if not match.free_seats:
                self._claim(ledger, game, monotonic() - since)
            elif monotonic() - since > terms.allowance:
                self._rule_on_absence(ledger, game)
        except Refusal as refusal:
            if refusal.reason not in _TOO_LATE:
                raise

    def ends_if_full(self, game: TournamentGame) -> bool:
        """Makes a game void if its log is full, since some settings let nobody ever score."""
        view = self._client.view(game.match, detail=Detail.RECEIPT)
        if is_full := view.seq >= MAX_EVENTS - _LONGEST_COMMAND:
            self._client.rule(view, None, f"It reached the limit of {MAX_EVENTS:,} events.")
        return is_full

    def rule_forfeit(self, game: TournamentGame, side: str, cause: str) -> None:
        try:
            # With the view, the ruling is refused if the game has ended meanwhile.
            if not (view := self._client.view(game.match, detail=Detail.TURN)).result:
                self._client.rule(view, other_side(side), (FORFEIT + cause)[:MAX_TEXT])
        except Refusal as refusal:
            if refusal.reason not in _TOO_LATE:
                raise

    def _claim(self, ledger: FileLedger, game: TournamentGame, watched: float) -> None:
        """`watched` is the seconds for which it has seen the game stand still."""
        if ledger.is_between_bots(game.slot):  # A built-in bot is late only if the runner is.
            return
        view = self._client.view(game.match, detail=Detail.TURN)
        if (
            view.step != ledger.matches[game.slot].step
            or not view.deadline
            or view.deadline > datetime.now(UTC)
        ):
            return
        late = ledger.entrants_in(game.slot)[side_of(view.next or "S")]
        clock = ledger.terms.clock
        patience = min(clock.seconds, _PATIENCE_SECONDS) if isinstance(clock, Bank) else clock
        if late.is_guest or (not late.is_bot and watched > patience):
            self._client.claim(view)

    def _rule_on_absence(self, ledger: FileLedger, game: TournamentGame) -> None:
        entrants = ledger.entrants_in(game.slot)
        free = {side_of(seat) for seat in ledger.matches[game.slot].free_seats}
        absent = [side for side in entrants if side in free and not entrants[side].is_bot]
        if not absent:
            return
        names = " and ".join(entrants[side].name for side in absent)
        reason = f"{NO_SHOW}{names}, after {ledger.terms.allowance:g} s."
        winner = other_side(absent[0]) if len(absent) == 1 else None
        self._client.rule(game.match, winner, reason)
