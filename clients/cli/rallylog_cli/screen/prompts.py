"""What the table offers besides a game's own taps. Each `action` is a method of the table."""

from rallylog_cli import words
from rallylog_cli.screen.choices import Choice, Prompt
from rallylog_cli.screen.games.names import called
from rallylog_cli.screen.sitting import Snapshot
from rallylog_engine import View
from rallylog_engine.game import other_side, side_of


def _action(action: str, key: str, label: str, brief: str = "", about: str = "") -> Choice:
    return Choice(action, action=action, key=key, label=label, brief=brief, about=about)


TOOLS = (
    _action("undo", "u", "Undo"),
    _action("hint", "?", "Hint"),
    _action("step_back", "[", "Step back"),
    _action("rules", "r", "Rules"),
    _action("resign", "x", "Resign"),
    _action("leave", "q", "Menu"),
)
INVITES = _action("invites", "i", "Invite")
_REVIEW = _action("review", "v", "Review", "what went wrong", "The costliest decisions.")


def looking_back(known: Snapshot, step: int) -> Prompt:
    choices = (
        _action("rally_back", "{", "◀◀", "a rally"),
        _action("step_back", "[", "◀", "a step"),
        _action("step_on", "]", "▶", "a step"),
        _action("rally_on", "}", "▶▶", "a rally"),
        _action(
            "branch", "b", "Branch", "play from here", "A new match, with the same cards to come."
        ),
        _REVIEW._replace(brief="mistakes"),
        _action("now", "escape", "Now"),
    )
    rally = 1 + sum(view.rally is not None for view in known.line[:step])
    wanted = f"Step {step} of {known.now.step}, in rally {rally}."
    return Prompt(choices, "step_back", wanted, help="The left and right arrows step too.")


def finished(view: View) -> Prompt:
    assert view.result is not None
    again = _action("again", "a", "Play again", "a new match")
    return Prompt((_REVIEW, again), _REVIEW.name, words.result_text(view.result))


def after_situation() -> Prompt:
    choices = (
        _action("again", "a", "Replay it", "new cards"),
        _action("next_card", "n", "Next card", "of the deck"),
        _action("play_on", "p", "Play on", "to a whole game"),
    )
    return Prompt(choices, "again", "That was the Situation's rally.")


def hand_over(seat: str) -> Prompt:
    ready = _action("sit_down", "", f"I am {called(seat)}", "show my dice")
    wanted = f"Hand over to {called(seat)}. {called(other_side(seat))}, look away."
    return Prompt(
        (ready,), ready.name, wanted, help="Press Enter when only you can see the screen."
    )


def is_asked_to_undo(view: View) -> bool:
    return view.offer is not None and other_side(view.offer.side) in map(side_of, view.seats)


def undo_offer(view: View) -> Prompt:
    assert view.offer is not None
    choices = (_action("accept", "y", "Accept"), _action("decline", "n", "Decline"))
    steps = words.counted(view.step - view.offer.to_step, "step")
    return Prompt(choices, "decline", f"{called(view.offer.side)} asks to take back {steps}.")


def waiting(known: Snapshot) -> Prompt:
    seat = known.now.next or ""
    if seat in known.bots:
        return Prompt(wanted=f"{called(seat)} is thinking.")
    if seat in known.summary.free_seats:
        return Prompt(wanted=f"Nobody has taken seat {seat} yet.")
    return Prompt(wanted=f"Waiting for {called(seat)}.")
