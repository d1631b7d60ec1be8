"""Writing a file that a user asked for."""

import os
import secrets
import sys
from pathlib import Path

from rallylog_engine import Reason, Refusal


def save(path: Path, data: bytes) -> None:
    """All or nothing, so that a failure never costs the file that was there. `-` is stdout."""
    if str(path) == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.flush()
        return
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
        else:
            _replace(path.expanduser().resolve(), data)
    except OSError as failure:
        raise Refusal(Reason.BAD_FILE, f"Cannot write {path}: {failure.strerror}.") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".rallylog-{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
