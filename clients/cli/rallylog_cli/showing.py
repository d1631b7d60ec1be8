"""A view, printed for people or as JSON."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.text import Text

from rallylog_cli import boards, clocks, terminal, words
from rallylog_cli.saving import check_is_not_the_source, is_stdout
from rallylog_engine import View
from rallylog_present.toolkit import presenter_of

if TYPE_CHECKING:
    from rallylog_cli.sources import Source
    from rallylog_replay.analysis import Review

JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]

HtmlOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Write a page to step through and to share.")
]

_LUCK = {"secret": "luck secret", "chosen": "luck from a chosen seed", "given": "luck given"}


def step_json(view: View) -> dict[str, Any]:
    """Gives a line of `replay --json`."""
    return {
        "step": view.step,
        "by": view.by,
        "tap": view.tap,
        "next": view.next,
        "legal": view.legal,
        "colors": view.colors,
        "score": {"S": view.score.south, "N": view.score.north},
        "rally": view.rally,
        "winner": view.result.winner if view.result else None,
    }


def told_step_json(line: list[View], step: int) -> dict[str, Any]:
    """Gives `step_json`, and why the step ended a rally if it did."""
    why = words.why_ended(line[step - 1], line[step]) if step else ""
    return step_json(line[step]) | _why_json(why)


def _why_json(why: str) -> dict[str, str]:
    return {"why": why} if why else {}


def view_json(view: View) -> dict[str, Any]:
    """Gives the object of `show --json`. For a record, its match, seq and hash are null."""
    return {
        "match": view.match or None,
        "seq": view.seq or None,
        "hash": view.hash or None,
        **step_json(view),
        "seats": view.seats,
        "luck": view.luck,
        "offer": view.offer,
        "deadline": view.deadline,
        "clock": view.clock,
        "result": view.result,
        "position": view.position and presenter_of(view).position_json(view),
    }


def show_view(source: "Source", view: View, as_json: bool, is_past: bool = False) -> None:
    why = words.why_ended(source.view(view.step - 1), view) if view.rally and view.step else ""
    if as_json:
        terminal.say_json(view_json(view) | {"origin": source.origin} | _why_json(why))
        return
    facts = [view.match or source.name, f"step {view.step}", _LUCK[view.luck]]
    if view.seats:
        facts.append(f"you hold {' '.join(view.seats)}")
    terminal.say(
        terminal.heading(words.title_text(source.setup, source.labels)),
        terminal.faint(" · ".join(facts)),
    )
    if origin := source.origin:
        terminal.say(terminal.faint(f"A branch of {origin.match}, from step {origin.step}"))
    if (card := source.setup.situation) and view.step == 0:
        terminal.say(Text.assemble((f"{card['title']}. ", "bold"), card["advice"]))
    terminal.say("", *boards.draw(source.setup, view, why=why))
    if source.clock and view.seq and not (view.result or is_past):
        terminal.say("", clocks.clock_text(view, source.clock))
    if view.offer:
        terminal.say("", Text(words.offer_text(view), "bold yellow"))


def write_page(source: "Source", path: Path, review: "Review | None" = None) -> None:
    # Imported late: few commands need the templates.
    from rallylog_cli.pages import save_page

    check_is_not_the_source(path, source.name)
    save_page(source, path, review)
    if not is_stdout(path):
        terminal.tell(f"Saved the page as {path}. Open it in a browser.")
