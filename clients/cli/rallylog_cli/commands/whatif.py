"""`rallylog whatif`."""

from collections.abc import Iterator
from typing import Annotated

import msgspec
import typer
from rich.text import Text

from rallylog_cli import boards, terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage, as_usage
from rallylog_cli.showing import JsonOption
from rallylog_cli.sources import PartialOption, Source, SourceArgument, open_source
from rallylog_cli.worker_options import WorkerOptions
from rallylog_engine import CHANCE, Detail, Reason, Refusal, View
from rallylog_engine.toolkit import SIDE_NAMES, other_side, side_of
from rallylog_replay.analysis import Comparison, Estimate, Explanation, Option
from rallylog_replay.analysis.toolkit import costliest_of_line, what_if_after

_INTERRUPTED = 130
_ROWS = 12


def whatif(
    source: SourceArgument,
    workers: WorkerOptions,
    where: Where,
    at: Annotated[
        int | None, typer.Option(min=0, metavar="STEP", help="The decision after this step.")
    ] = None,
    rally: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="This rally's costliest decision.")
    ] = None,
    seat: Annotated[
        str | None, typer.Option("--seat", metavar="SEAT", help="Only this seat's, or this side's.")
    ] = None,
    tap: Annotated[
        list[str] | None,
        typer.Option(metavar="TAPS", help="An option to roll out: 'shot lob; finesse 5'."),
    ] = None,
    rollouts: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=10**7,
            metavar="N",
            help="For each of the best taps.  [default: by the game]",
        ),
    ] = None,
    seed: Annotated[str, typer.Option(metavar="TEXT", help="Of the rollouts' luck.")] = "0",
    every: Annotated[bool, typer.Option("--all", help=f"Not just the best {_ROWS}.")] = False,
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """Compare the taps that were open: each one's chance to win the rally and the game.

    It uses only what the seat knew. Ctrl-C prints what is known so far.
    """
    if (at is None) == (rally is None):
        raise WrongUsage("Say which decision, with either --at STEP or --rally N.")
    with open_source(source, where, partial) as opened:
        line, sees_all = opened.line(Detail.POSITION), opened.sees_all()
    with as_usage():
        seats = opened.setup.seats_named(seat) if seat else None
    step = _costliest(opened, line, rally, seats) if rally else _checked_step(line, at or 0, seats)
    study = what_if_after(
        opened.setup.game, line, step, asked=tap or [], rollouts=rollouts, seed=seed
    )
    try:
        with workers.executor() as executor, terminal.progress("Rolling out") as progress:
            answers = study.sharpen(executor, progress=progress)
            for number, answer in enumerate(answers):
                if number == 0:
                    _tell_first(answer)
    except KeyboardInterrupt:
        terminal.tell("Stopped early. These figures are rougher, and may flatter the first tap.")
    comparison = study.comparison()

    options = ("--at", step, "--bot", f"{other_side(comparison.seat)}=strong", *opened.flags)
    branch = terminal.command_line("branch", source, *options) if sees_all else None
    if as_json:
        about = {"source": source, "step": step, "seed": seed, "branch": branch}
        terminal.say_json(about | msgspec.to_builtins(comparison))
    else:
        terminal.say(*boards.draw(opened.setup, line[step], with_taps=False), "")
        terminal.say(*comparison_lines(comparison, step, None if every else _ROWS), "")
        if branch:
            terminal.say(f"To play `{comparison.options[0].tap}` yourself:", f"  {branch}")
    if not comparison.finished:
        raise typer.Exit(_INTERRUPTED)


def _tell_first(answer: Comparison) -> None:
    """Gives someone who waits at a terminal the evaluator's answer meanwhile."""
    if terminal.console(stderr=True).is_terminal:
        best = answer.options[0]
        terminal.tell(f"At first sight: `{best.tap}`, for about {best.rally.p:.0%} of the rally.")


