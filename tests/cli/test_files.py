"""show, replay, import, export and situations, on files as people write them."""

import re
from pathlib import Path

import pytest

from rallylog_cli import boards
from rallylog_engine import Detail
from rallylog_engine.limits import MAX_ARCHIVE_BYTES, MAX_CARD_BYTES, MAX_RECORD_BYTES
from rallylog_replay import read_record
from rallylog_replay.sources import RecordSource
from tests.support.records import SAMPLES

SLIP = "game: pickleball\n\nS stand h1\nN stand f11\nS finesse 9\nS hold\n"


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.rally")), ids=lambda path: path.stem)
def test_a_sample_replays_as_its_comments_say_without_a_server(me, sample):
    lines = me("replay", sample, "--json", "--server", "127.0.0.1:1").lines
    said = re.findall(r"(\w+) wins, ([\w-]+), S (\d+) N (\d+)", sample.read_text())
    assert said
    assert said == [
        (rally["winner"] or "nobody", rally["reason"], *map(str, line["score"].values()))
        for line in lines
        if (rally := line["rally"])
    ]
    assert [line["step"] for line in lines] == list(range(len(lines)))
    assert (lines[0]["by"], lines[-1]["next"], lines[-1]["legal"]) == (None, None, [])
    assert not me.home.exists()


@pytest.mark.parametrize("sample", ["rare-doubles", "dice-tennis"])
def test_a_record_a_match_and_its_exports_all_replay_alike(me, rival, sample):
    record = SAMPLES / f"{sample}.rally"
    match = me.json("import", record)["match"]
    me("export", match, "-o", "a.rally")
    me("export", match, "-o", "a.jsonl")
    expected = me("replay", record, "--json").out
    for source in (match, "a.rally", "a.jsonl"):
        assert me("replay", source, "--json").out == expected
    assert rival.json("import", "a.jsonl")["match"] == match
    assert (
        rival("export", match, "-o", "-", "--format", "archive").out == Path("a.jsonl").read_text()
    )


ANNOTATED = """# Club final
game: dice-tennis
dice: 3
* roll 2 4 4; S keep; * roll 1 3 6; N keep; S stand 4; N stand 5
S hit 4  # the [b]2[/b] was safer
(S hit 2 from 3 pay 4; * land 3 (* land 1)  # or so
)
* land 2; N miss
result: N wins by resignation
"""


def test_notes_and_variations_survive_import_export_backup_and_restore(me):
    Path("my.rally").write_text(ANNOTATED)
    match, other = me.json("import", "my.rally")["match"], ("--store", "sqlite:///other.db")
    me("backup", "-o", "kept")
    me("restore", "kept", *other)
    me("export", match, "-o", "a.rally", *other)
    me("export", match, "-o", "a.jsonl")
    expected = me("replay", "my.rally", "--json").lines
    for source in (match, "a.rally", "a.jsonl"):
        assert me("replay", source, "--json").lines == expected
    assert {line["step"]: line["note"] for line in expected if "note" in line} == {
        0: "Club final",
        7: "the [b]2[/b] was safer",
    }
    inner = [[{"step": 8, "by": "*", "tap": "land 1"}]]
    assert expected[7]["variations"] == [
        [
            {"step": 7, "by": "S", "tap": "hit 2 from 3 pay 4"},
            {"step": 8, "by": "*", "tap": "land 3", "note": "or so", "variations": inner},
        ]
    ]
    text = me("replay", match).out
    assert "S  hit 4\n        # the [b]2[/b] was safer\n        Instead of S hit 4:\n" in text


def test_replay_leaves_out_notes_that_may_tell_of_hidden_dice(me):
    Path("my.rally").write_text(ANNOTATED)
    match = me.json("branch", "my.rally", "--at", 7, "--seat", "S")["match"]
    assert "#" not in me("replay", match).out
    me("resign", match)
    assert "was safer" in me("replay", match).out


def test_one_rally_can_be_replayed_alone(me):
    sample = SAMPLES / "advanced-doubles.rally"
    steps = [line["step"] for line in me("replay", sample, "--rally", 2, "--json").lines]
    assert steps == list(range(12, 62))
    text = me("replay", sample, "--rally", 2).out
    assert "28  S1 dink e8 (green)" in text
    assert "South wins the rally: North was HIT." in text
    assert "There is no rally 999" in me.refused("replay", sample, "--rally", 999)


def test_show_draws_the_court_the_cards_and_the_colored_taps(me):
    sample = SAMPLES / "advanced-doubles.rally"
    text = me("show", sample, "--at", 46).out
    assert re.search(r"^11 .*N2● ", text, re.MULTILINE)
    assert re.search(r"aim right +to \w+ +purple", text)
    assert "hand A A 2 2 3 4 5 5" in text
    me.env["FORCE_COLOR"] = "1"
    assert "\x1b[" in me("show", sample, "--at", 46).out


def test_the_board_and_its_taps_fit_in_80_columns():
    source = RecordSource("", read_record((SAMPLES / "rare-doubles.rally").read_bytes()).opening)
    for view in source.line(Detail.POSITION)[:400]:
        lines = [line for line in boards.draw(source.setup, view) if "Next:" not in line.plain]
        assert max(line.cell_len for line in lines) <= 80, view.step


