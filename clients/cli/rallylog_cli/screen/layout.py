"""The table as one picture: tools, score, board and cards, the story, and the buttons."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual.geometry import Size

from rallylog_arena.toolkit import Snapshot
from rallylog_cli import clocks
from rallylog_cli.boards.colors import paddle_style
from rallylog_cli.screen import lanes, palette, panel, squares
from rallylog_cli.screen.controls import button_bar, button_rows
from rallylog_cli.screen.picture import Picture, cut, wrapped
from rallylog_engine import View
from rallylog_engine.toolkit import SIDE_NAMES, SIDES, side_of
from rallylog_present.toolkit import Choice, Court, Presentation, Prompt

SMALLEST = Size(80, 24)

_ROWS_ABOVE, _ROWS_BELOW = 2, 6
_PANEL_WIDTH, _WIDEST_PANEL = 33, 46
_LONGEST_NAME = 14
_LOW_SECONDS = 10


class Display(NamedTuple):
    """All that the table shows at one moment."""

    known: Snapshot
    view: View  # of the step that is shown
    court: Court
    shown: Presentation
    prompt: Prompt
    cursor: str
    tools: Sequence[Choice]
    story: Callable[[int], str]  # given the room for it
    note: str  # a hint, or the answer to a key
    trouble: str
    why: str = ""  # the reason for a note, which takes the place of the story


def draw_table(display: Display, size: Size) -> Picture:
    if size.width < SMALLEST.width or size.height < SMALLEST.height:
        needs = f"The table needs {SMALLEST.width} by {SMALLEST.height}, and this terminal has"
        return Picture(wrapped(Text(f"{needs} {size.width} by {size.height}."), size.width))
    room = Size(size.width, size.height - _ROWS_ABOVE - _ROWS_BELOW)
    middle = _board_and_cards(display, room)
    width = max(middle.width, SMALLEST.width)
    left, spare = (size.width - width) // 2, room.height - len(middle.lines)
    gap, picture = min(spare // 2, 1), Picture()
    picture.paste(button_bar(display.tools, "", width), left, 0)
    picture.paste(Picture([cut(_score(display), width)]), left, 1 + gap)
    picture.paste(middle, (size.width - middle.width) // 2, _ROWS_ABOVE + gap)
    row = _ROWS_ABOVE + len(middle.lines) + 2 * gap
    picture.paste(Picture(_status(display, width)), left, row)
    picture.paste(button_rows(display.prompt.choices, display.cursor, width), left, row + 2)
    picture.paste(Picture(_notes(display, width)), left, row + 4)
    return picture


def _board_and_cards(display: Display, room: Size) -> Picture:
    court, scene, to_tap = display.court, display.shown.scene, display.view.next
    if court.layout == "lanes":
        return lanes.draw(court, scene, display.prompt, display.cursor, room, to_tap)
    left = Size(room.width - _PANEL_WIDTH - 2, room.height)
    picture = squares.draw(court, scene, display.prompt, display.cursor, left)
    right = Size(min(room.width - picture.width - 2, _WIDEST_PANEL), len(picture.lines))
    lines = [cut(line, right.width) for line in panel.lines(court, scene, right, to_tap)]
    for line in lines:
        line.align("left", right.width)  # so that the board never shifts
    picture.paste(Picture(lines), picture.width + 2, max(right.height - 1 - len(lines), 0) // 2)
    return picture


def _score(display: Display) -> Text:
    line = Text()
    for side in SIDES:
        line.append(f" {_name(display.known, side)} ", paddle_style(display.court, side))
        line.append(f" {display.view.score.of(side)}  ", "bold")
        line.append(_time_left(display.known, side))
    if call := display.shown.scene.call:
        line.append(f" {call}  ", palette.ACCENT)
    created = display.known.summary.created
    if (clock := display.known.now.clock) and clock.paused:
        line.append(" Paused ", palette.WARNING)
    about = created.situation.get("title") or f"to {created.settings['points']}"
    return line.append(f" {about} · {created.match}", palette.FAINT)


def _time_left(known: Snapshot, side: str) -> Text:
    """Both banks are always shown, and seconds a tap only for the side that is to tap."""
    now, created = known.now, known.summary.created
    is_to_tap = side_of(now.next or "*") == side
    if not (created.bank or (created.clock and is_to_tap)):
        return Text()
    left = clocks.seconds_left(now, side)
    style = palette.WARNING if left < _LOW_SECONDS else "bold" if is_to_tap else palette.FAINT
    return Text(f"{'▸' if is_to_tap and now.deadline else ' '} {clocks.time_text(left)}  ", style)


def _name(known: Snapshot, side: str) -> str:
    name = SIDE_NAMES[side]
    if label := known.summary.created.labels.get(name.lower()):
        return f"{side} {cut(Text(label), _LONGEST_NAME).plain}"
    if side in map(side_of, known.now.seats):
        return name
    levels = sorted({level for seat, level in known.bots.items() if side_of(seat) == side})
    return f"{name} ({'/'.join(levels)})" if levels else name


def _status(display: Display, width: int) -> list[Text]:
    if display.why:
        first, *rest = wrapped(Text(display.why), width)
        return [first, cut(Text(" ".join(line.plain.strip() for line in rest)), width)]
    prompt = display.prompt
    wanted = f"{prompt.wanted or display.shown.wanted} {prompt.detail}".strip()
    for room in (2 * width - len(wanted) - 12, 0):
        told = display.story(room)
        lines = wrapped(Text.assemble(told, " " * bool(told), (wanted, palette.ACCENT)), width)
        if len(lines) <= 2:
            return lines
    return [cut(Text(told), width), cut(Text(wanted, palette.ACCENT), width)]


def _notes(display: Display, width: int) -> list[Text]:
    prompt = display.prompt
    if loud := display.trouble or display.note:
        return wrapped(Text(loud, palette.WARNING if display.trouble else "bold"), width)[:2]
    choice = prompt.named(display.cursor)
    about = Text(choice.about, palette.WARNING if choice.is_unwise else "") if choice else Text()
    second = (
        Text(prompt.warning, palette.WARNING)
        if prompt.warning
        else Text(prompt.help, palette.FAINT)
    )
    return [cut(about, width), cut(second, width)]
