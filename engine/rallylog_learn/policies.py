"""From a view to an observation and from an action to a tap, so that a policy can be a bot."""

import operator
from typing import SupportsIndex

from rallylog_engine import IllegalTap, Reason, Refusal, View
from rallylog_learn import dice_tennis, pickleball
from rallylog_learn.encoding import Observation

ENCODINGS = {"dice-tennis": dice_tennis.ENCODING, "pickleball": pickleball.ENCODING}


def observe(view: View) -> Observation:
    """Gives what the environment would show the view's seat: `observation` and `action_mask`.

    Of several seats it takes the one that is to tap, or else the first.
    """
    game, state = view.game, view.state
    if not view.seats:
        raise Refusal(Reason.NO_SEAT, "An observation is a seat's, and this view holds none.")
    seat = view.next if view.next and view.my_turn else view.seats[0]
    encoding = ENCODINGS[game.name]
    actions = encoding.taps(state) if view.my_turn else ()
    return encoding.observation(game.seen_by(state, (seat,)), seat, actions)


def tap_of(view: View, action: SupportsIndex) -> str:
    """Gives the tap that an action means in this view. Raises Refusal if it is not in the mask."""
    encoding = ENCODINGS[view.game.name]
    if not view.my_turn:
        raise Refusal(Reason.NOT_YOUR_TURN, "No seat of this view is to tap, so it has no actions.")
    taps = encoding.taps(view.state)
    if (tap := taps.get(operator.index(action))) is None:
        raise IllegalTap(masked_out(operator.index(action)), view.legal)
    return tap


def masked_out(action: int) -> str:
    return f"Action {action} is not legal here. Choose one whose entry in `action_mask` is 1."