@pytest.mark.parametrize(
    "command",
    [["show"], ["replay"], ["log"], ["import"], ["branch", "--at", 2], ["review", "--workers", 1]],
    ids=lambda command: command[0],
)
def test_a_slip_is_shown_in_place_and_partial_keeps_the_good_part(me, command):
    Path("table.rally").write_text(SLIP)
    said = me.refused(*command, "table.rally")
    assert "table.rally, line 5" in said
    assert "Legal here: finesse" in said
    assert re.search(r"^ 1 .* S●", said, re.MULTILINE)
    assert me("list", "--json").out == ""
    assert "Stopped after step 2" in me(*command, "table.rally", "--partial").err


def test_import_reports_on_each_file_and_keeps_the_good_ones(me):
    Path("slip.rally").write_text(SLIP)
    good = SAMPLES / "dice-tennis.rally"
    ran = me("import", "slip.rally", good, "missing.rally", "--json", status=1)
    assert [line["ok"] for line in ran.lines] == [False, True, False]
    assert "missing.rally: No such file" in ran.err
    assert me.json("list")["match"] == ran.lines[1]["match"]


def test_an_archive_is_imported_once_and_never_over_another_log(me, rival):
    match = me.new("pickleball")
    me("export", match, "-o", "early.jsonl")
    me("tap", match, "stand h1")
    me("export", match, "-o", "late.jsonl")
    rival("import", "late.jsonl", "late.jsonl")
    assert rival.json("list")["imported"]
    assert "early.jsonl: This store already has" in rival.refused("import", "early.jsonl")
    assert "Branch it" in rival.refused("tap", match, "stand f11")


def test_what_a_file_holds_counts_for_more_than_its_name(me):
    match = me.new("pickleball")
    me("export", match, "-o", "archive.rally", "--format", "archive")
    me("export", match, "-o", "record.jsonl", "--format", "record")
    Path("wide.txt").write_text(Path("archive.rally").read_text(), encoding="utf-16")
    assert (
        me.json("show", "archive.rally")["match"] == me.json("show", "wide.txt")["match"] == match
    )
    assert me.json("show", "record.jsonl")["match"] is None


def test_a_failed_export_leaves_the_old_file(me):
    Path("old.rally").write_text("mine")
    me.refused("export", "0" * 12, "-o", "old.rally")
    assert Path("old.rally").read_text() == "mine"
    assert "Cannot write" in me.refused("export", me.new("pickleball"), "-o", "nowhere/a.rally")


def test_labels_stay_text_through_files_and_in_a_terminal(me):
    labels = {"south": "[bold]東京[/] #1; a: b", "north": "\u202eЁжики :smile:", "x": "=1+1"}
    pairs = [f"{'label.' * (name == 'x')}{name}={text}" for name, text in labels.items()]
    me("export", me.new("pickleball", *pairs), "-o", "a.rally")
    match = me.json("import", "a.rally")["match"]
    assert me.json("list", "--limit", 1)["labels"] == labels
    me.env["FORCE_COLOR"] = "1"
    for said in (me("show", match).out, me("list").out, me("replay", match).out):
        assert labels["south"] in said
        assert ":smile:" in said
        assert "\u202e" not in said
    assert "U+001B" in me.refused("new", "pickleball", "south=\x1b[2J")
    assert "\x1b[2J" not in me.refused("show", "\x1b[2J.rally")


@pytest.mark.parametrize(
    ("command", "name", "limit", "words"),
    [
        (["show"], "big.rally", MAX_RECORD_BYTES, "8 MiB"),
        (["import"], "big.jsonl", MAX_ARCHIVE_BYTES, "64 MiB"),
        (["new", "pickleball", "--situation"], "big.toml", MAX_CARD_BYTES, "64 KiB"),
    ],
)
def test_a_file_past_its_limit_is_refused_by_name(me, command, name, limit, words):
    with Path(name).open("wb") as file:
        file.truncate(limit + 1)
    assert f"{name} is too large. The limit is {words}" in me.refused(*command, name)


def test_the_built_in_situations_are_listed_and_start(me):
    cards = me("situations", "--json").lines
    assert len(cards) == 12
    assert all(card["name"] in me("situations").out for card in cards)
    assert cards[0]["advice"] in me("new", "pickleball", "--situation", cards[0]["name"]).out
    assert "Did you mean `erne`?" in me.refused("new", "pickleball", "--situation", "erny")


def test_a_card_from_a_position_starts_there_and_its_record_needs_no_card(me, rival):
    sample = SAMPLES / "advanced-doubles.rally"
    said = me("situations", "--from", sample, "--at", 36, "-o", "my card.toml", "--title", "Mine")
    me.typed(said.out.partition("Play it: ")[2])
    match = me.json("list")["match"]
    start, there = me.json("show", match), me.json("show", sample, "--at", 36)
    assert start["position"]["players"] == there["position"]["players"]
    assert start["legal"] == there["legal"]
    me("tap", match, "finesse 5", "hold")
    me("export", match, "-o", "a.rally")
    Path("my card.toml").unlink()
    assert rival("replay", "a.rally", "--json").out == me("replay", match, "--json").out


def test_a_card_from_the_middle_of_a_hit_says_where_it_starts(me):
    ran = me("situations", "--from", SAMPLES / "advanced-doubles.rally", "--at", 38)
    assert "from step 36, not 38" in ran.err
    assert 'ball = "m7"' in ran.out


def test_an_exact_card_starts_a_match_in_the_middle_of_a_serve(me):
    Path("serve.rally").write_text("game: pickleball\nS stand h1; N stand f11; S finesse 2")
    me("situations", "--from", "serve.rally", "--exactly", "-o", "card.toml")
    match = me.new("pickleball", "--situation", "card.toml")
    started, source = (me("show", each, "--json").lines[0] for each in (match, "serve.rally"))
    assert (started["legal"], started["position"]) == (source["legal"], source["position"])
