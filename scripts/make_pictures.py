"""Takes the manual's pictures of the real app, the real screen and the real page.

python -m scripts.make_pictures
"""

import asyncio
import base64
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rallylog_arena.house import HouseBots
from rallylog_cli.connecting import Where
from rallylog_client import Client
from rallylog_engine.game import side_of
from rallylog_replay import read_record
from tests.cli.screen.player import at_the_screen
from tests.replay.page.chromium import chromium
from tests.support.records import SAMPLES
from tests.support.web import WebServer
from tests.web.browsers import PHONE
from tests.web.playing import choice, make, prefer

IMAGES = Path(__file__).parent.parent / "docs" / "images"
SAMPLE = SAMPLES / "advanced-doubles.rally"


def colorful_step() -> int:
    """Where South aims with the most kinds of shot on offer, at the longest range."""
    record = read_record(SAMPLE.read_bytes()).opening

    def interest(step) -> tuple[int, int]:
        aims = record.setup.game.aims(step.state)
        return len({aim.color for aim in aims}), max((len(aim.path) for aim in aims), default=0)

    souths = [step for step in record.line.since(300) if side_of(step.state.next or "N") == "S"]
    return max(souths, key=interest).number


async def screen_svg(step: int) -> str:
    with Where().connect() as client:
        made = client.branch_file(SAMPLE.read_bytes(), "record", at=step, seats=["S1", "S2"])
        HouseBots(client).seat(made, dict.fromkeys(made.invites, "strong"))
    async with at_the_screen(match=made.match, size=(110, 38)) as player:
        await player.sees("Click a path")
        return player.app.export_screenshot(title="rallylog")


def take_app_picture(browser, step: int, store: Path) -> None:
    """A desktop and a phone, side by side."""
    with WebServer(f"sqlite:///{store}") as server, Client(server.address) as client:
        seating = {
            "seats": [],
            "invites": {"S": "one code for both seats"},
            "bots": {"N": "strong"},
        }
        doubles = client.branch_file(SAMPLE.read_bytes(), "record", at=step, **seating)
        desktop = browser.new_page(viewport={"width": 1120, "height": 680})
        desktop.goto(f"{server.url}#/join/{doubles.match}/{doubles.invites['S1'].code}")
        choice(desktop, "aim straight").wait_for()

        singles = client.create("pickleball", seats=[], seed="lesson-1366")
        south, north = (
            browser.new_page(
                **PHONE | {"viewport": {"width": 375, "height": 680}}, color_scheme="dark"
            )
            for _ in "SN"
        )
        for page, invite in zip((south, north), map(singles.invites.get, "SN"), strict=True):
            page.goto(f"{server.url}#/join/{singles.match}/{invite.code}")
            prefer(page)
        make(south, "stand h1")
        make(north, "stand e12")
        for tap in ("finesse 4", "draw", "hold", "move g3"):
            make(south, tap)
        for tap in ("finesse 3", "draw", "aim straight", "move d11"):
            make(north, tap)
        choice(south, "finesse 2").tap()
        shots = [page.screenshot(animations="disabled") for page in (desktop, south)]

    look = "margin: 6px; border: 5px solid #18222d; border-radius: 20px; vertical-align: top"
    sources = [f"data:image/png;base64,{base64.b64encode(shot).decode()}" for shot in shots]
    both = browser.new_page(viewport={"width": 1560, "height": 720})
    both.set_content("".join(f'<img style="{look}" src="{source}">' for source in sources))
    both.locator("body").screenshot(path=IMAGES / "app.png", omit_background=True)


def main() -> None:
    step = colorful_step()
    with tempfile.TemporaryDirectory() as home:
        os.environ["RALLYLOG_HOME"] = home
        svg, html = asyncio.run(screen_svg(step)), Path(home, "page.html")
        review = [sys.executable, "-m", "rallylog_cli", "review", SAMPLE.name, "--html", html]
        subprocess.run(review, cwd=SAMPLES, check=True)
        with chromium() as browser:
            page = browser.new_context(
                offline=True, viewport={"width": 1280, "height": 900}
            ).new_page()
            # Rich's picture would fetch its font from the web.
            page.set_content(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL))
            page.locator("svg").screenshot(path=IMAGES / "screen.png", omit_background=True)
            page.emulate_media(reduced_motion="reduce")
            page.goto(f"{html.as_uri()}#step-{step + 1}")
            page.wait_for_selector(".said")
            page.keyboard.press("]")  # on to a graded decision, with its reason and its lines
            page.screenshot(path=IMAGES / "page.png")
            take_app_picture(browser, step, Path(home, "app.db"))


if __name__ == "__main__":
    main()
