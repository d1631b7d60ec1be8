"""People's browsers, and what axe finds in a page."""

from pathlib import Path

from tests.support.waiting import DEADLINE_SECONDS

# By this name a page is not in a secure context, as on a club's network. Loopback would hide that.
CLUB = "club.test"
PHONE = {"viewport": {"width": 375, "height": 553}, "has_touch": True, "is_mobile": True}
_AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"


class Browsers:
    def __init__(self, browser, url):
        self.url = url.replace("127.0.0.1", CLUB)
        self.trouble = []
        self.frames = {}  # by page: the text of each WebSocket frame that it was sent
        self._browser = browser
        self._contexts = []

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for context in self._contexts:
            context.close()

    def open(self, link="", **options):
        """Opens a new person's browser, with a key of its own. `link` may be a whole URL."""
        context = self._browser.new_context(**{"reduced_motion": "reduce"} | options)
        context.set_default_timeout(DEADLINE_SECONDS * 1000)
        self._contexts.append(context)
        return self._tab(context, link)

    def another_tab(self, page, link=""):
        return self._tab(page.context, link)

    def _tab(self, context, link):
        page = context.new_page()
        frames = self.frames[page] = []
        page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(f)))
        page.on("pageerror", lambda error: self.trouble.append(error.stack or error.message))
        page.on("console", self._note)
        page.goto(link if "://" in link else self.url + link)
        return page

    def _note(self, message):
        if "Content Security Policy" in message.text:
            self.trouble.append(message.text)


def serious_faults(page):
    """Gives what axe finds serious or critical, each with the elements that it is in."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text("utf-8"))
    found = page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")["violations"]
    return [
        f"{fault['help']}: {[node['html'] for node in fault['nodes']]}"
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]
