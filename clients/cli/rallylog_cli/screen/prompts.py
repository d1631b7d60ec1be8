"""What the table offers besides a game's own taps."""

from enum import StrEnum, auto

from msgspec.structs import replace

from rallylog_arena.toolkit import Snapshot
from rallylog_cli import words
from rallylog_engine import View
from rallylog_engine.toolkit import counted, other_side
from rallylog_present.toolkit import Choice, Prompt, called

GIVEN_SECONDS = 30


class Action(StrEnum):
    """Names a choice that has neither a tap nor a selection. The table carries it out."""

    ACCEPT = auto()
    AGAIN = auto()
    BRANCH = auto()
    CLAIM = auto()
    DECLINE = auto()
    GIVE_TIME = auto()
    HINT = auto()
    INVITES = auto()
    LEAVE = auto()
    NOW = auto()
    ONWARD = auto()
    PAUSE = auto()
    PLAY_ON = auto()
    RALLY_BACK = auto()
    RALLY_ON = auto()
    RESIGN = auto()
    RESUME = auto()
    REVIEW = auto()
    RULES = auto()
    SIT_DOWN = auto()
    STEP_BACK = auto()
    STEP_ON = auto()
    UNDO = auto()


def _action(action: Action, key: str, label: str, brief: str = "", about: str = "") -> Choice:
    return Choice(action, key=key, label=label, brief=brief, about=about)


_REVIEW = _action(Action.REVIEW, "v", "Review", "what went wrong", "The costliest decisions.")


def tools(known: Snapshot, has_invites: bool) -> tuple[Choice, ...]:
    offered = (
        (_action(Action.UNDO, "u", "Undo"), known.summary.created.undo != "off"),
        (_action(Action.HINT, "?", "Hint"), known.allows_help),
        (_action(Action.STEP_BACK, "[", "Step back"), True),
        (_action(Action.RULES, "r", "Rules"), True),
        (_action(Action.RESIGN, "x", "Resign"), bool(known.now.seats)),
        (_action(Action.LEAVE, "q", "Menu"), True),
        (_action(Action.INVITES, "i", "Invite"), has_invites),
    )
    return tuple(tool for tool, is_offered in offered if is_offered)


def looking_back(known: Snapshot, step: int) -> Prompt:
    choices = (
        _action(Action.RALLY_BACK, "{", "◀◀", "a rally"),
        _action(Action.STEP_BACK, "[", "◀", "a step"),
        _action(Action.STEP_ON, "]", "▶", "a step"),
        _action(Action.RALLY_ON, "}", "▶▶", "a rally"),
        _action(
            Action.BRANCH,
            "b",
            "Branch",
            "play from here",
            "A new match, with the same cards to come.",
        ),
        replace(_REVIEW, brief="mistakes"),
        _action(Action.NOW, "escape", "Now"),
    )
    barred = () if known.allows_help else (Action.BRANCH, Action.REVIEW)
    offered = tuple(choice for choice in choices if choice.name not in barred)
    rally = 1 + sum(view.rally is not None for view in known.line[:step])
    wanted = f"Step {step} of {known.now.step}, in rally {rally}."
    return Prompt(offered, Action.STEP_BACK, wanted, help="The left and right arrows step too.")


def finished(view: View, in_event: bool) -> Prompt:
    assert view.result is not None
    onward = _action(Action.ONWARD, "n", "Next game", "of the tournament")
    choices = (
        (onward, _REVIEW)
        if in_event
        else (_REVIEW, _action(Action.AGAIN, "a", "Play again", "a new match"))
    )
    return Prompt(choices, choices[0].name, words.result_text(view.result))


def after_situation() -> Prompt:
    choices = (
        _action(Action.AGAIN, "a", "Replay it", "new cards"),
        _action(Action.ONWARD, "n", "Next card", "of the deck"),
        _action(Action.PLAY_ON, "p", "Play on", "to a whole game"),
    )
    return Prompt(choices, Action.AGAIN, "That was the Situation's rally.")


def hand_over(seat: str, secrets: str) -> Prompt:
    ready = _action(Action.SIT_DOWN, "", f"I am {called(seat)}", f"show my {secrets}")
    wanted = f"Hand over to {called(seat)}. {called(other_side(seat))}, look away."
    return Prompt(
        (ready,), ready.name, wanted, help="Press Enter when only you can see the screen."
    )


def undo_offer(view: View) -> Prompt:
    assert view.offer is not None
    choices = (_action(Action.ACCEPT, "y", "Accept"), _action(Action.DECLINE, "n", "Decline"))
    steps = counted(view.step - view.offer.to_step, "step")
    return Prompt(choices, Action.DECLINE, f"{called(view.offer.side)} asks to take back {steps}.")


def waiting(known: Snapshot) -> Prompt:
    seat = known.now.next or ""
    if seat in known.bots:
        return Prompt(wanted=f"{called(seat)} is thinking.")
    if seat in known.summary.free_seats:
        return Prompt(wanted=f"Nobody has taken seat {seat} yet.")
    return Prompt(_clock_choices(known), wanted=f"Waiting for {called(seat)}.")


def _clock_choices(known: Snapshot) -> tuple[Choice, ...]:
    """The clocks are the arbiter's business or, with no arbiter, the waiting side's."""
    now, summary = known.now, known.summary
    if not (known.is_arbiter or (now.seats and summary.creator in summary.holders.values())):
        return ()
    is_paused = bool(now.clock and now.clock.paused)
    about_claim = "End the match against a side whose clock has run out."
    offered = (
        (_action(Action.PAUSE, "p", "Pause", "the clocks"), known.is_arbiter and now.deadline),
        (_action(Action.RESUME, "p", "Resume", "the clocks"), is_paused),
        (_action(Action.CLAIM, "c", "Claim", "a timeout", about_claim), now.deadline),
        (_action(Action.GIVE_TIME, "+", "Give time", f"{GIVEN_SECONDS} seconds"), now.clock),
    )
    return tuple(choice for choice, is_offered in offered if is_offered)
