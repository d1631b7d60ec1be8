"""Writing a file that a user asked for."""

import os
import secrets
import sys
from pathlib import Path

from rallylog_engine import Reason, Refusal


def save(path: Path, data: bytes, mode: int = 0o666) -> None:
    """All or nothing, so that a failure never costs the file that was there. `-` is stdout."""
    if str(path) == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
        else:
            _replace(path.expanduser().resolve(), data, mode)
    except OSError as failure:
        raise Refusal(Reason.BAD_FILE, f"Cannot write {path}: {failure.strerror}.") from None


def sync_folder(folder: Path) -> None:
    """A saved file's name is on the disk only after this."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _replace(path: Path, data: bytes, mode: int) -> None:
    draft = path.with_name(f".rallylog-{secrets.token_hex(4)}")
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
