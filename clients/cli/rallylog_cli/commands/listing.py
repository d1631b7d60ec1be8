"""`rallylog list`."""

from itertools import islice
from typing import Annotated, Any

import typer

from rallylog_cli import terminal, words
from rallylog_cli.connecting import Where
from rallylog_cli.filter_options import FilterOptions
from rallylog_cli.showing import JsonOption
from rallylog_client import Summary, Unreadable

_HEADINGS = ("match", "started (UTC)", "ended", "game", "score", "status", "")


def list_matches(
    filters: FilterOptions,
    where: Where,
    limit: Annotated[
        int | None, typer.Option(min=1, max=2**31, metavar="N", help="Only the newest N.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List matches with their labels and origins, newest first."""
    is_filtered = bool(filters.keywords)
    with where.connect() as client:
        matches = list(islice(filters.matches(where, client), limit))
    if as_json:
        terminal.say_json(*map(summary_json, matches))
    elif matches:
        headings = map(terminal.faint, _HEADINGS)
        terminal.say(*terminal.columns([list(headings), *map(_row, matches)]))
    elif is_filtered:
        terminal.tell("No matches pass those filters.")
    else:
        terminal.tell("No matches. `rallylog new pickleball` starts one.")


def _row(match: Summary | Unreadable) -> list[str]:
    if isinstance(match, Unreadable):
        return [
            match.match,
            "",
            "",
            "",
            "",
            "unreadable",
            "damaged, or of a newer format: `rallylog audit` says which",
        ]
    created, notes = match.created, []
    if match.counts_for_ratings:
        notes.append("rated")
    if match.pruned:
        notes.append("pruned")
    if match.imported:
        notes.append("imported")
    if created.origin:
        notes.append(f"from {created.origin.match} at step {created.origin.step}")
    if created.situation:
        notes.append(f"situation {created.situation['name']}")
    return [
        match.match,
        f"{match.time:%Y-%m-%d %H:%M}",
        _end_text(match),
        words.game_text(created.game, created.settings),
        str(match.score),
        words.status_text(match),
        ", ".join(filter(None, [*notes, words.labels_text(created.labels)])),
    ]


def _end_text(match: Summary) -> str:
    if match.ended is None:
        return ""
    is_same_day = match.ended.date() == match.time.date()
    return f"{match.ended:%H:%M}" if is_same_day else f"{match.ended:%Y-%m-%d %H:%M}"


def summary_json(match: Summary | Unreadable) -> dict[str, Any]:
    if isinstance(match, Unreadable):
        return {"match": match.match, "status": "unreadable"}
    created = match.created
    return {
        "match": match.match,
        "time": match.time,
        "ended": match.ended,
        "game": created.game,
        "settings": created.settings,
        "labels": created.labels,
        "origin": created.origin,
        "situation": created.situation.get("name"),
        "undo": created.undo,
        "clock": created.clock,
        "bank": created.bank,
        "rated": created.rated,
        "status": match.status,
        "imported": match.imported,
        "pruned": match.pruned,
        "creator": match.creator or None,
        "holders": match.holders,
        "seq": match.seq,
        "step": match.step,
        "score": {"S": match.score.south, "N": match.score.north},
        "winner": match.result.winner if match.result else None,
        "result": match.result,
    }
