"""A server with the web edge, as a process of its own."""

from urllib.parse import urlsplit

from tests.support.processes import ServerProcess
from tests.support.waiting import until


class WebServer(ServerProcess):
    """It serves the app at `url`. A restart keeps that port too."""

    def __init__(self, store_url, *options, **more):
        super().__init__(store_url, *options, "--web", "127.0.0.1:0", **more)
        self.url = ""

    def start(self):
        super().start()
        until(lambda: self._stdout.read_text().count("\n") == 2)
        self.url = self._stdout.read_text().splitlines()[1].removeprefix("web on ")
        self._command[-1] = urlsplit(self.url).netloc
