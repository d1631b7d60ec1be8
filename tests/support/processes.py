"""`rallylog serve` as a process of its own, to stop, kill and start again."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.waiting import DEADLINE_SECONDS, until


class ServerProcess:
    """`with ServerProcess(store_url) as server:` serves on `server.address` until the block ends.

    A restart keeps the port, so that clients find the server again.
    """

    def __init__(self, store_url, *options, env=None, module="rallylog_cli"):
        self.address = "127.0.0.1:0"
        self._command = [sys.executable, "-m", module, "serve", "--store", store_url]
        self._command += options
        self._folder = tempfile.TemporaryDirectory(prefix="rallylog-server-")
        self._stdout = Path(self._folder.name, "stdout")
        self._stderr = Path(self._folder.name, "stderr")
        self._env = os.environ | {"RALLYLOG_HOME": self._folder.name} | (env or {})
        self._process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        if self._process:
            self.kill()
        self._folder.cleanup()

    def launch(self):
        """Start without waiting, so that several servers can start at once."""
        with self._stdout.open("w") as stdout, self._stderr.open("a") as stderr:
            self._process = subprocess.Popen(
                [*self._command, "--listen", self.address],
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                env=self._env,
            )

    def start(self):
        """Returns once the server listens."""
        if not self.is_running:
            self.launch()
        until(lambda: self._stdout.read_text().endswith("\n") or not self.is_running)
        said = self._stdout.read_text()
        assert said.startswith("listening on "), f"The server did not start:\n{self.stderr}"
        self.address = said.split()[2]

    def kill(self):
        """`kill -9`."""
        self._end(signal.SIGKILL)

    def terminate(self):
        """SIGTERM. Returns the exit status."""
        return self._end(signal.SIGTERM)

    def restart(self):
        """`kill -9` if it still runs, then start on the same port."""
        self.kill()
        self.start()

    @property
    def pid(self):
        return self._process.pid

    @property
    def is_running(self):
        return self._process is not None and self._process.poll() is None

    @property
    def stderr(self):
        """Of every run so far."""
        return self._stderr.read_text()

    @property
    def logs(self):
        return [json.loads(line) for line in self.stderr.splitlines()]

    def _end(self, number):
        self._process.send_signal(number)
        return self._process.wait(DEADLINE_SECONDS)
