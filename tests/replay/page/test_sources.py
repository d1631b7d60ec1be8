"""`--html` on every kind of source, and the commands that its page suggests."""

import re
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from rallylog_engine import Result
from rallylog_engine.events import Drawn
from rallylog_engine.pickleball.game import PickleballGame
from rallylog_engine.strategy import Chances
from rallylog_replay import read_record, write_archive, write_record
from rallylog_replay.page import Replay, render_page, step_link
from tests.replay.page.matches import (
    DICE_TENNIS,
    OVERFLOWING,
    PICKLEBALL,
    QUICKLY,
    commands_on,
    downloaded,
    expect_step,
    html_of,
    is_clear_of_the_controls,
    page_of,
    review_of,
    reviewed,
    unzipped,
)
from tests.support.command import User
from tests.support.desk import Desk, rehashed
from tests.support.records import SAMPLES


def test_a_record_says_what_its_audit_cannot_cover_and_its_commands_run(visit, me, tmp_path):
    Path("Ann's game.rally").write_text(PICKLEBALL + "S miss\n")
    me("review", tmp_path / "Ann's game.rally", "--partial", "--workers", 1, "--html", "page.html")
    html = Path("page.html").read_text(encoding="utf-8")
    assert str(tmp_path) not in unzipped(html)
    Path("Ann's game.rally").unlink()
    page = visit(html, step_link(10), permissions=["clipboard-read"])
    expect(page.locator("#verdict")).to_have_text("Rules checked only")
    expect(page.locator("#audit")).to_contain_text("a record, which has no log")
    expect(page.locator("#graph")).to_be_visible()

    downloaded(page)
    branch, whatif = commands_on(page)
    page.get_by_role("button", name="Copy: Play on").click()
    expect(page.locator(".command button").first).to_have_attribute("data-label", "Copy")
    assert page.evaluate("navigator.clipboard.readText()") == branch
    assert "step 10" in me.typed(branch).out
    assert "N's options after step 10" in me.typed(whatif + QUICKLY).out

    page.keyboard.press("ArrowRight")
    expect(page.locator(".remark .grade")).to_have_text("mistake")
    assert commands_on(page) == [branch, whatif]


def test_a_stored_match_is_audited_and_can_be_branched_where_it_was_undone(visit, me):
    store = ("--store", "sqlite:///club.db")
    match = me.new("pickleball", *store)
    me("tap", match, "stand h1", "stand f11", *store)
    me("undo", match, "--taps", 2, *store)
    html = html_of(me, "replay", match, *store)
    assert "club.db" not in unzipped(html)
    page = visit(html)
    expect(page.locator("#verdict")).to_contain_text("Audit passed")
    expect(page.locator("#audit")).to_contain_text("The seed is not revealed")
    expect(page.locator("#audit")).not_to_contain_text("No receipt")
    expect(page.locator("#graph")).to_have_count(0)
    assert me.json("audit", downloaded(page))["match"] == match
    page.locator(".side-line .move").last.click()
    assert "Last: N stand f11" in me.typed(commands_on(page)[0]).out


def test_a_live_match_with_secrets_shows_only_what_the_caller_may_see(visit, me, tmp_path):
    made = me.json("new", "dice-tennis", "--seat", "S", "--undo", "free", "--seed", "page")
    match, store = made["match"], f"sqlite:///{me.home}/matches.db"
    rival = User(tmp_path / "rival", RALLYLOG_STORE=store)
    rival("join", made["invites"]["N"])
    me("tap", match, "keep")
    theirs = rival.json("show", match)["position"]["players"]["N"]["dice"]
    rival("tap", match, f"reroll {' '.join(theirs[:7])}")
    rival("undo", match)
    ours = made["position"]["players"]["S"]["dice"]

    ran = me("replay", match, "--html", "-")
    assert "the page shows your secrets" in ran.err
    page = visit(ran.out, step_link(3))
    expect(page.locator("#seat-S .pile")).to_have_attribute("aria-label", f"Dice: {' '.join(ours)}")
    expect(page.locator("#seat-N .die.secret")).to_have_count(8)
    expect(page.locator(".side-line .move")).to_contain_text(["reroll" + " ?" * 7, "roll ?"])
    assert " ".join(theirs[:7]) not in unzipped(ran.out)
    expect(page.locator("#download")).to_have_count(0)
    expect(page.locator("#verdict")).to_have_text("Not audited")
    expect(page.locator("#audit")).to_contain_text("only what S may see")
    assert commands_on(page) == [f"rallylog whatif {match} --at 1"]


def test_a_failed_audit_is_shown_first(visit, me):
    desk = Desk.of_record("game: dice-tennis\n")
    desk.do("ann", "resign", "S")
    events = [match.event for match in desk.log]
    at = next(n for n, event in enumerate(events) if type(event.body) is Drawn)
    events[at] = replace(events[at], body=replace(events[at].body, outcome="roll" + " 6" * 8))
    Path("forged.jsonl").write_bytes(rehashed(events))
    ran = me("replay", "forged.jsonl", "--html", "-")
    assert "the audit failed" in ran.err
    page = visit(ran.out, step_link(1))
    expect(page.locator("#verdict")).to_contain_text("Audit failed")
    expect(page.get_by_role("alert")).to_contain_text(f"The audit failed at event {at + 1}.")
    expect(page.get_by_role("alert")).to_contain_text("but the seed gives")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.locator("#result")).to_have_text("North wins the match by resignation.")
    assert not any("branch" in command for command in commands_on(page))


