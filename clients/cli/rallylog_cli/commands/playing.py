"""`rallylog tap`, `undo`, `resign`, `claim` and `rule`."""

from typing import Annotated

import typer

from rallylog_arena.toolkit import HouseBots
from rallylog_cli import receipts, terminal, words
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.showing import JsonOption, show_view
from rallylog_cli.sources import MatchArgument, OpenMatch, open_match
from rallylog_engine import Refusal, View
from rallylog_engine.toolkit import check_length, legal_hint, quoted, split_seat, split_taps


def tap(
    match: MatchArgument,
    where: Where,
    taps: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TAP]...", help="One tap an argument: 'finesse 4' draw"),
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Play taps, each for the seat that is next. Your bots answer in between, and with no tap."""
    texts = [text for argument in taps or [] for text in split_taps(argument)]
    with open_match(match, where) as table:
        view = start = table.view()
        if not texts and (taps or not HouseBots(table.client).levels(table.summary)):
            raise WrongUsage("There is no tap to play.")
        _check_all_readable(table, texts, view)
        for done, text in enumerate(texts):
            view = let_bots_answer(table, view)
            try:
                view = table.client.tap(view, text)
            except Refusal as refusal:
                _explain(refusal, text, done, len(texts))
                raise
            receipts.keep(view)
        view = let_bots_answer(table, view)
        if not as_json:
            _say_steps_since(table, start, view)
        show_view(table, view, as_json)


def _check_all_readable(table: OpenMatch, texts: list[str], view: View) -> None:
    """Reads every tap first, so that a slip in the last does not leave the others played."""
    for number, text in enumerate(texts):
        try:
            check_length("A tap", text)
            table.setup.game.read(split_seat(text)[1])
        except Refusal as refusal:
            if number == 0 and view.legal:
                refusal.add_note(legal_hint(text, view.legal))
            if len(texts) > 1:
                refusal.add_note("Nothing was played. Quote a tap of several words: 'finesse 4'.")
            raise


def _explain(refusal: Refusal, text: str, done: int, count: int) -> None:
    if refusal.legal:
        refusal.add_note(legal_hint(split_seat(text)[1], refusal.legal))
    if done:
        stand = "The tap before it stands" if done == 1 else f"The {done} taps before it stand"
        refusal.add_note(f"That was tap {done + 1} of {count}, {quoted(text)}. {stand}.")


def _say_steps_since(table: OpenMatch, start: View, end: View) -> None:
    if end.step - start.step > 1:
        for view in table.client.line(end, start.step + 1, seq=end.seq):
            outcome = words.outcome_text(view) if view.step < end.step else ""
            terminal.say(terminal.faint(f"{view.step:>6}  {view.by} {view.tap}   {outcome}"))
        terminal.say()


def let_bots_answer(table: OpenMatch, view: View) -> View:
    """Lets the caller's bots tap until none has a turn, and gives the caller's view then."""
    answers = sum(1 for _ in HouseBots(table.client).answer(table.summary, view))
    return table.view() if answers else view


def undo(
    match: MatchArgument,
    where: Where,
    taps: Annotated[
        int | None,
        typer.Option(min=1, max=2**31 - 1, metavar="N", help="Take back your last N taps."),
    ] = None,
    accept: Annotated[
        bool, typer.Option("--accept", help="Accept the other side's offer.")
    ] = False,
    decline: Annotated[bool, typer.Option("--decline", help="Decline it.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Take back your last tap and all that came after it.

    Where the match's policy wants the other side to agree, this makes an offer.
    """
    if accept + decline + (taps is not None) > 1:
        raise WrongUsage("Give only one of --taps, --accept and --decline.")
    with open_match(match, where) as table:
        client, view = table.client, table.view()
        if accept or decline:
            view = client.answer_offer(view, accept=accept)
        else:
            view = client.undo(view, taps or 1)
        receipts.keep(view)
        show_view(table, let_bots_answer(table, view), as_json)


def resign(
    match: MatchArgument,
    where: Where,
    side: Annotated[
        str,
        typer.Option(metavar="S|N", help="If you hold both sides.  [default: the side to tap]"),
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Give a match up. This cannot be undone."""
    with open_match(match, where) as table:
        with as_usage():
            view = table.client.resign(table.name, side)
        receipts.keep(view)
        show_view(table, view, as_json)


def claim(match: MatchArgument, where: Where, as_json: JsonOption = False) -> None:
    """Claim a timeout against the side to tap, whose clock has run out.

    It is for the arbiter, or if the match has none, for the other side.
    """
    with open_match(match, where) as table:
        view = table.client.claim(table.name)
        receipts.keep(view)
        show_view(table, view, as_json)


def rule(
    match: MatchArgument,
    where: Where,
    reason: Annotated[str, typer.Option(metavar="TEXT", help="It goes into the log.")],
    winner: Annotated[str | None, typer.Option(metavar="S|N", help="This side wins.")] = None,
    void: Annotated[bool, typer.Option("--void", help="Nobody wins.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Decide a match as its arbiter, even after its end. The arbiter is a creator with no seat."""
    if void == (winner is not None):
        raise WrongUsage("Give either --winner SIDE or --void.")
    with open_match(match, where) as table:
        with as_usage():
            view = table.client.rule(table.name, winner, reason)
        receipts.keep(view)
        show_view(table, view, as_json)
        if "tournament" in table.summary.created.labels:
            from rallylog_cli.commands.tournament import warn_if_outdated  # It is slow to load.

            warn_if_outdated(table.client, table.summary)
