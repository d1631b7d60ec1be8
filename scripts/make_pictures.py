"""Takes the README's pictures of the real screen and the real page.

python -m scripts.make_pictures
"""

import asyncio
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from rallylog_arena.house import HouseBots
from rallylog_cli.connecting import Where
from rallylog_engine.game import side_of
from rallylog_replay import read_record
from tests.cli.screen.player import at_the_screen
from tests.replay.page.chromium import chromium
from tests.support.records import SAMPLES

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
            page.screenshot(path=IMAGES / "page.png")


if __name__ == "__main__":
    main()
