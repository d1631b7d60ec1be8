"""`docs/log-format.md` is exact: an auditor that follows it, with none of our code, agrees."""

import json
import subprocess
import sys
from random import Random

import pytest
from msgspec.structs import replace

from rallylog_engine import Setup
from rallylog_engine.events import Drawn
from rallylog_engine.opening import Opening
from rallylog_replay import built_in_card, write_archive
from tests.support.desk import MODES, Desk, rehashed

SMALL_DECKS = {"level": "advanced", "points": "4", "power": "A 4 4 10", "wind": "-1 0 +2"}
SETUPS = {
    "advanced doubles": Setup.of(*MODES["advanced doubles"]),
    "dice tennis": Setup.of(*MODES["dice tennis"]),
    "refills": Setup.of("pickleball", SMALL_DECKS),
    "rally scoring": Setup.of("pickleball", {"points": "2", "scoring": "rally"}),
    "situation": built_in_card("hit-duel").setup(settings={"points": "3"}),
}


@pytest.fixture
def second_audit(pytestconfig, tmp_path):
    def run(archive):
        (path := tmp_path / "match.jsonl").write_bytes(archive)
        # -S: without site-packages, so without rallylog.
        command = [sys.executable, "-S", pytestconfig.rootpath / "examples/second_auditor.py", path]
        done = subprocess.run(command, capture_output=True, text=True)
        return (done.stdout + done.stderr).strip()

    return run


@pytest.mark.parametrize("name", SETUPS)
def test_it_passes_a_match_and_its_branch_and_fails_a_forged_draw(second_audit, name):
    desk = Desk(Opening.new(SETUPS[name]), seed="gräs").play(Random(3), undo_rate=0.1)
    for each in (desk, desk.branch("another", step=9, luck="fresh").play(Random(4))):
        assert second_audit(write_archive(each.log)) == f"ok {each.now.hash}"

    events = [match.event for match in desk.log]
    last = next(event for event in reversed(events) if type(event.body) is Drawn)
    events[last.seq - 1] = replace(last, body=Drawn(last.body.key, "power 0"))
    assert second_audit(rehashed(events)) == f"event {last.seq}: wrong outcome"


def test_it_passes_a_log_with_notes_and_variations(second_audit):
    desk = Desk.of_record("game: dice-tennis\ndice: 1\n* roll 4 (* roll 5) # é\nresult: void")
    assert second_audit(write_archive(desk.log)) == f"ok {desk.now.hash}"


def test_the_stored_bytes_are_compact_json_in_the_documented_order():
    opening = Opening.new(SETUPS["dice tennis"])
    labels, luck = {"é": '早 "\\ /', "z": "x"}, {"land/S/1/0": "land 1"}
    desk = Desk(replace(opening, labels=labels, luck=luck), chosen=True)
    desk.tap("keep")
    for data, _ in desk.log.entries():
        assert (
            json.dumps(json.loads(data), separators=(",", ":"), ensure_ascii=False) == data.decode()
        )
    created, luck, *_, last = (json.loads(data) for data, _ in desk.log.entries())
    assert list(luck) == ["seq", "time", "body", "player", "request", "nonce"]
    assert list(created["body"]) == [
        *("type", "format", "match", "game", "rules", "settings", "undo", "generator"),
        *("commitment", "seed_chosen", "labels"),
    ]
    assert list(created["body"]["labels"]) == ["z", "é"]
    assert (created["time"], last["time"]) == (
        "2026-03-04T00:00:00Z",
        "2026-03-04T00:00:01.250000Z",
    )


def test_a_fixed_match_keeps_its_hash_in_every_release():
    """Stored matches must still fold and audit, so a change here needs a new format or rules."""
    desk = Desk.of_mode("dice tennis")
    desk.do("ann", "resign")
    assert desk.steps == [("*", "roll 1 1 2 2 2 4 6 6")]
    assert desk.now.hash == "8cac7c0fa5bb59206621c201cf22345cc5798a9449fb0ee7ec0ed179f17f13db"
