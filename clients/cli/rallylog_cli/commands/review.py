"""`rallylog review`."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import Annotated, Any

import msgspec
import typer
from rich.text import Text

from rallylog_cli import terminal, words
from rallylog_cli.commands.whatif import why_lines
from rallylog_cli.connecting import Where
from rallylog_cli.failures import WrongUsage
from rallylog_cli.showing import HtmlOption, JsonOption, write_page
from rallylog_cli.sources import PartialOption, Source, open_source
from rallylog_cli.spreadsheets import CsvFileOption, csv_file_for, writing_csv
from rallylog_cli.worker_options import WorkerOptions
from rallylog_engine import View
from rallylog_engine.toolkit import SIDE_NAMES, SIDES, counted
from rallylog_replay import analysis
from rallylog_replay.analysis import Figures, Review, ReviewedStep
from rallylog_replay.analysis.toolkit import JudgedTap, costliest_of_review

_WORST = 10
_GRADE_STYLES = {"inaccuracy": "yellow", "mistake": "dark_orange", "blunder": "bold red"}
_CSV_HEADINGS = (
    *("source", "step", "rally", "by", "tap", "south_rally", "south_game", "best", "grade"),
    *("loss_rally", "loss_game", "luck_seat", "luck_rally", "luck_game", "why"),
)


def review(
    names: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Match ids, records or archives.")
    ],
    workers: WorkerOptions,
    where: Where,
    every: Annotated[
        bool, typer.Option("--all", help=f"Every graded decision, not just the worst {_WORST}.")
    ] = False,
    html: HtmlOption = None,
    partial: PartialOption = False,
    as_json: JsonOption = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print a row for each step.")] = False,
    output: CsvFileOption = None,
) -> None:
    """Grade every decision, measure every draw's luck, and find the turning points."""
    csv_file = csv_file_for(as_csv, output, as_json, sources=names)
    if html and len(names) > 1:
        raise WrongUsage("--html writes one page, so give one SOURCE.")
    csv = writing_csv(csv_file) if csv_file else nullcontext()
    with csv as write_rows, workers.executor() as executor:
        for number, name in enumerate(names):
            with open_source(name, where, partial) as source:
                line, last = source.steps(), source.view()
                with terminal.progress("Reviewing") as progress:
                    found = analysis.review(source.setup.game, line, executor, progress=progress)
                if html:
                    write_page(source, html, found)
            if as_json:
                terminal.say_json(_json(source, found))
            elif write_rows:
                rows = [_csv_row(source.name, step) for step in found.steps]
                write_rows(rows if number else [_CSV_HEADINGS, *rows])
            elif not html:
                if number:
                    terminal.say()
                terminal.say(*_report(source, last, found, every))


def _json(source: Source, found: Review) -> dict[str, Any]:
    sides = {side: {"luck": found.luck_of(side), "skill": found.skill_of(side)} for side in SIDES}
    about = {"source": source.name, "sides": sides, "account": found.account()}
    return {**msgspec.to_builtins(about), **msgspec.to_builtins(found)}


def _csv_row(name: str, step: ReviewedStep) -> list[object]:
    made, luck = step.decision, step.luck or step.hidden_luck
    return [
        *(name, step.step, step.rally, step.by, step.tap, step.south.rally, step.south.game),
        *((made.best, made.grade, made.loss.rally, made.loss.game) if made else [None] * 4),
        *((luck.seat, luck.gain.rally, luck.gain.game) if luck else [None] * 3),
        made.why.sentence if made and made.why else None,
    ]


def _report(source: Source, last: View, found: Review, every: bool) -> Iterator[terminal.Line]:
    ending = words.result_text(last.result) if last.result else "The match is not over."
    yield terminal.heading(words.title_text(source.setup, source.labels))
    yield f"{source.name}: {last.score}. {ending}"
    yield from _section("South's chance of the game, rally by rally", _graph(found))
    yield from _section("Luck and skill, in % of the game", _seats(found))
    luck, skill = found.luck_of("S"), found.skill_of("S")
    yield f"  Luck favored {_favored(luck)}, and skill {_favored(skill)}."
    yield from _section("How South's chance of the game adds up, in %", _account(found, last))
    if found.turning_points:
        yield from _section("Turning points", _turning_points(found))
    graded = costliest_of_review(found.steps)
    if graded:
        title = "Graded decisions" if every else "Costliest decisions"
        yield from _section(title, _decisions(graded if every else graded[:_WORST]))
    yield from _section("Figures", _figures(found.figures))
    if graded:
        yield from ["", "To look closer at the costliest:"]
        yield "  " + terminal.command_line(
            "whatif", source.name, "--at", graded[0].step - 1, *source.flags
        )


