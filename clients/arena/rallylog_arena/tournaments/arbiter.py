"""The runner as arbiter: timeouts, and entrants who do not come."""

from time import monotonic

from rallylog_arena.tournaments.record import NO_SHOW, Game, Record
from rallylog_client import Client, Detail, Reason, Refusal
from rallylog_engine.game import other_side, side_of
from rallylog_engine.limits import MAX_EVENTS

_LONGEST_COMMAND = 3  # events: a tap and the draws that it calls up
_TOO_LATE = (Reason.STALE, Reason.MATCH_OVER, Reason.NO_TIMEOUT, Reason.NOT_ARBITER)


class Arbiter:
    """It counts only the time in which it has itself seen the server answer.

    So after an outage, of the server or of the runner, everyone gets a full clock or allowance.
    """

    def __init__(self, client: Client) -> None:
        self._client = client
        # By match: what has lasted, and from when.
        self._since: dict[str, tuple[object, float]] = {}

    def forget(self) -> None:
        self._since.clear()

    def watch_over(self, record: Record, game: Game) -> None:
        match, terms = game.match, record.terms
        if match.creator in match.holders.values():
            return  # An organiser who plays is no arbiter of that game. Its players can claim.
        stage = "waiting" if match.free_seats else match.step
        seen, since = self._since.get(match.match, (None, 0.0))
        if seen != stage:
            self._since[match.match] = stage, monotonic()
        elif monotonic() - since > (terms.allowance if match.free_seats else terms.clock):
            try:
                (self._rule_on_absence if match.free_seats else self._claim)(record, game)
            except Refusal as refusal:
                if refusal.reason not in _TOO_LATE:
                    raise

    def ends_if_full(self, game: Game) -> bool:
        """Under some settings no server can ever score."""
        view = self._client.view(game.match.match, detail=Detail.RECEIPT)
        if is_full := view.seq >= MAX_EVENTS - _LONGEST_COMMAND:
            self._client.rule(view, None, f"It reached the limit of {MAX_EVENTS:,} events.")
        return is_full

    def _claim(self, record: Record, game: Game) -> None:
        view = self._client.view(game.match.match)
        late = record.entrants_in(game.slot)[side_of(view.next or "S")]
        # A built-in bot is late only if the runner is.
        if view.step == game.match.step and not late.is_bot:
            self._client.claim(view)

    def _rule_on_absence(self, record: Record, game: Game) -> None:
        entrants = record.entrants_in(game.slot)
        free = {side_of(seat) for seat in game.match.free_seats}
        if not (
            absent := [side for side in entrants if side in free and not entrants[side].is_bot]
        ):
            return
        names = " and ".join(entrants[side].name for side in absent)
        reason = f"{NO_SHOW}{names}, after {record.terms.allowance:g} s."
        self._client.rule(game.match.match, None if absent[1:] else other_side(absent[0]), reason)
