"""The `rallylog` command, run as one user with a data folder of their own."""

import io
import json
import os
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest.mock import patch

import structlog

from rallylog_cli import terminal
from rallylog_cli.main import main
from tests.support.waiting import DEADLINE_SECONDS


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


class User:
    """`user("tap", match, "draw")` runs in this process, which saves starting Python each time."""

    def __init__(self, home, **env):
        self.home = home
        self.env = {n: v for n, v in os.environ.items() if not n.startswith("RALLYLOG_")}
        self.env |= {"RALLYLOG_HOME": str(home), **env}

    def __call__(self, *arguments, status=0):
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in "12")
        terminal.console.cache_clear()
        with (
            patch.dict(os.environ, self.env, clear=True),
            patch.object(sys, "argv", ["rallylog", *map(str, arguments)]),
            redirect_stdout(out),
            redirect_stderr(err),
        ):
            try:
                main()
            except SystemExit as exit:
                ran = Ran(exit.code, *(each.buffer.getvalue().decode() for each in (out, err)))
            finally:
                structlog.reset_defaults()
                terminal.console.cache_clear()
        assert ran.status == status, ran.err + ran.out
        assert "fault in rallylog" not in ran.err
        return ran

    def json(self, *arguments, status=0):
        (line,) = self(*arguments, "--json", status=status).lines
        return line

    def refused(self, *arguments, status=1):
        """What it says on stderr, having printed no result."""
        ran = self(*arguments, status=status)
        assert ran.out == ""
        return ran.err

    def typed(self, line):
        """A command that another one has suggested."""
        program, *arguments = shlex.split(line)
        assert program == "rallylog"
        return self(*arguments)

    def new(self, *arguments):
        return self.json("new", *arguments)["match"]

    def start(self, *arguments, **options):
        """As a process of its own."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [sys.executable, "-m", "rallylog_cli", *map(str, arguments)]
        return subprocess.Popen(command, env=self.env, text=True, **pipes | options)

    def run(self, *arguments):
        return finish(self.start(*arguments))


def finish(process):
    try:
        out, err = process.communicate(timeout=4 * DEADLINE_SECONDS)
    finally:
        process.kill()
    return Ran(process.returncode, out, err)