def _section(title: str, lines: Iterable[terminal.Line]) -> list[terminal.Line]:
    return ["", terminal.heading(title), *lines]


def _favored(share: float) -> str:
    return f"{'South' if share >= 0 else 'North'} by {abs(share):.1%}"


def _graph(found: Review, height: int = 4, width: int = 72) -> Iterator[str]:
    chances = [
        found.steps[n].south.game for n in (0, *(r.last_step for r in found.figures.rallies))
    ]
    count = min(len(chances) * 2, width)
    columns = [chances[n * (len(chances) - 1) // max(count - 1, 1)] for n in range(count)]
    for row in reversed(range(height)):
        eighths = (min(max(round((chance * height - row) * 8), 0), 8) for chance in columns)
        label = {height - 1: "100%", 0: "0%"}.get(row, "")
        yield f"  {label:>4} │{''.join(' ▁▂▃▄▅▆▇█'[n] for n in eighths)}"


def _seats(found: Review) -> list[Text]:
    headings = ("seat", "decisions", "loss each", "inaccuracies", "mistakes", "blunders", "luck")
    rows = [
        [
            name,
            str(seat.decisions),
            f"{100 * seat.loss_per_decision.game:.2f}",
            *map(str, seat.grades.values()),
            f"{100 * seat.luck.game:+.1f}",
        ]
        for name, seat in found.seats.items()
    ]
    return terminal.columns([[*map(terminal.faint, headings)], *rows], right=range(1, 7), indent=2)


def _turning_points(found: Review) -> list[Text]:
    rows = []
    for point in found.turning_points:
        step = found.steps[point.step]
        cause = f"{step.luck.seat}'s {step.tap}" if step.luck else f"{step.by} {step.tap}"
        swing = f"South {point.before:.0%} → {point.after:.0%}"
        rows.append([f"rally {point.rally}", swing, f"most of all step {point.step}: {cause}"])
    return terminal.columns(rows, indent=2)


def _account(found: Review, last: View) -> list[Text]:
    account = found.account()
    rows = [
        ["at the start", f"{100 * account.start:.1f}", ""],
        ["luck", f"{100 * account.luck:+.1f}", ""],
        ["skill", f"{100 * account.skill:+.1f}", ""],
        ["remainder", f"{100 * account.remainder:+.1f}", "what the evaluator did not foresee"],
        ["at the end" if last.result else "now", f"{100 * account.result:.1f}", ""],
    ]
    return terminal.columns(rows, right=(1,), indent=2)


def _decisions(taps: list[JudgedTap]) -> Iterator[Text]:
    headings = ("step", "rally", "played", "better", "", "rally %", "game %", "")
    rows: list[list[terminal.Line]] = [[*map(terminal.faint, headings)]]
    for step, rally, by, tap, made in taps:
        grade = Text(made.grade or "", _GRADE_STYLES[made.grade or ""])
        losses = (f"{-100 * loss:.1f}" for loss in (made.loss.rally, made.loss.game))
        method = terminal.faint("" if made.method == "evaluator" else made.method)
        rows.append([str(step), str(rally), f"{by} {tap}", made.best, grade, *losses, method])
    heading, *lines = terminal.columns(rows, right=(0, 1, 5, 6), indent=2)
    yield heading
    for line, judged in zip(lines, taps, strict=True):
        yield line
        if why := judged.decision.why:
            yield from why_lines(why, indent=8)


def _figures(figures: Figures) -> Iterator[terminal.Line]:
    def counts(by_name: dict[str, int]) -> str:
        return ", ".join(f"{name} {count}" for name, count in by_name.items())

    if not (rallies := figures.rallies):
        yield "  No rally has ended yet."
        return
    sides = figures.sides.values()
    yield from terminal.columns(
        [
            ["", *map(terminal.faint, SIDE_NAMES.values())],
            ["rallies won", *(str(side.rallies_won) for side in sides)],
            ["won on serve", *(f"{side.won_on_serve} of {side.served}" for side in sides)],
            ["aces", *(str(side.aces) for side in sides)],
            ["faults", *(str(side.faults) for side in sides)],
        ],
        right=(1, 2),
        indent=2,
    )
    shots = [rally.shots for rally in rallies]
    yield (
        f"  {counted(len(shots), 'rally', 'rallies')} of {sum(shots) / len(shots):.1f} shots "
        f"on average. The longest, rally {shots.index(max(shots)) + 1}, had {max(shots)}."
    )
    yield f"  They ended: {counts(figures.endings)}."
    for name, side in zip(SIDE_NAMES.values(), sides, strict=True):
        if side.shots_by_color:
            yield f"  {name}'s shots: {counts(side.shots_by_color)}."
