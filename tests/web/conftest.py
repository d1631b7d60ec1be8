"""A server with the web edge, and real browsers that reach it as a club's phones do."""

import pytest
from playwright.sync_api import expect

from tests.replay.page.chromium import chromium
from tests.support.waiting import DEADLINE_SECONDS
from tests.support.web import WebServer
from tests.web.browsers import CLUB, Browsers

expect.set_options(timeout=DEADLINE_SECONDS * 1000)


# Not for the session: Playwright keeps an event loop running, and asyncio tests need their own.
@pytest.fixture(scope="module")
def browser():
    with chromium(f"--host-resolver-rules=MAP {CLUB} 127.0.0.1", "--no-proxy-server") as running:
        yield running


@pytest.fixture
def server(sqlite_url):
    """`server.restart()` kills it and starts it again. `server.address` is for the SDK."""
    with WebServer(sqlite_url, "--web-host", CLUB, "--analysis-workers", "1") as running:
        yield running


@pytest.fixture
def browsers(browser, server):
    """The test fails if a page throws an error, or breaks the content security policy."""
    with Browsers(browser, server.url) as opened:
        yield opened
    assert opened.trouble == []
