"""Matches, rallies and events as people say them."""

from collections.abc import Mapping
from typing import assert_never

from rallylog_cli.clocks import terms_text
from rallylog_engine import (
    CHANCE,
    Created,
    Drawn,
    LuckGiven,
    Outage,
    Paused,
    Resigned,
    Resumed,
    Ruled,
    Seated,
    SeatMoved,
    SeedRevealed,
    SeenEvent,
    Setup,
    Summary,
    Tapped,
    TimeAdded,
    TimedOut,
    UndoDeclined,
    Undone,
    UndoOffered,
    UnknownEvent,
    View,
)
from rallylog_engine.toolkit import SIDE_NAMES, counted, other_side, written_name
from rallylog_present.toolkit import game_text as game_text
from rallylog_present.toolkit import presenter_of, rally_text
from rallylog_present.toolkit import result_text as result_text


def title_text(setup: Setup, labels: Mapping[str, str]) -> str:
    parts = [game_text(setup.game.name, setup.settings)]
    if {"south", "north"} & labels.keys():
        parts.append(f"{labels.get('south', 'South')} (S) v {labels.get('north', 'North')} (N)")
    parts += [labels[name] for name in ("event", "date") if labels.get(name)]
    return " · ".join(
        parts + [f"{name} {labels[name]}" for name in ("round", "game") if name in labels]
    )


def labels_text(labels: Mapping[str, str]) -> str:
    shown = {name: text for name, text in labels.items() if not name.startswith("tournament.")}
    return ", ".join(f"{written_name(name)}={text}" for name, text in shown.items())


def status_text(match: Summary) -> str:
    if match.status == "waiting":
        return f"waiting for {' '.join(match.free_seats)}"
    return str(match.result or "playing")


def outcome_text(view: View) -> str:
    """Says what the view's last step decided, if anything."""
    parts = [f"{rally_text(view.rally)} {view.score}."] if view.rally else []
    return " ".join(parts + ([result_text(view.result)] if view.result else []))


def why_ended(before: View, view: View) -> str:
    """Says why the view's last step ended a rally, if it did and both views have a position."""
    if not (view.rally and view.position and before.position):
        return ""
    return presenter_of(view).tell(before, view).why


def offer_text(view: View) -> str:
    assert view.offer
    asker, asked = SIDE_NAMES[view.offer.side], SIDE_NAMES[other_side(view.offer.side)]
    return (
        f"{asker} offers to undo back to step {view.offer.to_step}. "
        f"{asked} can `undo --accept`, `undo --decline`, or let it lapse by the next tap."
    )


def event_text(event: SeenEvent) -> str:
    match body := event.body:
        case Tapped(seat, tap):
            return f"{seat} {tap}"
        case Drawn(_, outcome):
            return f"{CHANCE} {outcome}"
        case Created():
            origin = body.origin
            branch = f", branched from {origin.match} at step {origin.step}" if origin else ""
            clock = f", {terms_text(body.time_control)}" if body.time_control else ""
            return (
                f"created: {game_text(body.game, body.settings)}, undo {body.undo}{clock}{branch}"
            )
        case LuckGiven(outcomes):
            return f"luck given: {counted(len(outcomes), 'outcome') if outcomes else 'secret'}"
        case Seated(seat):
            return f"seat {seat} taken by player {event.player[:8]}"
        case Undone(to_step):
            return f"undo, back to step {to_step}"
        case UndoOffered(to_step):
            return f"undo offered, back to step {to_step}"
        case UndoDeclined():
            return "undo declined"
        case Resigned(side):
            return f"{SIDE_NAMES[side]} resigns"
        case TimedOut(side):
            return f"{SIDE_NAMES[side]} is out of time"
        case Ruled(winner, reason):
            return f"ruling: {f'{SIDE_NAMES[winner]} wins' if winner else 'void'}. {reason}"
        case SeedRevealed(seed, _):
            return f"seed revealed: {seed}"
        case Paused():
            return "clocks paused"
        case Resumed():
            return "clocks resumed"
        case TimeAdded(side=side, ms=ms):
            return f"{SIDE_NAMES[side]} gets {ms / 1000:,g} s more"
        case Outage(ms=ms):
            return f"outage of {ms / 1000:,.1f} s, which is not charged"
        case SeatMoved(seat=seat, to=to):
            return f"seat {seat} moved to player {to[:8]}"
        case UnknownEvent():
            return "an event that only a newer rallylog can show"
        case _:
            assert_never(body)
