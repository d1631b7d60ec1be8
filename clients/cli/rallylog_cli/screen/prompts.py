"""What the table offers besides a game's own taps. Each `action` is a method of the table."""

from rallylog_arena.toolkit import Snapshot
from rallylog_cli import words
from rallylog_cli.screen.choices import Choice, Prompt
from rallylog_cli.screen.games.names import called
from rallylog_engine import View
from rallylog_engine.errors import counted
from rallylog_engine.game import other_side


def _action(action: str, key: str, label: str, brief: str = "", about: str = "") -> Choice:
    return Choice(action, action=action, key=key, label=label, brief=brief, about=about)


_REVIEW = _action("review", "v", "Review", "what went wrong", "The costliest decisions.")


def tools(known: Snapshot, has_invites: bool) -> tuple[Choice, ...]:
    offered = (
        (_action("undo", "u", "Undo"), known.summary.created.undo != "off"),
        (_action("hint", "?", "Hint"), known.allows_help),
        (_action("step_back", "[", "Step back"), True),
        (_action("rules", "r", "Rules"), True),
        (_action("resign", "x", "Resign"), bool(known.now.seats)),
        (_action("leave", "q", "Menu"), True),
        (_action("invites", "i", "Invite"), has_invites),
    )
    return tuple(tool for tool, is_offered in offered if is_offered)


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
    offered = tuple(c for c in choices if known.allows_help or c.name not in ("branch", "review"))
    rally = 1 + sum(view.rally is not None for view in known.line[:step])
    wanted = f"Step {step} of {known.now.step}, in rally {rally}."
    return Prompt(offered, "step_back", wanted, help="The left and right arrows step too.")


def finished(view: View, in_event: bool) -> Prompt:
    assert view.result is not None
    onward = _action("onward", "n", "Next game", "of the event")
    choices = (
        (onward, _REVIEW)
        if in_event
        else (_REVIEW, _action("again", "a", "Play again", "a new match"))
    )
    return Prompt(choices, choices[0].name, words.result_text(view.result))


def after_situation() -> Prompt:
    choices = (
        _action("again", "a", "Replay it", "new cards"),
        _action("onward", "n", "Next card", "of the deck"),
        _action("play_on", "p", "Play on", "to a whole game"),
    )
    return Prompt(choices, "again", "That was the Situation's rally.")


def hand_over(seat: str) -> Prompt:
    ready = _action("sit_down", "", f"I am {called(seat)}", "show my dice")
    wanted = f"Hand over to {called(seat)}. {called(other_side(seat))}, look away."
    return Prompt(
        (ready,), ready.name, wanted, help="Press Enter when only you can see the screen."
    )


def undo_offer(view: View) -> Prompt:
    assert view.offer is not None
    choices = (_action("accept", "y", "Accept"), _action("decline", "n", "Decline"))
    steps = counted(view.step - view.offer.to_step, "step")
    return Prompt(choices, "decline", f"{called(view.offer.side)} asks to take back {steps}.")


def waiting(known: Snapshot) -> Prompt:
    seat = known.now.next or ""
    if seat in known.bots:
        return Prompt(wanted=f"{called(seat)} is thinking.")
    if seat in known.summary.free_seats:
        return Prompt(wanted=f"Nobody has taken seat {seat} yet.")
    summary = known.summary
    may_claim = (
        known.now.deadline and known.now.seats and summary.creator in summary.holders.values()
    )
    claim = _action(
        "claim", "c", "Claim", "a timeout", "Win the match, once their clock has run out."
    )
    return Prompt((claim,) if may_claim else (), wanted=f"Waiting for {called(seat)}.")
