"""A server answers at every route of the baseline, and the app knows every link of it."""

import pytest

from tests.promises.interface import baseline
from tests.replay.page.chromium import chromium
from tests.support.web import WebClient, WebServer

NO_SUCH_CALL = "/rallylog.v1.MatchService/Juggle"


def promised(verb):
    found = [line.removeprefix(f"{verb} ") for line in baseline() if line.startswith(f"{verb} ")]
    assert found
    return sorted(found)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with WebServer(f"sqlite:///{tmp_path_factory.mktemp('addresses') / 'store.db'}") as server:
        yield server.url


async def test_every_route_is_served(url):
    """A field that no request has is refused once the call is found, so that none does any work."""
    async with WebClient(url, "a-key-that-is-long-enough") as web, web.socket() as socket:
        assert "welcome" in socket.greeting
        async with web.session.get(url) as page:
            assert (page.status, page.content_type) == (200, "text/html")

        async def post(path):
            return (await web.post(path, {"noSuchField": 1}))[1]["message"]

        async def call(path):
            await socket.call(1, path, {"noSuchField": 1})
            return (await socket.read())["error"]["message"]

        for ask, verb in ((post, "POST"), (call, "CALL")):
            assert "There is no call" in await ask(NO_SUCH_CALL)
            for path in promised(verb):
                assert "noSuchField" in await ask(path), path


def test_every_link_leads_to_its_screen(url):
    """The links name no real match, so most of the screens say that they cannot find it."""
    with chromium() as browser:
        page = browser.new_page()

        def is_known(link):
            before = page.evaluate_handle("document.querySelector('#screen > *')")
            page.evaluate("link => { location.hash = link; }", link)
            page.wait_for_function("old => !old.isConnected", arg=before)
            return "There is nothing at this address" not in page.inner_text("#screen")

        page.goto(f"{url}#/juggle")
        page.get_by_text("There is nothing at this address").wait_for()
        assert [link for link in promised("LINK") if not is_known(link)] == []
