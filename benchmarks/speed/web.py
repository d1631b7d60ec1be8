"""The browser app in Chromium: its first load, and how soon a tap shows on the other screen."""

from random import Random
from statistics import median

from benchmarks.speed.report import Row
from benchmarks.speed.serving import durable_server
from rallylog_client import Client
from tests.replay.page.chromium import chromium
from tests.support.web import WebServer
from tests.web.browsers import PHONE

_MOST_KB, _MOST_MS = 200, 100
_TAPS = 25
_STEP_MS = 1_000  # longer than the app takes to play a step out
_TRANSFERRED = (
    """() => performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"""
)
# Both pages read one machine's clock. A change counts once the frame that has it begins.
_NOTE_TIMES = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (frame) {
        if (frame.includes("MatchService/Tap")) window.sentAt = Date.now();
        send.call(this, frame);
    };
"""
_NOTE_THE_NEXT_CHANGE = """() => {
    window.shownAt = 0;
    const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => (window.shownAt = Date.now()));
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
}"""
_TAP = """async ([key, view, tap]) => {
    const { Connection } = await import("/connection/index.js");
    localStorage.setItem("rallylog.key", key);
    window.server ??= new Connection();
    await server.player();
    await server.command("Tap", view, { tap });
    return sentAt;
}"""


def load_and_taps():
    with (
        durable_server(kind=WebServer) as (server, _),
        Client(server.address) as client,
        chromium() as browser,
    ):
        watcher = browser.new_page(**PHONE, reduced_motion="reduce")
        watcher.goto(server.url, wait_until="networkidle")
        size = watcher.evaluate(_TRANSFERRED) / 1000
        yield Row("the browser app's first load, KB compressed", [size], [_MOST_KB], at_most=1)
        player = browser.new_page()
        player.add_init_script(_NOTE_TIMES)
        player.goto(f"{server.url}icon.svg")
        for game in ("pickleball", "dice-tennis"):
            waits = list(_waits(client, player, watcher, server.url, game))
            name = f"a tap of {game} shows on another screen, ms"
            yield Row(name, [median(waits)], [_MOST_MS], at_most=1)


def _waits(client, player, watcher, url, game):
    view, rng = client.create(game, seed="1").view, Random(1)
    watcher.goto(f"{url}#/match/{view.match}")
    watcher.wait_for_timeout(1_500)
    for _ in range(_TAPS):
        if view.result:
            return
        watcher.evaluate(_NOTE_THE_NEXT_CHANGE)
        seen = {"matchId": view.match, "seq": view.seq, "hash": view.hash}
        sent_at = player.evaluate(_TAP, [client.key, seen, rng.choice(view.legal)])
        yield watcher.wait_for_function("() => shownAt").json_value() - sent_at
        before, view = view, client.view(view)
        watcher.wait_for_timeout((view.step - before.step) * _STEP_MS)
