"""`rallylog table`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from rallylog_cli import terminal
from rallylog_cli.connecting import Where
from rallylog_cli.failures import REFUSED, WrongUsage
from rallylog_cli.filter_options import FilterOptions
from rallylog_cli.parquet import writing_parquet
from rallylog_cli.saving import check_is_not_the_source, is_stdout
from rallylog_cli.selecting import Selection
from rallylog_cli.showing import JsonOption
from rallylog_cli.sources import PartialOption
from rallylog_cli.spreadsheets import Rows, writing_csv
from rallylog_engine.toolkit import counted
from rallylog_replay.toolkit import COLUMNS, TableKind, rows_of

TableFormat = Literal["csv", "parquet"]
_FORMATS: dict[str, TableFormat] = {".csv": "csv", ".parquet": "parquet"}


def table(
    kind: Annotated[
        TableKind, typer.Argument(metavar="games|rallies|steps", help="What a row stands for.")
    ],
    output: Annotated[
        Path,
        typer.Option(
            "--output", "-o", metavar="FILE", help="FILE.csv or FILE.parquet; - prints CSV."
        ),
    ],
    filters: FilterOptions,
    where: Where,
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SOURCE]...",
            help="Match ids, records, archives, and folders of them such as a backup.  "
            "[default: every match]",
        ),
    ] = None,
    format: Annotated[
        TableFormat | None, typer.Option(help="[default: by the file's name]")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, metavar="N", help="Only the newest N matches, or the first N of the SOURCEs."
        ),
    ] = None,
    partial: PartialOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write many matches as one table, for a spreadsheet, pandas or DuckDB."""
    format = format or ("csv" if is_stdout(output) else _FORMATS.get(output.suffix.lower()))
    if format is None:
        raise WrongUsage("Name the file NAME.csv or NAME.parquet, or give --format.")
    if as_json and is_stdout(output):
        raise WrongUsage("The table goes to stdout, so --json cannot.")
    for name in names or []:
        check_is_not_the_source(output, name)

    matches = rows = 0
    with (
        Selection(names or [], filters, where, partial) as selection,
        _writing(output, format, COLUMNS[kind]) as write,
    ):
        for match in selection:
            with selection.leaving_out_on_failure(match.source):
                new_rows = rows_of(kind, match)
                write(new_rows)
                matches, rows = matches + 1, rows + len(new_rows)
            if matches == limit:
                break
        if selection.left_out and not matches:
            terminal.tell("No match could be read, so no table was saved.")
            raise typer.Exit(REFUSED)

    left_out = selection.left_out
    if as_json:
        terminal.say_json(
            {"file": str(output), "rows": rows, "matches": matches, "left_out": left_out}
        )
    elif not is_stdout(output):
        terminal.say(f"Saved {counted(rows, 'row')} from {_matches(matches)} as {output}.")
    if left_out:
        terminal.tell(f"The table lacks {_matches(len(left_out))}, named above.")
        raise typer.Exit(REFUSED)


def _matches(count: int) -> str:
    return counted(count, "match", "matches")


@contextmanager
def _writing(
    path: Path, format: TableFormat, columns: dict[str, type]
) -> Iterator[Callable[[Rows], None]]:
    if format == "parquet":
        with writing_parquet(path, columns) as write:
            yield write
    else:
        with writing_csv(path) as write:
            write([list(columns)])
            yield write
