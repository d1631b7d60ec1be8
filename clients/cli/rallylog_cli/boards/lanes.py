"""A court of lanes in text: a row for each side, with its dice."""

from rich.text import Text

from rallylog_cli import terminal
from rallylog_cli.boards.colors import BALL, LANE, paddle_style
from rallylog_present.toolkit import Court, Scene


def draw(court: Court, scene: Scene, score: Text) -> list[Text]:
    def half(seat: str, row: int) -> Text:
        piles = scene.seats[seat].piles.values()
        held = [f"   {seat}'s {pile.name.lower()}: {pile.faces or 'none'}" for pile in piles]
        return Text.assemble(*[_square(court, scene, cell.name) for cell in court.rows[row]], *held)

    files = terminal.faint("".join(f"{file:^5}" for file in court.files))
    net = Text("═════" * len(court.files), "bold")
    return [score, Text(), files, half("N", 0), net, half("S", 1)]


def _square(court: Court, scene: Scene, name: str) -> Text:
    """Draws a square five columns wide."""
    has_ball = name == scene.ball_square
    if seat := scene.seat_on(name):
        return Text(f"  {seat}{'●' if has_ball else ' '} ", paddle_style(court, seat))
    return Text("  ●  ", f"{BALL} {LANE}") if has_ball else Text("  ·  ", f"grey62 {LANE}")
