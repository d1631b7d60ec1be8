import json
import shutil
import sqlite3
from contextlib import chdir
from copy import deepcopy
from pathlib import Path

import pytest
from playwright.sync_api import expect

from rallylog_engine.events import NO_HASH, chain_hash
from tests.arena.events import write
from tests.replay.page.chromium import chromium
from tests.support.club import SHORT
from tests.support.command import User
from tests.support.tampering import edit_log

MARKUP = "<img src=x onerror=alert(1)> & co"
ONE = ("--workers", 1)


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """Plays and reviews one event, of which each test gets a copy."""
    folder = tmp_path_factory.mktemp("event")
    organizer = User(folder / "my home")
    with chdir(folder):
        entrants = {MARKUP: "casual", "Bo": "random", "Cy": "random"}
        write(organizer, entrants, format="knockout", settings=SHORT)
        event = organizer.json("tournament", "run", "open.toml", *ONE)
        organizer("tournament", "review", "open.toml", "-o", "site", *ONE)
    return folder, event


@pytest.fixture
def event(me, reviewed, tmp_path):
    folder, event = reviewed
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    return deepcopy(event)


def failures(user, source="site"):
    return user.json("tournament", "audit", source, *ONE, status=1)["failures"]


def archive_of(game):
    return Path("site/archives", f"{game['match']}.jsonl")


def replace_in(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def test_the_site_links_each_highlight_to_its_step(event):
    with chromium() as browser:
        page = browser.new_context(offline=True, viewport={"width": 320, "height": 800}).new_page()
        page.goto(Path("site/index.html").resolve().as_uri())
        names = page.locator("#standings tbody td:nth-child(2)").all_text_contents()
        assert names == [row["name"] for row in event["standings"]]
        assert page.locator("img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        for section in page.locator("section").all():
            assert section.evaluate("each => each.scrollWidth <= each.clientWidth")
        page.locator("#standings a").last.click()
        expect(page.locator(":target h3")).to_have_text(f"3. {names[-1]}")
        assert page.locator(":target a").count() == event["standings"][-1]["games"]
        for section in ("#mistakes", "#rallies"):
            link = page.locator(f"{section} a").first
            step = link.get_attribute("href").rpartition("-")[2]
            link.click()
            expect(page.locator("#where")).to_contain_text(f"Step {step} ")
            page.locator("a.index").click()


def test_the_folder_proves_itself_to_a_stranger(event, rival):
    assert rival.json("tournament", "audit", "site", *ONE)["matches"] == len(event["games"])


def test_a_changed_a_missing_and_an_added_match_are_named(event, me, rival):
    changed, missing, overruled, *_ = event["games"]
    replace_in(archive_of(changed), '"seat":"S"', '"seat":"N"')
    archive_of(missing).unlink()
    me("rule", overruled["match"], "--void", "--reason", "Later.")
    me("export", overruled["match"], "-o", archive_of(overruled))
    added = {"match": me.new("pickleball")}
    me("export", added["match"], "-o", archive_of(added))
    found = {each["match"]: each["text"] for each in failures(rival)}
    assert len(found) == 4
    for game, word in (
        (changed, "fails"),
        (missing, "missing"),
        (overruled, "changed"),
        (added, "added"),
    ):
        assert word in found[game["match"]]


def test_a_match_taken_off_the_list_as_well_is_still_missed(event, rival):
    published = json.loads(Path("site/standings.json").read_text())
    archive_of(published["games"].pop(1)).unlink()
    Path("site/standings.json").write_text(json.dumps(published))
    assert "A match is missing: round 1, game 2, Cy v Bo." in failures(rival)[0]["text"]


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("standings.json", '"points": ', '"points": 1', "By the logs, place 1"),
        ("standings.json", '"counts": true', '"counts": false', "misreport"),
        ("standings.json", '"rounds_passed",', '"difference",', "The format"),
        ("standings.json", '"attempt": 1', '"attempt": 2', "misreport"),
        ("index.html", "<strong>", "<strong>1", "index.html"),
    ],
)
def test_standings_that_do_not_follow_fail(event, rival, file, old, new, cause):
    replace_in(f"site/{file}", old, new)
    assert cause in failures(rival)[0]["text"]


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda site: site["sprt"].update(accepted="elo1"), "the SPRT is"),
        (lambda site: site["sprt"].update(llr=9.9), "the SPRT is"),
        (lambda site: site.update(sprt=None), "the SPRT is"),
        (lambda site: site["games"].append(site["games"][0]), "The logs have 2 games"),
    ],
)
def test_a_forged_sprt_or_a_game_listed_twice_fails(me, forge, cause):
    write(me, {"Ann": "casual", "Bo": "random"}, games=2, sprt={}, settings=SHORT)
    me("tournament", "run", "open.toml", *ONE)
    me("tournament", "review", "open.toml", "-o", "site", *ONE)
    me("tournament", "audit", "site", *ONE)
    forge(published := json.loads(Path("site/standings.json").read_text()))
    Path("site/standings.json").write_text(json.dumps(published))
    assert cause in failures(me)[0]["text"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("DELETE FROM events WHERE match = ?", "A match is missing: round 1, game 2"),
        ("UPDATE events SET hash = 'x' WHERE seq = 5 AND match = ?", "cannot be read"),
    ],
)
def test_on_the_server_a_lost_or_damaged_match_is_named(event, me, damage, cause):
    with sqlite3.connect(me.home / "matches.db") as db:
        db.execute(damage, (event["games"][1]["match"],))
    db.close()
    assert cause in failures(me, "open.toml")[0]["text"]


def test_another_site_is_never_overwritten(event, me):
    shutil.copytree("site", "other")
    Path("other/standings.json").unlink()
    assert "another site" in me.refused("tournament", "review", "open.toml", "-o", "other", *ONE)
    me("tournament", "review", "open.toml", "-o", "site", *ONE)


def test_a_log_of_a_newer_format_is_not_called_a_failure(me, event):
    match = event["games"][0]["match"]
    replace_in(archive_of(event["games"][0]), '"format":1', '"format":3')

    def newer(rows):
        first = rows[0][0].replace(b'"format":1', b'"format":3')
        return [(first, chain_hash(NO_HASH, first))]

    edit_log(f"sqlite:///{me.home / 'matches.db'}", match, newer)
    for source in ("site", "open.toml"):
        proof = me.json("tournament", "audit", source, *ONE, status=1)
        assert (proof["failures"], [each["match"] for each in proof["unchecked"]]) == ([], [match])
    assert "cannot be checked" in me("tournament", "audit", "site", *ONE, status=1).out
