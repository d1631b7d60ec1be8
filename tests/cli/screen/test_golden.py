"""The same positions in text, on the screen and on the page, compared with the files in `golden/`.

After a change that is meant, write them anew with `RALLYLOG_WRITE_GOLDEN=1`, and read the diff.
"""

import os
from pathlib import Path

import pytest

from rallylog_cli import boards
from rallylog_cli.connecting import Where
from rallylog_engine.fold import setup_of
from rallylog_replay.page import Replay
from rallylog_replay.page.chapters import Chapter
from rallylog_replay.page.packing import Packer
from tests.cli.screen.player import at_the_screen
from tests.support.records import SAMPLES

GOLDEN = Path(__file__).parent / "golden"


@pytest.mark.parametrize(("sample", "step"), [("advanced-doubles", 46), ("dice-tennis", 12)])
async def test_a_position_looks_as_it_did(sample, step):
    with Where().connect() as client:
        record = (SAMPLES / f"{sample}.rally").read_bytes()
        match = client.branch_file(record, "record", at=step, luck="same").match
        setup, line = setup_of(client.summary(match).created), list(client.line(match))
    async with at_the_screen(match=match) as player:
        if setup.game.has_secrets:
            await player.presses("enter")
        screen = player.text.replace(match, "MATCH").splitlines()
    text = [row.plain for row in boards.draw(setup, line[-1])]
    packer = Packer()
    packed = Chapter(Replay(setup, {}, line)).packed(packer)
    last_frame = [packer.changes[place] for place in packed["lines"][0]["frames"][-1]]
    page = [f"{path} = {value}" for path, value in last_frame]

    shown = "".join(f"{row.rstrip()}\n" for row in [*text, "", *screen, "", *page])
    path = GOLDEN / f"{sample}.txt"
    if os.environ.get("RALLYLOG_WRITE_GOLDEN"):
        path.write_text(shown, "utf-8")
    assert shown == path.read_text("utf-8")
