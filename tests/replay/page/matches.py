"""Short matches that a player could check at the table, and their pages."""

import base64
import gzip
import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from playwright.sync_api import expect

from rallylog_replay import Archive, analysis, audit, write_archive
from rallylog_replay.page import Replay, render_page
from tests.support.desk import Desk

PICKLEBALL = """game: pickleball
south: Ann
north: Bo

S stand h1; N stand f11; S finesse 3; S draw; * power 6; S hold; S move g3
N finesse 5; N draw; * power 2; N aim right       # step 11: out, when straight was good
S stand b1; N stand h11; S finesse 5; S hold      # a short serve
N stand c14; S stand h4
"""
DICE_TENNIS = """game: dice-tennis
south: Ann
north: Bo

* roll 1 2 2 3 4 5 6 6; S keep; * roll 1 3 3 4 5 5 6 6; N keep; S stand 1; N stand 4
S hit 6 from 6 pay 1 2 2 3 4                      # step 7: throws five dice away
* land 4; N hit 4; * land 1; S miss
* roll 1 2 3 3 4 5 6 6; N keep; * roll 1 1 2 3 4 5 5 6; S keep
"""
RECORDS = {"pickleball": PICKLEBALL, "dice-tennis": DICE_TENNIS}
QUICKLY = " --rollouts 1 --workers 1"
SECOND_RALLY = 12  # its first step, in both
BLUNDERS = {"pickleball": 11, "dice-tennis": 7}


def review_of(game, line):
    with ThreadPoolExecutor(1) as executor:
        return analysis.review(game, line, executor)


def page_of(desk, review=None, **options):
    verdict = audit(Archive(write_archive(desk.log)))
    return render_page(Replay.of_log(desk.log), verdict, review, **options)


@cache
def reviewed(game):
    """The review and the page."""
    desk = Desk.of_record(RECORDS[game])
    review = review_of(desk.now.setup.game, desk.now.line)
    return review, page_of(desk, review)


def expect_step(page, number, words="Step"):
    expect(page.locator("#where")).to_have_text(re.compile(rf"^{words} {number}\b"))


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def html_of(user, *command):
    return user(*command, "--html", "-").out


def unzipped(html):
    """All that a page holds, as text."""
    parts = re.findall(r'type="application/gzip">([^<]*)<', html)
    assert len(parts) == 2
    return html + "".join(gzip.decompress(base64.b64decode(part)).decode() for part in parts)


def downloaded(page, what="the match"):
    """Saves the file in the current folder, under the name that the browser gives it."""
    with page.expect_download() as download:
        button(page, f"Download {what}").click()
    path = Path(download.value.suggested_filename)
    download.value.save_as(path)
    return path


def commands_on(page):
    return page.locator(".command code").all_text_contents()


OVERFLOWING = """[...document.querySelectorAll("html, .panel")]
    .filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.id || part.tagName)"""


def is_clear_of_the_controls(page, part):
    """The controls stick to the foot of the screen, and cover what is in the viewport there."""
    box = page.locator(part).bounding_box()
    return 0 <= box["y"] <= page.locator(".controls").bounding_box()["y"] - box["height"]
