"""`rallylog log` and `rallylog watch`."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any

import msgspec
from rich.text import Text

from rallylog_cli import receipts, terminal, words
from rallylog_cli.connecting import Where
from rallylog_cli.showing import JsonOption, step_json, view_json
from rallylog_cli.sources import (
    MatchArgument,
    PartialOption,
    SourceArgument,
    match_id,
    open_source,
)
from rallylog_engine import Drawn, SeenEvent, Tapped, Undone

_WATCH_PATIENCE_SECONDS = 600


def log(
    source: SourceArgument,
    where: Where,
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """Print every event with its time. Those that an undo took back are marked."""
    with open_source(source, where, partial) as opened:
        events = opened.events()
        if events is None:
            terminal.tell("A record has a line and no log, so these are its steps.")
            steps = opened.line()[1:]
            if as_json:
                terminal.say_json(*map(step_json, steps))
            else:
                terminal.say(*[f"{view.step:>6}  {view.by} {view.tap}" for view in steps])
            return
    undone = undone_by(events)
    if as_json:
        terminal.say_json(
            *[
                event_json(event)
                | {"undone": event.seq in undone, "undone_by": undone.get(event.seq)}
                for event in events
            ]
        )
    else:
        terminal.say(_HEADINGS, *[event_line(event, undone.get(event.seq)) for event in events])


def watch(match: MatchArgument, where: Where, as_json: JsonOption = False) -> None:
    """Print a match's events so far, then each as it happens, until the match ends."""
    match = match_id(match)
    with where.connect(match) as client:
        is_imported = client.summary(match).imported  # A server that is not there fails fast.
        with closing(client.with_patience(_WATCH_PATIENCE_SECONDS).watch(match)) as updates:
            if not as_json:
                terminal.say(_HEADINGS)
            for update in updates:
                view, (*earlier, last) = update.view, update.events
                if as_json:
                    terminal.say_json(
                        *map(event_json, earlier), event_json(last) | {"view": view_json(view)}
                    )
                else:
                    terminal.say(*map(event_line, update.events))
                    if (view.rally or view.result) and any(map(_decides, update.events)):
                        terminal.say(terminal.heading(f"{'':>36}{words.outcome_text(view)}"))
                if update.latest and is_imported:
                    return
                if update.latest and view.result:
                    receipts.keep(view)
                    return


def _decides(event: SeenEvent) -> bool:
    return _kind(event) in ("tap", "chance", "revealed")


_HEADINGS = terminal.faint(f"{'seq':>6}  {'time (UTC)':<19}  {'step':>5}  event")


def undone_by(events: Sequence[SeenEvent]) -> dict[int, int]:
    """Maps the seq of each tap or outcome that was taken back to the seq of its undo."""
    standing: list[int] = []
    undone: dict[int, int] = {}
    for event in events:
        if isinstance(event.body, Tapped | Drawn):
            standing.append(event.seq)
        elif isinstance(event.body, Undone):
            undone |= dict.fromkeys(standing[event.body.to_step :], event.seq)
            del standing[event.body.to_step :]
    return undone


def event_line(event: SeenEvent, undone_by: int | None = None) -> Text:
    is_step = isinstance(event.body, Tapped | Drawn)
    when = f"{event.seq:>6}  {event.time:%Y-%m-%d %H:%M:%S}  {event.step if is_step else '':>5}  "
    if undone_by:
        what = Text.assemble((words.event_text(event), "strike"), f"  (undone by {undone_by})")
        return Text.assemble(when, what, style="dim")
    return Text.assemble((when, "dim"), (words.event_text(event), "" if is_step else "cyan"))


def _kind(event: SeenEvent) -> str:
    return str(event.body.__struct_config__.tag)


def event_json(event: SeenEvent) -> dict[str, Any]:
    return {
        "seq": event.seq,
        "time": event.time,
        **msgspec.to_builtins(event.body),
        "step": event.step,
        "player": event.player,
        "request": event.request,
        "hash": event.hash,
    }
