"""The table as one picture: tools, score, board and cards, the story, and the buttons."""

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, NamedTuple

from rich.text import Text
from textual.geometry import Size

from rallylog_arena.toolkit import Snapshot
from rallylog_cli import words
from rallylog_cli.screen import palette
from rallylog_cli.screen.choices import Choice
from rallylog_cli.screen.controls import button_bar, button_rows
from rallylog_cli.screen.games.kit import Kit, Scene
from rallylog_cli.screen.games.names import called
from rallylog_cli.screen.picture import Picture, cut, wrapped
from rallylog_engine.game import SIDE_NAMES, SIDES, side_of

SMALLEST = Size(80, 24)

_ROWS_ABOVE, _ROWS_BELOW = 2, 6
_PANEL_WIDTH = 33
_LONGEST_NAME = 14


class Table(NamedTuple):
    kit: Kit[Any]
    known: Snapshot
    scene: Scene[Any]
    tools: Sequence[Choice]
    story: Callable[[int], str]  # given the room for it
    note: str  # a hint, or the answer to a key
    trouble: str


def draw_table(table: Table, size: Size) -> Picture:
    if size.width < SMALLEST.width or size.height < SMALLEST.height:
        needs = f"The table needs {SMALLEST.width} by {SMALLEST.height}, and this terminal has"
        return Picture(wrapped(Text(f"{needs} {size.width} by {size.height}."), size.width))
    room = Size(size.width, size.height - _ROWS_ABOVE - _ROWS_BELOW)
    middle = _board_and_cards(table, room)
    width = max(middle.width, SMALLEST.width)
    left, spare = (size.width - width) // 2, room.height - len(middle.lines)
    gap, picture = min(spare // 2, 1), Picture()
    picture.paste(button_bar(table.tools, "", width), left, 0)
    picture.paste(Picture([cut(_score(table), width)]), left, 1 + gap)
    picture.paste(middle, (size.width - middle.width) // 2, _ROWS_ABOVE + gap)
    row = _ROWS_ABOVE + len(middle.lines) + 2 * gap
    picture.paste(Picture(_status(table, width)), left, row)
    picture.paste(button_rows(table.scene.prompt.choices, table.scene.cursor, width), left, row + 2)
    picture.paste(Picture(_notes(table, width)), left, row + 4)
    return picture


def _board_and_cards(table: Table, room: Size) -> Picture:
    kit, scene = table.kit, table.scene
    beside = _PANEL_WIDTH + 2 if kit.panel(scene, Size(_PANEL_WIDTH, room.height)) else 0
    picture = kit.board(scene, Size(room.width - beside, room.height))
    if beside:
        panel = Size(min(room.width - picture.width - 2, 2 * _PANEL_WIDTH - 20), len(picture.lines))
        lines = [cut(line, panel.width) for line in kit.panel(scene, panel)]
        for line in lines:
            line.align("left", panel.width)  # so that the board never shifts
        picture.paste(Picture(lines), picture.width + 2, max(panel.height - 1 - len(lines), 0) // 2)
    return picture


def _score(table: Table) -> Text:
    state, line = table.scene.state, Text()
    for side in SIDES:
        name = f" {_name(table.known, side)} "
        line += Text.assemble(
            (name, table.kit.side_style(state, side)), (f" {state.score.of(side)}  ", "bold")
        )
    if state.next and (call := table.kit.call(state)):
        line.append(f" {call}  ", palette.ACCENT)
    created = table.known.summary.created
    if created.clock and (left := words.seconds_left(table.known.now, created.clock)) is not None:
        minutes, seconds = divmod(ceil(left), 60)
        line.append(
            f" {table.known.now.next} {minutes}:{seconds:02} ",
            palette.WARNING if left < 10 else "bold",
        )
    about = created.situation.get("title") or f"to {created.settings['points']}"
    return line.append(f" {about} · {created.match}", palette.FAINT)


def _name(known: Snapshot, side: str) -> str:
    name = SIDE_NAMES[side]
    if label := known.summary.created.labels.get(name.lower()):
        return f"{side} {cut(Text(label), _LONGEST_NAME).plain}"
    if side in map(side_of, known.now.seats):
        return name
    levels = sorted({level for seat, level in known.bots.items() if side_of(seat) == side})
    return f"{name} ({'/'.join(levels)})" if levels else name


def _status(table: Table, width: int) -> list[Text]:
    prompt = table.scene.prompt
    wanted = f"{prompt.wanted or table.kit.game.wanted(table.scene.state)} {prompt.detail}".strip()
    first_word, _, rest = wanted.partition(" ")
    wanted = f"{called(first_word)} {rest}"
    for room in (2 * width - len(wanted) - 12, 0):
        told = table.story(room)
        lines = wrapped(Text.assemble(told, " " * bool(told), (wanted, palette.ACCENT)), width)
        if len(lines) <= 2:
            return lines
    return [cut(Text(told), width), cut(Text(wanted, palette.ACCENT), width)]


def _notes(table: Table, width: int) -> list[Text]:
    prompt = table.scene.prompt
    if loud := table.trouble or table.note:
        return wrapped(Text(loud, palette.WARNING if table.trouble else "bold"), width)[:2]
    choice = prompt.named(table.scene.cursor)
    about = Text(choice.about, palette.WARNING if choice.is_unwise else "") if choice else Text()
    second = (
        Text(prompt.warning, palette.WARNING)
        if prompt.warning
        else Text(prompt.help, palette.FAINT)
    )
    return [cut(about, width), cut(second, width)]
