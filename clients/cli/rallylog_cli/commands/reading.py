"""`rallylog show` and `rallylog replay`."""

from collections.abc import Iterator
from typing import Annotated

import typer
from rich.text import Text

from rallylog_cli import boards, terminal, words
from rallylog_cli.connecting import Where
from rallylog_cli.remarks import Remarks
from rallylog_cli.showing import HtmlOption, JsonOption, show_view, told_step_json, write_page
from rallylog_cli.sources import PartialOption, SourceArgument, open_source
from rallylog_engine import CHANCE, Detail, View
from rallylog_replay.toolkit import rallies_of, rally_of


def show(
    source: SourceArgument,
    where: Where,
    at: Annotated[
        int | None, typer.Option(min=0, max=2**31 - 1, metavar="STEP", help="After this step.")
    ] = None,
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """Draw the board, the cards and the legal taps."""
    with open_source(source, where, partial) as opened:
        show_view(opened, opened.view(at), as_json, is_past=at is not None)


def replay(
    source: SourceArgument,
    where: Where,
    rally: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this rally, counted from 1.")
    ] = None,
    html: HtmlOption = None,
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """Print the line, rally by rally, with step numbers."""
    with open_source(source, where, partial) as opened:
        line = opened.line(Detail.POSITION)
        if html:
            start = rally_of(line, rally)[0] - 1 if rally else None
            write_page(opened, html)
            if start is not None:
                terminal.tell(f"The page has the whole line. Rally {rally} follows step {start}.")
            if not as_json:
                return
        remarks = Remarks(opened.annotated_tree(), line)
    shown = rally_of(line, rally) if rally else range(len(line))
    if as_json:
        terminal.say_json(*(told_step_json(line, step) | remarks.json(step) for step in shown))
        return
    terminal.say(terminal.heading(words.title_text(opened.setup, opened.labels)))
    if rally:
        terminal.say("", terminal.heading(f"Rally {rally}"), *rally_lines(line, shown, remarks))
    elif text := list(line_text(line, remarks)):
        terminal.say(*text)


def line_text(line: list[View], remarks: Remarks) -> Iterator[terminal.Line]:
    if introduction := list(remarks.lines(0)):
        yield ""
        yield from introduction
    for number, steps in enumerate(rallies_of(line), 1):
        yield ""
        yield terminal.heading(f"Rally {number}")
        yield from rally_lines(line, steps, remarks)
    if (last := line[-1]).result and not last.rally:
        yield ""
        yield terminal.heading(words.result_text(last.result))


def rally_lines(line: list[View], steps: range, remarks: Remarks | None = None) -> Iterator[Text]:
    for step in steps:
        view = line[step]
        tap = boards.colored_tap(view.tap or "", line[step - 1].colors.get(view.tap or ""))
        text = Text.assemble((f"{step:>6}  ", "dim"), f"{view.by:<2} ", tap)
        if view.by == CHANCE:
            text.stylize("italic")
        yield text
        if view.rally:
            yield Text(f"        {words.outcome_text(view)}", "bold")
        if why := words.why_ended(line[step - 1], view):
            yield Text(f"        {why}")
        if remarks:
            yield from remarks.lines(step)
