"""Every CSV that a command writes. A file opens rightly in Excel, and users' text stays text."""

import csv
import io
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from rallylog_cli.failures import WrongUsage
from rallylog_cli.saving import check_is_not_the_source, is_stdout, saving
from rallylog_cli.terminal import safe

Rows = Iterable[Sequence[object]]

CsvFileOption = Annotated[
    Path | None,
    typer.Option(
        "--output", "-o", metavar="FILE", help="Save the rows of --csv as a file for a spreadsheet."
    ),
]


def csv_file_for(
    as_csv: bool, output: Path | None, as_json: bool, sources: Iterable[str] = ()
) -> Path | None:
    """Gives where a command's options send its CSV, or None if they ask for none."""
    if as_json and (as_csv or output):
        raise WrongUsage(f"Give --json or {'--csv' if as_csv else '--output'}, not both.")
    if output is None:
        return Path("-") if as_csv else None
    for source in sources:
        check_is_not_the_source(output, source)
    return output


@contextmanager
def writing_csv(path: Path) -> Iterator[Callable[[Rows], None]]:
    """Gives a function that adds rows. A file is replaced only if all goes well."""
    if is_stdout(path):
        yield _print
        return
    with saving(path) as file:
        # Without this mark, Excel reads the file in the machine's own code page and garbles
        # accents. Stdout has none, since it would get in the way of the next program in a pipe.
        file.write(BOM_UTF8)

        def write(rows: Rows) -> None:
            file.write(_text(rows, line_end="\r\n").encode())

        yield write


def _print(rows: Rows) -> None:
    sys.stdout.write(_text(rows, line_end="\n"))
    sys.stdout.flush()


def _text(rows: Rows, line_end: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    match value:
        case str():
            # A spreadsheet would run text that starts like a formula, so that gets an apostrophe.
            is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
            return f"'{safe(value)}" if is_formula else safe(value)
        case float():
            return round(value, 6)
        case datetime():
            # Excel takes a time with a zone for text.
            return value.astimezone(UTC).replace(tzinfo=None).isoformat(" ", "seconds")
        case _:
            return value
