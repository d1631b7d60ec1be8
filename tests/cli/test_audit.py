"""`rallylog audit`, and the receipts that it holds a log to."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.records import SAMPLES


def played(me, *flags):
    match = me.new("pickleball", *flags)
    me("tap", match, "stand h1", "stand f11", "finesse 4", "draw", *flags)
    return match


def test_a_pass_says_what_it_cannot_vouch_for(me):
    match = played(me)
    assert "not revealed" in me("audit", match).out
    me("resign", match)
    verdict = me.json("audit", match)
    assert (verdict["ok"], verdict["draws_checked"], verdict["caveats"]) == (True, 1, [])


def test_each_source_gets_a_line_and_one_failure_fails_the_command(me):
    match = played(me)
    me("export", match, "-o", "good.jsonl")
    Path("bad.jsonl").write_text(Path("good.jsonl").read_text().replace("stand f11", "stand g11"))
    record = SAMPLES / "dice-tennis.rally"
    lines = me("audit", "bad.jsonl", "good.jsonl", record, "gone.jsonl", "--json", status=1).lines
    assert [(line["ok"], line["seq"]) for line in lines] == [
        (False, 5),
        (True, None),
        (True, None),
        (False, None),
    ]
    assert "hash" in lines[0]["reason"]
    assert "only its steps were checked" in lines[2]["caveats"][0]
    assert "bad.jsonl: FAILED at event 5" in me("audit", "bad.jsonl", status=1).out


def test_kept_receipts_expose_a_log_that_was_rewritten_whole(me, rival, tmp_path):
    stores = [tmp_path / name for name in ("true.db", "forged.db")]
    true, forged = (["--store", f"sqlite:///{path}"] for path in stores)
    match = me.new("pickleball", *true)
    shutil.copy(*stores)
    receipt = me.json("tap", match, "stand h1", *true)["hash"]
    forger = type(me)(shutil.copytree(me.home, tmp_path / "forger"))
    forger("tap", match, "stand i1", "stand f11", *forged)
    forger("export", match, "-o", "forged.jsonl", *forged)

    me("show", match, *forged)  # Looking must not replace the true receipt.
    assert me.json("audit", match, *forged, status=1)["seq"] == 4
    assert me.json("audit", "forged.jsonl", status=1)["seq"] == 4
    assert rival.json("audit", "forged.jsonl")["ok"]
    assert not rival.json("audit", "forged.jsonl", "--receipt", receipt, status=1)["ok"]


def test_an_export_still_passes_after_play_has_gone_on(me):
    match = played(me)
    me("export", match, "-o", "then.jsonl")
    me("resign", match)
    assert me.json("audit", "then.jsonl")["ok"]


def test_exporting_a_log_that_was_cut_short_does_not_excuse_it(me):
    match = me.new("pickleball")
    me("backup", "-o", "then")
    me("tap", match, "stand h1")
    old = ("--store", "sqlite:///old.db")
    me("restore", "then", *old)
    me("export", match, "-o", "cut.jsonl", *old)
    assert "cut short" in me.json("audit", "cut.jsonl", status=1)["reason"]


def test_looking_at_a_made_up_archive_leaves_no_receipt_against_the_real_match(me, tmp_path):
    match = me.new("pickleball")
    forger = type(me)(shutil.copytree(me.home, tmp_path / "forger"))
    me("tap", match, "stand h1")
    forger("tap", match, "stand i1")
    forger("export", match, "-o", "forged.jsonl")
    other = ("--store", "sqlite:///other.db")
    me("import", "forged.jsonl", *other)
    for command in (["show"], ["watch"], ["export", "-o", "again.jsonl"]):
        me(*command, match, *other)
    assert me.json("audit", match)["ok"]


def test_what_is_not_known_is_null(me):
    verdict = me.json("audit", SAMPLES / "dice-tennis.rally")
    assert (verdict["match"], verdict["hash"]) == (None, None)


def test_a_damaged_store_fails_the_audit_at_the_event(me):
    match = played(me)
    with closing(sqlite3.connect(me.home / "matches.db")) as store, store:
        store.execute("UPDATE events SET hash = ? WHERE seq = 4", ["0" * 64])
    assert me.json("audit", match, status=1)["seq"] == 4
    me("reindex")  # A row that was filed before the damage still agrees with the last event.
    assert me.json("list") == {"match": match, "status": "unreadable"}


def test_a_log_of_a_newer_format_neither_passes_nor_fails(me):
    me("export", played(me), "-o", "new.jsonl")
    Path("new.jsonl").write_text(Path("new.jsonl").read_text().replace('"format":1', '"format":2'))
    said = me("audit", "new.jsonl", status=1).out
    assert "cannot be checked" in said
    assert "format 2" in said
    assert "FAILED" not in said
    verdict = me.json("audit", "new.jsonl", status=1)
    assert (verdict["ok"], verdict["checked"]) == (False, False)


def test_an_archive_is_known_by_its_lines_however_it_was_saved(me):
    me("export", played(me), "-o", "clean.jsonl")
    lines, hash = (
        Path("clean.jsonl").read_text().splitlines(),
        me.json("audit", "clean.jsonl")["hash"],
    )
    Path("array.json").write_text(f"[{','.join(lines)}]", "utf-16")
    Path("noted.txt").write_text("\n".join(["# The game of the year", *lines]))
    Path("titled.jsonl").write_text("\n".join(["My game", *lines]))
    assert [me.json("audit", name)["hash"] for name in ("array.json", "noted.txt")] == [hash] * 2
    assert "starts with 'My game'" in me.refused("show", "titled.jsonl")
