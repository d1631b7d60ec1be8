import pytest
from playwright.sync_api import expect

from tests.replay.page.chromium import chromium
from tests.support.command import User
from tests.support.waiting import DEADLINE_SECONDS

expect.set_options(timeout=DEADLINE_SECONDS * 1000)


# Not for the session: Playwright keeps an event loop running, and asyncio tests need their own.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML from a file. The test fails if the page logs anything or asks for anything."""
    contexts, trouble = [], []

    def visit(html, link="", **options):
        path = tmp_path / f"page-{len(contexts)}.html"
        path.write_text(html, encoding="utf-8")
        # Without motion, Playwright need not wait for things to settle.
        options = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"} | options
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.trouble = trouble
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error.stack))
        page.on("request", lambda sent: sent.is_navigation_request() or trouble.append(sent.url))
        page.goto(path.as_uri() + link)
        # The script unzips its data first, which the page's `load` does not wait for.
        if 'id="board"' in html:
            page.wait_for_selector(".said")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not trouble


@pytest.fixture
def me(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return User(tmp_path / "home")
