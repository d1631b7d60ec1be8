"""The app's connection modules, in a page that has nothing else."""

import pytest

from rallylog_client import Client
from tests.support.web import WebServer
from tests.web.browsers import CLUB, Browsers, serious_faults

EMPTY_PAGE = "connection/keys.js"  # Any file will do, as long as it starts no app.
CONNECT = """async () => {
    window.modules = await import("/connection/index.js");
    window.server = new modules.Connection();
    window.updates = [];
    window.follow = (id) => server.follow(id, (update) => updates.push(update), console.error);
}"""
CREATE = """async (game) => {
    const { view } = await server.call("CreateMatch", { game, seed: "7" });
    follow(view.matchId);
    return view.matchId;
}"""
TAP = """() => {
    const { view } = updates.at(-1);
    return server.command("Tap", view, { tap: view.legal[0] }).catch((refusal) => refusal.reason);
}"""


def connected(page):
    page.evaluate(CONNECT)
    return page


def wait(page, condition):
    page.wait_for_function(f"() => {condition}")


def started(browsers, game="pickleball"):
    page = connected(browsers.open(EMPTY_PAGE))
    match = page.evaluate(CREATE, game)
    wait(page, "updates.length")
    return page, match


def step_of(server, match):
    with Client(server.address) as client:
        return client.view(match).step


def test_a_browser_makes_its_key_outside_a_secure_context_and_a_link_moves_it(browsers):
    phone, laptop = (connected(browsers.open(EMPTY_PAGE)) for _ in range(2))
    assert phone.evaluate("isSecureContext") is False
    me = phone.evaluate("server.player()")
    assert laptop.evaluate("server.player()") != me
    other_tab = connected(browsers.another_tab(laptop, EMPTY_PAGE))
    laptop.evaluate("key => server.useKey(key)", phone.evaluate("server.key"))
    assert laptop.evaluate("server.player()") == me
    assert other_tab.evaluate("server.player()") == me
    phone.reload()
    assert connected(phone).evaluate("server.player()") == me


def test_a_tap_and_its_draws_come_step_by_step_and_a_selection_has_a_prompt(browsers):
    page, _ = started(browsers, "dice-tennis")
    picked = page.evaluate("""async () => {
        const { view } = updates[0];
        const die = view.presentation.prompt.choices.find((choice) => choice.name === "die 2");
        return await server.prompt(view, { selection: die.selection });
    }""")
    assert picked["picked"] == ["die 2"]
    page.evaluate(
        "tap => server.command('Tap', updates[0].view, { tap })", picked["choices"][0]["tap"]
    )
    wait(page, "updates.length === 3")
    first, tap, roll = page.evaluate("updates")
    assert [each["kind"] for each in (first, tap, roll)] == ["start", "step", "step"]
    assert (tap["latest"], roll["latest"], roll["view"]["by"]) == (False, True, "*")
    assert "prompt" in roll["view"]["presentation"]
    assert roll["court"]["layout"] == "lanes"


def test_a_tap_made_while_the_server_is_down_counts_once_even_after_a_reload(browsers, server):
    page, match = started(browsers)
    watcher = connected(browsers.open(EMPTY_PAGE))
    watcher.evaluate("id => void follow(id)", match)
    wait(watcher, "updates.length")
    tabs = [browsers.another_tab(page, EMPTY_PAGE) for _ in range(2)]
    server.kill()
    wait(page, "server.status === 'reconnecting'")
    page.evaluate(f"void ({TAP})()")
    page.close()
    server.start()
    for tab in tabs:
        connected(tab)
    wait(watcher, "updates.length === 2 && server.status === 'online'")
    wait(tabs[0], "localStorage.length === 1")  # the key alone
    assert step_of(server, match) == 1


def test_two_tabs_that_tap_on_the_same_view_make_one_tap(browsers, server):
    page, match = started(browsers)
    other = connected(browsers.another_tab(page, EMPTY_PAGE))
    other.evaluate("id => void follow(id)", match)
    wait(other, "updates.length")
    assert page.evaluate(TAP) is None
    wait(other, "updates.length === 2")
    other.evaluate("updates.pop()")
    assert other.evaluate(TAP) == "REASON_STALE"
    assert step_of(server, match) == 1


def test_a_socket_that_only_looks_open_is_given_up_and_no_tap_is_doubled(browsers, server):
    page, match = started(browsers)
    # The tap goes out, and nothing comes back on that socket.
    page.evaluate("""() => {
        const send = WebSocket.prototype.send;
        WebSocket.prototype.send = function (frame) {
            WebSocket.prototype.send = send;
            this.onmessage = null;
            this.send(frame);
        };
        window.statuses = [];
        server.onStatus((status) => statuses.push(status));
    }""")
    assert page.evaluate(TAP) is None
    wait(page, "updates.length === 2")
    assert page.evaluate("statuses") == ["reconnecting", "online"]
    assert step_of(server, match) == 1


def test_a_locked_server_answers_once_it_has_its_access_key(browser, sqlite_url):
    options = "--web-host", CLUB, "--access-key", "sesame"
    with WebServer(sqlite_url, *options) as server, Browsers(browser, server.url) as browsers:
        page = connected(browsers.open(EMPTY_PAGE))
        page.evaluate("void (window.games = server.call('ListGames', {}))")
        wait(page, "server.status === 'locked'")
        page.evaluate("server.useAccessKey('sesame')")
        assert len(page.evaluate("games")["guides"]) == 2


def test_a_qr_code_is_a_picture_with_a_name(browsers):
    page = connected(browsers.open(EMPTY_PAGE))
    page.evaluate("async () => document.body.append(await modules.qrCode(server, location.href))")
    assert page.get_by_role("img", name="QR code").get_attribute("viewBox") == "0 0 37 37"
    assert not [fault for fault in serious_faults(page) if "svg" in fault]
    with pytest.raises(Exception, match="needs a `link`"):
        page.evaluate("modules.qrCode(server, '')")
