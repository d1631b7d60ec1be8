"""`rallylog table`, and the CSV files of other commands."""

import csv
import shutil
import sys
from codecs import BOM_UTF8
from pathlib import Path

import duckdb
import pytest

from rallylog_cli import parquet
from rallylog_replay.toolkit import COLUMNS
from tests.support.records import SAMPLES

DICE = SAMPLES / "dice-tennis.rally"
RECORD = """\
game: pickleball
points: 1
south: Zoë, "Z"
north: =1+1

S stand h1; N stand f11
S finesse 3; S draw; * power 6; S hold; S move g3
N finesse 2; N hold; N dink b7; N move e9
S finesse 4; S hold

N stand e14; S stand g4; N finesse 3; N draw; * power 9
N stand h14; S stand e4; N finesse 4; N draw; * power 8
"""


@pytest.fixture
def match(me):
    Path("short.rally").write_text(RECORD)
    return me.json("import", "short.rally")["match"]


def sql(query):
    return duckdb.sql(query).fetchall()


def rows(me, *arguments, status=0):
    me("table", *arguments, "-o", "rows.csv", status=status)
    return list(csv.DictReader(Path("rows.csv").read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_duckdb_queries_and_joins_the_three_tables(me, match, format, monkeypatch):
    monkeypatch.setattr(parquet, "ROWS_IN_A_GROUP", 10)
    me("import", DICE)
    for kind in COLUMNS:
        me("table", kind, "-o", f"{kind}.{format}")
    games, rallies, steps = (f"'{kind}.{format}'" for kind in COLUMNS)
    ours = f"where match = '{match}'"
    assert sql(
        f"select south, south_score, north_score, winner, decided_by, points, steps, "
        f"created_at <= ended_at from {games} {ours}"
    ) == [('Zoë, "Z"', 0, 2, "N", "score", 1, 23, True)]
    assert sql(
        f"select rally, step, server, ended, shots, dink, north_score from {rallies} {ours}"
    ) == [
        (1, 0, "S", "missed", 2, True, 0),
        (2, 13, "N", "ace", 1, False, 1),
        (3, 18, "N", "ace", 1, False, 2),
    ]
    assert sql(f"select step, side, tap from {steps} {ours} and color = 'green'") == [
        (10, "N", "dink b7")
    ]
    assert sql(f"select count(*) from {steps}") == sql(f"select sum(steps) from {games}")
    assert sql(
        f"select count(*) from {rallies} r join {steps} s using (match, rally, ended, south_score) "
        "where s.step = r.last_step"
    ) == sql(f"select count(*) from {rallies}")


def test_parquet_has_types_and_exact_text_even_with_no_rows(me, match):
    for name, filters in (("some", []), ("none", ["--player", "nobody"])):
        me("table", "games", "-o", f"{name}.parquet", *filters)
        types = {row[0]: row[1] for row in sql(f"describe from '{name}.parquet'")}
        assert [types[column] for column in ("origin", "origin_step", "pruned", "ended_at")] == [
            *("VARCHAR", "BIGINT", "BOOLEAN", "TIMESTAMP WITH TIME ZONE")
        ]
    assert sql("select north from 'some.parquet'") == [("=1+1",)]
    assert sql("from 'none.parquet'") == []


def test_a_csv_file_is_marked_as_utf_8_and_has_no_formula_and_stdout_has_no_mark(me, match):
    (row,) = rows(me, "games")
    assert (row["south"], row["north"], row["winner_name"]) == ('Zoë, "Z"', "'=1+1", "'=1+1")
    printed = me("table", "games", "-o", "-").out
    assert Path("rows.csv").read_bytes() == BOM_UTF8 + printed.replace("\n", "\r\n").encode()


def test_a_review_saves_the_rows_that_it_prints(me, match):
    review = ("review", "short.rally", "--workers", 1)
    assert me(*review, "-o", "review.csv").out == ""
    printed = me(*review, "--csv").out
    assert printed.startswith("source,step,")
    assert Path("review.csv").read_bytes() == BOM_UTF8 + printed.replace("\n", "\r\n").encode()
    assert "is the source" in me.refused(*review, "-o", "short.rally")


def test_a_match_its_archive_and_its_record_give_the_same_rows(me, match):
    me("export", match, "-o", "short.jsonl")
    for kind in ("rallies", "steps"):
        stored, archive, record = (
            [row | {"source": "", "match": ""} for row in rows(me, kind, source)]
            for source in (match, "short.jsonl", "short.rally")
        )
        assert stored == archive == record != []
    found = rows(me, "games", "short.jsonl", match, "short.rally")
    assert [(row["source"], row["match"], row["winner"]) for row in found] == [
        ("short.jsonl", match, "N"),
        ("short.rally", "", "N"),
    ]


def test_the_filters_choose_among_matches_and_files_alike(me, rival, match):
    dice = me.json("import", DICE)["match"]
    me("backup", "-o", "saved")
    for sources in ([], [match, dice], ["saved"]):
        for filters, wanted in (
            (["--game", "dice-tennis"], [dice]),
            (["--player", 'ZOË, "z"', "--mine", "--since", "2020-01-01"], [match]),
            (["--status", "waiting"], []),
        ):
            assert [row["match"] for row in rows(me, "games", *sources, *filters)] == wanted
    assert [row["match"] for row in rows(me, "games", "--limit", 1)] == [dice]
    assert rows(rival, "games", "saved", "--mine") == []
    assert rows(me, "games", "short.rally", "--until", "today") == []


def test_live_dice_tennis_shows_each_player_only_what_their_view_does(me, rival, server):
    at = ("--server", server)
    made = me.json("new", "dice-tennis", "--seat", "S", "--seed", "table", *at)
    match = made["match"]
    view = rival.json("join", made["invites"]["N"], *at)
    while not any(view["score"].values()):
        player = me if view["next"] == "S" else rival
        view = player.json("tap", match, player.json("show", match, *at)["legal"][0], *at)
    for player in (me, rival):
        taps = [row["tap"] for row in rows(player, "steps", *at)]
        assert taps == [step["tap"] for step in player("replay", match, "--json", *at).lines[1:]]
        assert any("?" in tap for tap in taps)
    live = rows(rival, "rallies", *at)
    me("resign", match, *at)
    assert live == rows(rival, "rallies", *at) != []
    assert not any("?" in row["tap"] for row in rows(rival, "steps", *at))


def test_a_pruned_match_has_its_game_and_costs_no_other_its_steps(me, match):
    live = me.new("pickleball")
    me("tap", live, "stand h1")
    me("backup", "-o", "first", "--prune")
    me("backup", "-o", "second")
    assert {row["match"]: row["pruned"] for row in rows(me, "games")} == {
        match: "True",
        live: "False",
    }
    for sources in ([], ["second"]):
        ran = me("table", "steps", *sources, "-o", "steps.csv", "--json", status=1)
        assert ran.lines == [{"file": "steps.csv", "rows": 1, "matches": 1, "left_out": [match]}]
        assert "backup" in ran.err
    assert len(rows(me, "steps", "first")) == 24
    assert len(rows(me, "steps", "second", "first")) == 24


def test_what_cannot_be_read_is_named_and_the_rest_is_written(me):
    Path("games").mkdir()
    Path("games/bad.rally").write_text("game: pickleball\n\nS stand z9\n")
    shutil.copy(DICE, "games")
    ran = me("table", "games", "games", "gone.rally", "a" * 12, "-o", "out.csv", status=1)
    for name in ("bad.rally", "gone.rally", "a" * 12, "lacks 3 matches"):
        assert name in ran.err
    assert sql("select source from 'out.csv'") == [("games/dice-tennis.rally",)]


@pytest.mark.parametrize("name", ["old.csv", "old.parquet"])
def test_a_failed_run_leaves_the_earlier_file(me, match, name, monkeypatch):
    def interrupted(file, partial):
        raise KeyboardInterrupt

    Path(name).write_text("earlier")
    before = set(Path().iterdir())
    assert "no table was saved" in me.refused("table", "steps", "gone.rally", "-o", name)
    monkeypatch.setattr("rallylog_cli.sources.read_record_file", interrupted)
    me.refused("table", "steps", match, "short.rally", "-o", name, status=130)
    assert Path(name).read_text() == "earlier"
    assert set(Path().iterdir()) == before


def test_parquet_without_pyarrow_says_how_to_get_it(me, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "[parquet]" in me.refused("table", "games", DICE, "-o", "games.parquet")
    assert not Path("games.parquet").exists()


def test_a_file_needs_a_known_format_and_must_not_be_a_source(me, match):
    assert "--format" in me.refused("table", "games", "-o", "games.xlsx", status=2)
    same = ("short.rally", "-o", "short.rally", "--format", "csv")
    assert "is the source" in me.refused("table", "games", *same)
