"""All that the commands print. Users' text stays text: no markup, and no escape codes."""

import json
import re
import shlex
import sys
import textwrap
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import msgspec
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

Line = str | Text

_QUIET_SECONDS = 2

# Control codes, and those that reorder or break a line. One character each, so styles stay put.
_UNSAFE = re.compile("[\0-\t\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def safe(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


@cache
def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def _write(lines: Iterable[Line], stderr: bool) -> None:
    stream = sys.stderr if stderr else sys.stdout
    for line in lines:
        if isinstance(line, Text) and console(stderr).is_terminal:
            line.plain = safe(line.plain)
            console(stderr).print(line)
        else:
            stream.write(safe(str(line)).rstrip(" ") + "\n")
    stream.flush()


def say(*lines: Line) -> None:
    """Prints a result, on stdout."""
    _write(lines or [""], stderr=False)


def tell(*lines: Line) -> None:
    """Prints progress, a warning or an error, on stderr."""
    _write(lines, stderr=True)


def say_json(*values: object) -> None:
    """Prints one object a line, in ASCII, so that no terminal takes a label for a command."""
    for value in values:
        text = json.dumps(msgspec.to_builtins(value, str_keys=True))
        sys.stdout.write(text.replace("\x7f", "\\u007f") + "\n")
    sys.stdout.flush()


@contextmanager
def progress(what: str, so_far: Callable[[], str] = str) -> Iterator[Callable[[float], None]]:
    """Shows a bar on a terminal. Elsewhere it prints a line now and then, as a sign of life."""
    if console(stderr=True).is_terminal:
        from rich.progress import Progress

        with Progress(console=console(stderr=True), transient=True) as bar:
            task = bar.add_task(what, total=1)
            yield lambda share: bar.update(task, completed=share, description=f"{what} {so_far()}")
        return
    last = time.monotonic()

    def now_and_then(share: float) -> None:
        nonlocal last
        if time.monotonic() - last > _QUIET_SECONDS:
            last = time.monotonic()
            tell(f"{what}: {share:.0%}  {so_far()}")

    yield now_and_then


def heading(text: str) -> Text:
    return Text(text, "bold")


def faint(text: str) -> Text:
    return Text(text, "dim")


def wrapped(text: str, indent: int = 0, width: int = 80) -> list[str]:
    return textwrap.wrap(text, width, initial_indent=" " * indent, subsequent_indent=" " * indent)


def command_line(*words: object) -> str:
    return shlex.join(["rallylog", *map(str, words)])


def columns(
    rows: Iterable[Sequence[Line]], right: Sequence[int] = (), indent: int = 0
) -> list[Text]:
    """Lines up the rows' cells. Nothing is cut or wrapped, so the output can be searched."""
    table = [[Text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    widths = [max(cell_len(cell.plain) for cell in column) for column in zip(*table, strict=True)]
    lines = []
    for row in table:
        line = Text(" " * indent)
        for number, (cell, width) in enumerate(zip(row, widths, strict=True)):
            gap = " " * (width - cell_len(cell.plain))
            line += (
                Text.assemble(gap, cell, "  ")
                if number in right
                else Text.assemble(cell, gap, "  ")
            )
        line.rstrip()
        lines.append(line)
    return lines
