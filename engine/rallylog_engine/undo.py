"""What an undo takes back, and when the match's policy allows it."""

from rallylog_engine.errors import Reason, Refusal
from rallylog_engine.game import other_side, side_of
from rallylog_engine.match import Match, Offer


def _refusal(message: str) -> Refusal:
    return Refusal(Reason.NO_UNDO, message)


def check_policy(match: Match) -> None:
    if match.created.undo == "off":
        raise _refusal("This match is played without undo.")
    if match.ended_off_board:
        raise _refusal(f"A {match.ended_off_board.by} cannot be undone. Branch the match instead.")
    if match.created.undo == "fair" and match.result:
        raise _refusal("Under `fair` undo a finished match stays finished. Branch it instead.")


def step_before_taps(match: Match, player: str, taps: int) -> int:
    """Gives the step at which the line would end without the player's last `taps` taps."""
    seats, found = match.seats_of(player), 0
    step = match.line
    while step.previous:
        found += step.by in seats
        if found == taps:
            return step.previous.number
        step = step.previous
    if not found:
        raise _refusal("You have no tap to take back.")
    raise _refusal(f"You cannot take back {taps} taps: you have made {found}.")


def needs_consent(match: Match, player: str, to_step: int) -> bool:
    """Under `fair`, nobody alone takes back a draw they have seen or another player's tap."""
    if match.created.undo != "fair":
        return False
    if match.times:  # An undo restarts a clock, or earns an increment again.
        return True
    seats = match.seats_of(player)
    return any(step.by not in seats for step in match.line.since(to_step + 1))


def offer_by(match: Match, player: str, to_step: int) -> Offer:
    """Gives the player's offer to go back. The first step taken back must be their own tap."""
    first = match.line.back_to(to_step + 1) if 0 <= to_step < match.line.number else None
    if first is None or first.by is None or first.by not in match.seats_of(player):
        raise _refusal(f"Step {to_step + 1} is not a tap of the player who takes it back.")
    return Offer(side_of(first.by), to_step)


def offer_to(match: Match, player: str) -> Offer:
    """Gives the standing offer, and refuses if it is not this player's to answer."""
    if match.offer is None:
        raise _refusal("No undo is on offer.")
    if (side := other_side(match.offer.side)) not in match.sides_of(player):
        raise _refusal(f"Only side {side} can answer this offer.")
    return match.offer


def check_undo(match: Match, player: str, to_step: int) -> None:
    check_policy(match)
    offer = match.offer
    if offer and offer.to_step == to_step and other_side(offer.side) in match.sides_of(player):
        return
    offer_by(match, player, to_step)
    if needs_consent(match, player, to_step):
        raise _refusal("Under `fair` undo this needs the other side to accept an offer.")


def check_offer(match: Match, player: str, to_step: int) -> Offer:
    check_policy(match)
    if match.created.undo != "fair":
        raise _refusal("Only `fair` undo has offers.")
    offer = offer_by(match, player, to_step)
    if offer == match.offer:
        raise _refusal(f"That undo is already on offer to side {other_side(offer.side)}.")
    return offer
