"""`rallylog situations`."""

from pathlib import Path
from typing import Annotated

import typer

from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.saving import check_is_not_the_source, is_stdout, save
from rallylog_cli.showing import JsonOption
from rallylog_cli.sources import PartialOption, open_source
from rallylog_engine import Reason, Refusal
from rallylog_replay import Card, built_in_cards
from rallylog_replay.toolkit import PLAIN_ADVICE, PLAIN_TITLE, card_from_position


def situations(
    where: Where,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="SOURCE", help="Write a card from this match or file."),
    ] = None,
    at: Annotated[
        int | None,
        typer.Option(
            min=0, max=2**31 - 1, metavar="STEP", help="After this step.  [default: the last]"
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="[default: stdout]")
    ] = None,
    title: Annotated[str, typer.Option(metavar="TEXT", help="The card's title.")] = "",
    advice: Annotated[
        str, typer.Option(metavar="TEXT", help="What the card teaches.")
    ] = PLAIN_ADVICE,
    exactly: Annotated[
        bool, typer.Option("--exactly", help="Start at that very step, even within a hit.")
    ] = False,
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """List the built-in Situation cards, or write a card of your own from a position."""
    if source is None:
        if at is not None or output or title:
            raise WrongUsage("To write a card, say from what: --from SOURCE.")
        _list(list(built_in_cards().values()), as_json)
        return
    with open_source(source, where, partial) as opened:
        setup = opened.setup
        if setup.game.has_secrets:
            raise Refusal(Reason.BAD_REQUEST, f"{setup.game.name} has no Situation cards.")
        line = opened.steps()
    step = line if at is None else line.back_to(at)
    text, used = card_from_position(setup, step, title or PLAIN_TITLE, advice, exactly=exactly)
    if used != step.number and exactly:
        terminal.tell(f"The game is over at step {step.number}, so the card is from step {used}.")
    elif used != step.number:
        terminal.tell(
            f"A card starts before a serve or a hit, so this one is from step {used}, "
            f"not {step.number}. For that very step, add --exactly."
        )
    if output:
        check_is_not_the_source(output, source)
        save(output, text.encode())
    if as_json:
        terminal.say_json({"step": used, "card": text})
    elif not output:
        save(Path("-"), text.encode())
    elif not is_stdout(output):
        play = terminal.command_line("new", setup.game.name, "--situation", output)
        terminal.say(f"Saved the card as {output}. Play it: {play}")


def _list(cards: list[Card], as_json: bool) -> None:
    if as_json:
        terminal.say_json(
            *[
                {"name": c.name, "title": c.title, "advice": c.advice, "settings": c.settings}
                for c in cards
            ]
        )
        return
    for card in cards:
        kind = f"{card.settings['level']} {card.settings['format']}"
        terminal.say(terminal.heading(card.name) + f"  {card.title} " + terminal.faint(f"({kind})"))
        terminal.say(*terminal.wrapped(card.advice, indent=4))
    terminal.say(
        "", f"Play one: rallylog new pickleball --situation {cards[0].name} --bot N=strong"
    )
