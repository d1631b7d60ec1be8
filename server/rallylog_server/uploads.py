"""A file that a client sends. A large one is read by a process of its own.

A thread would not do for that: one call of a parser on 64 MiB keeps every other thread waiting for
a second, and the memory that it took is not given back.
"""

import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from typing import Self

from rallylog_engine import Entry, Refusal, Unavailable
from rallylog_engine.toolkit import KIB, MAX_ARCHIVE_BYTES, MAX_RECORD_BYTES, check_size
from rallylog_server.sharing.heavy import LONG_BYTES
from rallylog_server.sharing.senders import SENDER, UPLOAD_BYTES

Reader = Callable[[bytes], list[Entry]]  # It must survive pickling.

_LONG_RECORD_BYTES = 64 * KIB  # A record takes a twentieth of the bytes of its log.
_ENTRIES_AT_ONCE = 500
_CHILD = "from rallylog_server.uploads import read_for_parent; read_for_parent()"


class Upload:
    """A file on its way in. Open it with `with`, and `add` each piece."""

    def __init__(self, is_record: bool) -> None:
        self.is_record = is_record
        self._data = bytearray()
        self._hash = hashlib.sha256()
        self._sender = SENDER.get()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._sender.release(UPLOAD_BYTES, len(self._data))
        self._data = bytearray()

    @property
    def is_long(self) -> bool:
        return len(self._data) > (_LONG_RECORD_BYTES if self.is_record else LONG_BYTES)

    def digest(self) -> bytes:
        return self._hash.digest()

    def add(self, piece: bytes) -> None:
        limit = MAX_RECORD_BYTES if self.is_record else MAX_ARCHIVE_BYTES
        check_size("The file", len(self._data) + len(piece), limit)
        self._sender.hold(UPLOAD_BYTES, len(piece))
        self._data += piece
        self._hash.update(piece)

    def read_with(self, reader: Reader) -> list[Entry]:
        """This blocks, so call it on a thread."""
        if not self.is_long:
            return reader(bytes(self._data))
        return [entry for page in self._pages_from_child(reader) for entry in page]

    def _pages_from_child(self, reader: Reader) -> Iterator[list[Entry]]:
        # Not `multiprocessing`, which would run the main module of a host program once more.
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _CHILD],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C is the server's to handle.
        ) as child:
            assert child.stdin
            assert child.stdout
            try:
                with child.stdin:
                    pickle.dump(reader, child.stdin)
                    child.stdin.write(self._data)
                while page := pickle.load(child.stdout):
                    if isinstance(page, Exception):
                        raise page
                    yield page
            except (EOFError, BrokenPipeError, pickle.UnpicklingError):
                raise Unavailable("The process that read the file died.") from None


def read_for_parent() -> None:
    """The child's side. It sends pages of entries and then an empty one, or else an exception."""
    os.nice(10)
    reader, answer = pickle.load(sys.stdin.buffer), sys.stdout.buffer
    try:
        entries = reader(sys.stdin.buffer.read())
    except Refusal as refusal:  # As it is, it may have a whole line of steps attached.
        pickle.dump(Refusal(refusal.reason, refusal.message, refusal.legal), answer)
    except Exception as fault:  # Its text could hold a secret.
        pickle.dump(ChildProcessError(type(fault).__name__), answer)
    else:
        for start in range(0, len(entries), _ENTRIES_AT_ONCE):
            pickle.dump(entries[start : start + _ENTRIES_AT_ONCE], answer)
        pickle.dump([], answer)
    answer.flush()
    os._exit(0)  # Freeing a long log would only keep the parent waiting.