def _checked_step(line: list[View], step: int, seats: tuple[str, ...] | None) -> int:
    if step >= len(line):
        last = len(line) - 1
        raise Refusal(Reason.NO_STEP, f"There is no step {step}: the line has steps 0 to {last}.")
    view = line[step]
    if view.next in (None, CHANCE) or (seats and view.next not in seats):
        turns = [v.step for v in line if len(v.legal) > 1 and (not seats or v.next in seats)]
        earlier, later = [n for n in turns if n < step], [n for n in turns if n > step]
        nearest = " or ".join(f"--at {n}" for n in earlier[-1:] + later[:1])
        hint = f" Try {nearest}." if nearest else ""
        instead = {None: "the match is over", CHANCE: "comes a draw"}
        what = instead.get(view.next, f"{view.next} taps")
        raise Refusal(Reason.NO_STEP, f"After step {step} {what}.{hint}")
    if not view.legal:
        raise Refusal(Reason.SECRET, f"What {view.next} knew is secret until the match ends.")
    return step


def _costliest(source: Source, line: list[View], rally: int, seats: tuple[str, ...] | None) -> int:
    if judged := costliest_of_line(source.setup.game, line, seats or (), rally):
        return judged[0].step - 1
    who = " or ".join(seats) if seats else "a seat that you can see"
    raise Refusal(Reason.NO_STEP, f"Rally {rally} has no choice that was made by {who}.")


def comparison_lines(comparison: Comparison, step: int, most: int | None) -> Iterator[Text]:
    options, side = comparison.options, SIDE_NAMES[side_of(comparison.seat)]
    shown = [
        option
        for place, option in enumerate(options)
        if most is None or place < most or option.played or option.asked or option.hinted
    ]
    yield terminal.heading(
        f"{comparison.seat}'s options after step {step}, with {side}'s chance in %"
    )
    headings = map(terminal.faint, ("tap", "rally", "(95%)", "game", "(95%)", "", "then"))
    yield from terminal.columns([list(headings), *map(_row, shown)], right=(1, 3), indent=2)
    if len(shown) < len(options):
        yield terminal.faint(f"  and {len(options) - len(shown)} more, which --all shows")
    yield Text()
    yield from map(Text, terminal.wrapped(comparison.verdict))
    if comparison.why:
        yield from [Text(), *why_lines(comparison.why), Text()]
    notes = []
    if rollouts := max(option.rollouts for option in options):
        notes.append(f"Up to {rollouts:,} rollouts a tap, played by {comparison.policy}.")
    if any(option.method == "evaluator" for option in shown):
        notes.append("~ marks the evaluator's figure; --tap rolls such a tap out in full.")
    yield from map(terminal.faint, terminal.wrapped(" ".join(notes)))


def _row(option: Option) -> list[terminal.Line]:
    def figure(estimate: Estimate) -> list[terminal.Line]:
        mark = "~" if option.method == "evaluator" else ""
        p = f"{mark}{100 * estimate.p:.1f}"
        span = f"{100 * estimate.low:.1f}-{100 * estimate.high:.1f}"
        return [p, terminal.faint("exact" if option.method == "exact" else span)]

    marks = {"played": option.played, "asked": option.asked, "hint": option.hinted}
    mark = ", ".join(name for name, applies in marks.items() if applies)
    then = "; ".join(option.then).replace(f"{CHANCE} ", "if ")
    tap = boards.colored_tap(option.tap, option.color)
    return [tap, *figure(option.rally), *figure(option.game), Text(mark, "bold"), then]


def why_lines(why: Explanation, indent: int = 0) -> list[Text]:
    """Gives the sentence, and under it the lines that it is made from."""
    named = (
        {"played": why.reply, "better": why.line} if why.reply != why.line else {"line": why.line}
    )
    lines = [*map(Text, terminal.wrapped(why.sentence, indent))]
    for name, steps in named.items():
        lines += map(terminal.faint, terminal.wrapped(f"{name}: {'; '.join(steps)}", indent + 2))
    return lines
