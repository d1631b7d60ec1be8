"""`rallylog branches`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rallylog_cli import terminal, words
from rallylog_cli.commands.listing import summary_json
from rallylog_cli.connecting import Where
from rallylog_cli.showing import JsonOption
from rallylog_cli.sources import MatchArgument, match_id
from rallylog_client import Client, Unreadable
from rallylog_engine import Refusal, Summary, Unavailable
from rallylog_replay.toolkit import Relative, family_of


def branches(match: MatchArgument, where: Where, as_json: JsonOption = False) -> None:
    """Show a match's whole family as a tree: where each branch left, and how it ended."""
    match, unreadable = match_id(match), set[str]()

    def branches_of(parent: str) -> Iterator[Summary]:
        for listed in client.matches(origin=parent):
            if isinstance(listed, Unreadable):
                unreadable.add(listed.match)
            else:
                yield listed

    with where.connect(match) as client:
        family = list(family_of(client.summary(match), partial(_parent, client), branches_of))
    if as_json:
        terminal.say_json(*map(_json, family))
    else:
        headings = map(terminal.faint, ("match", "left at", "score", "status", ""))
        terminal.say(*terminal.columns([list(headings), *(_row(each, match) for each in family)]))
    for name in sorted(unreadable):
        terminal.tell(f"Warning: match {name} cannot be read, and may belong to the family.")


def _parent(client: Client, match: str) -> Summary | None:
    try:
        return client.summary(match)
    except Unavailable:
        raise
    except Refusal as refusal:
        terminal.tell(f"The family goes back to a match that cannot be shown. {refusal.message}")
        return None


def _twigs(relative: Relative) -> str:
    if not relative.depth:
        return ""
    *ancestors, is_last = relative.is_last
    above = "".join("   " if was_last else "│  " for was_last in ancestors)
    return above + ("└─ " if is_last else "├─ ")


def _row(relative: Relative, asked: str) -> list[terminal.Line]:
    name, summary = _twigs(relative) + relative.match, relative.summary
    if summary is None:
        return [name, "", "", "unknown", ""]
    created = summary.created
    notes = {
        "this match": relative.match == asked,
        "chosen seed": created.seed_chosen,
        "imported": summary.imported,
        "pruned": summary.pruned,
    }
    said = [note for note, holds in notes.items() if holds]
    return [
        terminal.heading(name) if relative.match == asked else name,
        f"step {created.origin.step}" if created.origin else "",
        str(summary.score),
        words.status_text(summary),
        ", ".join(filter(None, [*said, words.labels_text(created.labels)])),
    ]


def _json(relative: Relative) -> dict[str, Any]:
    if relative.summary is None:
        return {"match": relative.match, "status": "unknown", "origin": None, "depth": 0}
    return summary_json(relative.summary) | {"depth": relative.depth}
