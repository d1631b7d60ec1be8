"""Writing a file that a user asked for."""

import os
import secrets
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rallylog_cli.paths import user_path
from rallylog_engine import Reason, Refusal


def is_stdout(path: Path) -> bool:
    return str(path) in ("-", "/dev/stdout", "/dev/fd/1")


def check_is_not_the_source(path: Path, source: str) -> None:
    with suppress(OSError):
        if path.is_file() and path.samefile(user_path(source)):
            raise Refusal(Reason.BAD_FILE, f"{path} is the source. Choose another name to save as.")


def save(path: Path, data: bytes, mode: int | None = None) -> None:
    with saving(path, mode) as file:
        file.write(data)


@contextmanager
def saving(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Writes all or nothing, so that a failure never costs the old file. `-` is stdout."""
    if is_stdout(path):
        yield sys.stdout.buffer
        sys.stdout.flush()
        return
    is_stream = str(path) == "/dev/stderr" or str(path).startswith("/dev/fd/")
    try:
        if is_stream or (path.exists() and not path.is_file()):  # It must not be replaced.
            with path.open("ab") as stream:
                yield stream
        else:
            usual = stat.S_IMODE(path.stat().st_mode) | stat.S_IWUSR if path.exists() else 0o666
            with _replacing(path.resolve(), mode or usual) as draft:
                yield draft
    except OSError as failure:
        raise Refusal(Reason.BAD_FILE, f"Cannot write {path}: {failure.strerror}.") from None


def sync_folder(folder: Path) -> None:
    """Flushes a folder. Until then, the name of a file saved in it may not be on the disk."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _replacing(path: Path, mode: int) -> Iterator[BinaryIO]:
    draft = path.with_name(f".rallylog-{secrets.token_hex(4)}")
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
