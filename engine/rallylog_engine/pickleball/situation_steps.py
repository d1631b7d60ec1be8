"""A Situation card's `then`: the steps from the position that it describes to the one it starts at.

The other fields describe only a position before a serve or a hit. With these steps a card can
start anywhere, and the rules themselves check that a game could get there.
"""

from rallylog_engine.errors import BadSetting, IllegalTap, UnreadableTap, quoted
from rallylog_engine.notation import split_seat, split_taps
from rallylog_engine.pickleball.rules import apply_step
from rallylog_engine.pickleball.state import Pickleball
from rallylog_engine.pickleball.taps import read_tap

THEN = "then"


def after_steps(state: Pickleball, steps: str) -> Pickleball:
    for text in split_taps(steps):
        by, tap = split_seat(text)
        try:
            if by not in (None, state.next):
                raise IllegalTap(f"It is the turn of {state.next}.")
            state = apply_step(state, read_tap(tap))
        except (UnreadableTap, IllegalTap) as refusal:
            cause = f"In the card field `{THEN}`, {quoted(text)} is refused. {refusal.message}"
            raise BadSetting(THEN, cause) from None
        if state.rally:
            raise BadSetting(THEN, f"In the card field `{THEN}`, {quoted(text)} ends the rally.")
    return state
