"""A table as a Parquet file. It needs pyarrow, which is the extra `parquet`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from rallylog_cli.saving import saving
from rallylog_engine import Reason, Refusal

ROWS_IN_A_GROUP = 50_000  # They wait in memory until they are written.


@contextmanager
def writing_parquet(
    path: Path, columns: Mapping[str, type]
) -> Iterator[Callable[[Iterable[Sequence[object]]], None]]:
    """Gives a function that adds rows. The file is replaced only if all goes well."""
    try:
        import pyarrow as arrow
        from pyarrow.parquet import ParquetWriter
    except ImportError:
        raise Refusal(
            Reason.BAD_REQUEST,
            "Parquet needs pyarrow, which is the extra `parquet`. In rallylog's folder, run "
            "`pip install '.[parquet]'`, or `make .venv/installed-dev` if you use its .venv. "
            "CSV needs nothing more.",
        ) from None

    types = {
        str: arrow.string(),
        int: arrow.int64(),
        bool: arrow.bool_(),
        datetime: arrow.timestamp("us", tz="UTC"),
    }
    schema = arrow.schema([(name, types[kind]) for name, kind in columns.items()])
    waiting: list[Sequence[object]] = []

    with saving(path) as file, ParquetWriter(file, schema) as writer:

        def write_group() -> None:
            values = [list(column) for column in zip(*waiting, strict=True)]
            writer.write_table(arrow.table(values, schema=schema))
            waiting.clear()

        def write(rows: Iterable[Sequence[object]]) -> None:
            waiting.extend(rows)
            if len(waiting) >= ROWS_IN_A_GROUP:
                write_group()

        yield write
        if waiting:
            write_group()
