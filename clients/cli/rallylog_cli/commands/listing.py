"""`rallylog list`."""

from functools import partial
from itertools import islice
from typing import Annotated, Any

import typer

from rallylog_cli import terminal, words
from rallylog_cli.connecting import Where
from rallylog_cli.joining import own_matches
from rallylog_cli.pairs import read_pairs
from rallylog_cli.showing import JsonOption
from rallylog_client import Summary, Unreadable
from rallylog_engine.toolkit import Status, label_name


def list_matches(
    where: Where,
    label: Annotated[
        list[str] | None, typer.Option(metavar="NAME=VALUE", help="Only those with this label.")
    ] = None,
    status: Annotated[Status | None, typer.Option(help="Only those in this state.")] = None,
    mine: Annotated[bool, typer.Option("--mine", help="Only those where you hold a seat.")] = False,
    limit: Annotated[
        int | None, typer.Option(min=1, max=2**31, metavar="N", help="Only the newest N.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List matches with their labels and origins, newest first."""
    labels = {label_name(name) or name: text for name, text in read_pairs(label or []).items()}
    with where.connect() as client:
        find = partial(client.matches, labels=labels, status=status)
        listed = own_matches(where, find) if mine else find()
        matches = list(islice(listed, limit))
    if as_json:
        terminal.say_json(*map(_json, matches))
    elif matches:
        headings = map(terminal.faint, ("match", "started (UTC)", "game", "score", "status", ""))
        terminal.say(*terminal.columns([list(headings), *map(_row, matches)]))
    else:
        terminal.tell("No matches. `rallylog new pickleball` starts one.")


def _row(match: Summary | Unreadable) -> list[str]:
    if isinstance(match, Unreadable):
        return [
            match.match,
            "",
            "",
            "",
            "unreadable",
            "damaged, or of a newer format: `rallylog audit` says which",
        ]
    created, notes = match.created, []
    if match.imported:
        notes.append("imported")
    if created.origin:
        notes.append(f"from {created.origin.match} at step {created.origin.step}")
    if created.situation:
        notes.append(f"situation {created.situation['name']}")
    status = f"waiting for {' '.join(match.free_seats)}" if match.status == "waiting" else "playing"
    return [
        match.match,
        f"{match.time:%Y-%m-%d %H:%M}",
        words.game_text(created.game, created.settings),
        str(match.score),
        str(match.result or status),
        ", ".join(filter(None, [*notes, words.labels_text(created.labels)])),
    ]


def _json(match: Summary | Unreadable) -> dict[str, Any]:
    if isinstance(match, Unreadable):
        return {"match": match.match, "status": "unreadable"}
    created = match.created
    return {
        "match": match.match,
        "time": match.time,
        "game": created.game,
        "settings": created.settings,
        "labels": created.labels,
        "origin": created.origin,
        "situation": created.situation.get("name"),
        "undo": created.undo,
        "clock": created.clock,
        "status": match.status,
        "imported": match.imported,
        "creator": match.creator or None,
        "holders": match.holders,
        "seq": match.seq,
        "step": match.step,
        "score": {"S": match.score.south, "N": match.score.north},
        "winner": match.result.winner if match.result else None,
        "result": match.result,
    }
