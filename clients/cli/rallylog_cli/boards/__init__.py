"""A view drawn in text, from what its game's presenter gives."""

from rich.text import Text

from rallylog_cli import terminal, words
from rallylog_cli.boards import lanes, squares
from rallylog_cli.boards.colors import SHOTS
from rallylog_engine import Setup, View
from rallylog_present.toolkit import PRESENTERS, Court, TapLine

__all__: list[str] = []


def draw(setup: Setup, view: View, with_taps: bool = True, why: str = "") -> list[Text]:
    """Draws the court, what just happened and `why`, what is wanted now, and the legal taps."""
    presenter = PRESENTERS[setup.game.name]
    court, shown, taps = presenter.court(view), presenter.present(view), presenter.tap_lines(view)
    score = Text.assemble(
        (f"South {view.score.south}  North {view.score.north}", "bold"),
        f"   called {shown.scene.call}" if shown.scene.call else "",
    )
    if court.layout == "lanes":
        lines = lanes.draw(court, shown.scene, score)
    else:
        legal = {square for line in taps for square in line.squares}
        lines = squares.draw(court, shown.scene, score, legal)
    lines.append(Text())
    if view.by:
        lines.append(Text.assemble(("Last: ", "dim"), f"{view.by} {view.tap}"))
    if outcome := words.outcome_text(view):
        lines.append(Text(outcome, "bold"))
    if why:
        lines.append(Text(why))
    if shown.wanted:
        lines.append(Text.assemble(("Next: ", "dim"), shown.wanted))
    return lines + _tap_lines(court, taps) if with_taps else lines


def colored_tap(tap: str, color: str | None) -> Text:
    """Names the color as well, for those who cannot tell the colors apart."""
    return Text(f"{tap} ({color})", SHOTS[color]) if color else Text(tap)


def _tap_lines(court: Court, taps: list[TapLine]) -> list[Text]:
    plain: list[str] = []
    shots: list[list[terminal.Line]] = []
    for line in taps:
        if line.color:
            style = SHOTS[line.color]
            meaning = f"{line.color}: {line.meaning or court.shot_colors[line.color]}"
            lands = f"to {line.lands}" if line.lands else ""
            shots.append([Text(line.text, style), lands, Text(meaning, style)])
        else:
            plain += terminal.wrapped(line.text, indent=2)
    return [*map(Text, plain), *terminal.columns(shots, indent=2)]
