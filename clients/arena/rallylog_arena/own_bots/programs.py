"""A bot that is a command. docs/duels.md has the protocol that it speaks."""

import json
import os
import select
import shlex
import signal
import subprocess
import threading
import time
from contextlib import suppress

from google.protobuf.json_format import MessageToDict

from rallylog.v1 import view_pb2
from rallylog_arena.own_bots.failures import BotFailed, Failure, how_it_ended, printable, too_slow
from rallylog_arena.own_bots.names import BotName
from rallylog_engine import View
from rallylog_engine.toolkit import quoted
from rallylog_wire import write_view

PROTOCOL = 1

_LONGEST_LINE = 65_536
_LAST_LINES, _LAST_BYTES = 20, 4_000  # of stderr, that are shown with a failure
_LOOK_SECONDS = 0.2  # between looks at a silent program, whose children may hold its stdout open
_SECONDS_TO_LEAVE = 1.0


class Program:
    """A running command. Called with a view, it gives a tap or raises BotFailed.

    It needs no `own_group` in a process whose whole group is killed at the end.
    """

    def __init__(
        self, name: BotName, seconds_to_load: float, seconds_a_tap: float, own_group: bool
    ) -> None:
        self._seconds_a_tap = seconds_a_tap
        self._unread = self._last_words = b""
        self._has_own_group = own_group
        words, pipe = shlex.split(name.text), subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                words,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                cwd=name.folder,
                start_new_session=self._has_own_group,
            )
        except OSError as fault:
            cause = f"could not be started: {fault.filename}: {fault.strerror}."
            raise BotFailed(Failure(printable(cause))) from None
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin, self._process.stdout
        self._answers = select.poll()
        self._answers.register(self._output, select.POLLIN)
        self._relay = threading.Thread(target=self._pass_on_stderr, daemon=True)
        self._relay.start()
        try:
            if self._ask({"protocol": PROTOCOL}, "protocol", seconds_to_load) != PROTOCOL:
                raise self._failed(f"does not speak version {PROTOCOL} of the protocol.")
        except BaseException:
            self.close(0)
            raise

    def __call__(self, view: View) -> str:
        write_view(view, message := view_pb2.View())
        fields = MessageToDict(message, always_print_fields_with_no_presence=True)
        tap = self._ask(fields, "tap", self._seconds_a_tap)
        if not isinstance(tap, str):
            raise self._failed(f"gave the tap {json.dumps(tap)[:40]}, and a tap is a string.")
        return tap

    def close(self, seconds: float = _SECONDS_TO_LEAVE) -> None:
        """Ends the program's input, and kills it if it has not left after these seconds."""
        self._input.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        if self._has_own_group:
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._has_own_group = False
        self._process.kill()
        self._process.wait()
        self._relay.join(_LOOK_SECONDS)
        self._output.close()

    def _ask(self, question: object, member: str, seconds: float) -> object:
        with suppress(BrokenPipeError):  # Its output then tells how it ended.
            self._input.write(json.dumps(question).encode() + b"\n")
        line = self._read_line(seconds)
        try:
            return json.loads(line)[member]
        except (ValueError, LookupError, TypeError, RecursionError):
            said = quoted(line.decode(errors="replace").strip())
            cause = f"wrote {said}, not a JSON object with `{member}`. Print the rest to stderr."
            raise self._failed(cause) from None

    def _read_line(self, seconds: float) -> bytes:
        deadline = time.monotonic() + seconds
        while b"\n" not in self._unread:
            if len(self._unread) > _LONGEST_LINE:
                raise self._failed(f"wrote a line of over {_LONGEST_LINE:,} bytes.")
            if (left := deadline - time.monotonic()) <= 0:
                raise BotFailed(too_slow(seconds, self._last_lines()))
            if self._answers.poll(1000 * min(left, _LOOK_SECONDS)):
                if not (data := self._output.read(_LONGEST_LINE)):
                    raise self._ended()
                self._unread += data
            elif self._process.poll() is not None:
                raise self._ended()
        line, _, self._unread = self._unread.partition(b"\n")
        return line

    def _ended(self) -> BotFailed:
        try:
            return self._failed(how_it_ended(self._process.wait(_SECONDS_TO_LEAVE)))
        except subprocess.TimeoutExpired:
            return self._failed("closed its stdout.")

    def _failed(self, cause: str) -> BotFailed:
        return BotFailed(Failure(printable(cause), self._last_lines()))

    def _last_lines(self) -> str:
        """Ends the program first, so that all that it wrote has arrived."""
        self.close(0)
        return "\n".join(self._last_words.decode(errors="replace").splitlines()[-_LAST_LINES:])

    def _pass_on_stderr(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stderr:
            while data := stderr.read(_LONGEST_LINE):
                self._last_words = (self._last_words + data)[-_LAST_BYTES:]
                with suppress(OSError):
                    os.write(2, data)