@pytest.mark.parametrize("game", ["pickleball", "dice-tennis"])
def test_an_empty_match(visit, me, game):
    Path("empty.rally").write_text(f"game: {game}\n")
    page = visit(html_of(me, "review", "empty.rally", "--workers", 1))
    for key in ("End", "Space", "]", "u", "Shift+ArrowRight"):
        page.keyboard.press(key)
    page.locator("#graph").click()
    expect_step(page, 0)
    expect(page.locator(".said")).to_have_text("Nobody has tapped yet.")
    expect(page.locator("#result")).to_have_text("Not finished")


def test_a_situation_opens_on_its_card(visit, me):
    page = visit(html_of(me, "replay", me.new("pickleball", "--situation", "erne")))
    expect(page.locator(".situation")).to_contain_text("The Erne. The dink lies in front of S2")
    expect(page.locator(".pawn:visible")).to_have_count(4)
    expect(page.locator(".mark.shot")).to_be_visible()


def test_a_result_needs_no_winner():
    replay = Replay.of_log(Desk.of_record(DICE_TENNIS).log)
    line = [*replay.line[:-1], replace(replay.line[-1], next=None, result=Result(None, "ruling"))]
    assert "<bdi>The match is void by ruling.</bdi>" in render_page(replace(replay, line=line))


def test_a_review_counts_only_as_far_as_the_line_is_still_the_same(visit):
    desk = Desk.of_record(PICKLEBALL)
    desk.do("ann", "undo")
    desk.tap("stand a5")
    page = visit(page_of(desk, reviewed("pickleball")[0]), step_link(desk.now.line.number))
    expect(page.locator("#chances")).to_have_text("This step was not reviewed.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#chances")).to_contain_text("game")


def test_a_piped_record_is_the_download_with_how_it_ended(visit, me):
    record = "result: N wins by resignation\n" + DICE_TENNIS
    piped = me.start("replay", "-", "--html", "-", stdin=-1, encoding="utf-8")
    html, _ = piped.communicate(record)
    saved = downloaded(visit(html))
    assert re.fullmatch(r"ann-v-bo-\w{6}\.rally", saved.name)
    assert saved.read_text() == write_record(read_record(record).opening)


def test_a_live_branch_does_not_give_away_the_cards_to_come(visit, me):
    branch = Desk.of_record(PICKLEBALL).branch("seed", step=3)
    assert "power 6" in write_archive(branch.log).decode()
    html = page_of(branch)
    assert "power 6" not in unzipped(html)
    assert read_record(downloaded(visit(html)).read_bytes()).opening.line.number == 3


def test_a_program_may_name_the_source_of_the_commands(visit):
    page = visit(page_of(Desk.of_record(PICKLEBALL), source="a b.jsonl", flags=["--json"]))
    assert commands_on(page)[0] == "rallylog branch 'a b.jsonl' --at 0 --json"


class Guesswork(PickleballGame):
    """Stands in for a look-ahead that takes too long, and grades more taps than it would."""

    rng = Random(0)

    def strategy(self):
        return self

    def chances(self, state):
        return Chances(*[self.rng.random()] * 2)

    def quick(self, seen, rng):
        return rng.choice(self.legal(seen))

    expert = quick

    def options(self, seen):
        return {tap: Chances(*[self.rng.random() / 12] * 2) for tap in self.legal(seen)}


def test_a_whole_doubles_game_with_a_review_is_under_a_megabyte(visit):
    record = read_record((SAMPLES / "advanced-doubles.rally").read_text()).opening
    review = review_of(Guesswork(), record.line)
    assert sum(sum(seat.grades.values()) for seat in review.seats.values()) > 200
    html = page_of(Desk(record), review)
    assert len(html.encode()) < 1_000_000

    # Each step is stored as a change to the last, so a slip would carry on to the end.
    page = visit(html, step_link(record.line.number))
    pawns = [f"{seat} on {player.pawn}" for seat, player in record.line.state.players.items()]
    assert ", ".join(pawns) in page.locator("#court").get_attribute("aria-label")
    expect(page.locator(".outcome")).to_contain_text("South wins the match.")

    # Four seats' figures are the widest thing that a page has.
    page.set_viewport_size({"width": 320, "height": 640})
    page.locator("#decisions summary").click()
    assert page.evaluate(OVERFLOWING) == []
    page.keyboard.press("Home")
    for part in ("#court", ".seat >> nth=0", ".seat >> nth=3"):
        assert is_clear_of_the_controls(page, part)


@pytest.mark.parametrize("sample", ["rare-doubles", "rare-singles"])
def test_rare_steps_have_a_page_too(me, sample):
    html = html_of(me, "replay", SAMPLES / f"{sample}.rally")
    assert "off the board." in unzipped(html)
    assert len(html.encode()) < 1_000_000
