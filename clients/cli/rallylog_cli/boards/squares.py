"""A court of squares in text, with the cards beside it."""

from collections.abc import Collection, Iterator
from itertools import zip_longest

from rich.text import Text

from rallylog_cli import terminal
from rallylog_cli.boards.colors import BALL, GROUNDS, paddle_style
from rallylog_present.toolkit import Cell, Court, Pile, Scene

_PANEL_WIDTH = 33  # what is left of 80 columns beside the widest court
_LEGEND = "● ball  • its path  ◦ token  + legal"
_GROUND_NAMES = {"kitchen": "kitchen", "back-rows": "back rows"}


def draw(court: Court, scene: Scene, score: Text, legal: Collection[str]) -> list[Text]:
    rows = list(_rows(court, scene, legal))
    width = max(row.cell_len for row in rows)
    panel = [
        part
        for line in _panel(court, scene, score)
        for part in line.wrap(terminal.console(), _PANEL_WIDTH)
    ]
    lines = [
        Text.assemble(left, " " * (width - left.cell_len + 2), right)
        for left, right in zip_longest(rows, panel, fillvalue=Text())
    ]
    grounds = {cell.ground for row in court.rows for cell in row}
    signs = [f"{GROUNDS[g].sign} {name}" for g, name in _GROUND_NAMES.items() if g in grounds]
    return [*lines, terminal.faint("  ".join([_LEGEND, *signs]))]


def square(court: Court, scene: Scene, cell: Cell, is_legal: bool = False) -> Text:
    """Draws a square three columns wide."""
    sign, background, _ = GROUNDS[cell.ground]
    has_ball, has_token = cell.name == scene.ball_square, cell.name in scene.token_squares
    if seat := scene.seat_on(cell.name):
        beside = "●" if has_ball else "◦" if has_token else " "
        return Text(f"{seat:>2}{beside}", paddle_style(court, seat))
    if has_ball:
        return Text(" ●◦" if has_token else " ● ", f"{BALL} {background}")
    if has_token or is_legal:
        return Text(" ◦ " if has_token else " + ", f"bold grey100 {background}")
    if cell.name in scene.path:
        return Text(" • ", f"yellow1 {background}")
    return Text(f" {sign} ", f"grey62 {background}")


def _rows(court: Court, scene: Scene, legal: Collection[str]) -> Iterator[Text]:
    files = terminal.faint("   " + "".join(f"{file:^3}" for file in court.files))
    yield files
    for number, (rank, row) in enumerate(zip(court.ranks, court.rows, strict=True)):
        if number == len(court.rows) // 2:
            yield Text.assemble("   ", ("═══" * len(row), "bold"))
        squares = [square(court, scene, cell, cell.name in legal) for cell in row]
        yield Text.assemble((f"{rank:>2} ", "dim"), *squares)
    yield files


def _panel(court: Court, scene: Scene, score: Text) -> Iterator[Text]:
    yield score
    yield from map(Text, filter(None, (scene.conditions, scene.total, scene.distance)))
    yield Text()
    for name, seat in sorted(scene.seats.items()):
        yield Text.assemble((f"{name:>2} ", paddle_style(court, name)), " ", seat.role)
        for pile in seat.hands:
            yield Text(f"    {pile.name.lower()} {pile.faces or 'empty'}")
        yield terminal.faint("    " + ", ".join([*map(deck_size, seat.decks), *seat.notes]))


def deck_size(deck: Pile) -> str:
    return f"{deck.name.lower()} {len(deck.faces.split())}"
