"""`list`, `feed` and `rallies`, and the filters that they share."""

from datetime import UTC, datetime

import pytest

from rallylog_cli.times import read_period


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("2026-05-17", "2026-05-17", "2026-05-18"),
        ("2026-12", "2026-12-01", "2027-01-01"),
        ("2026-02", "2026-02-01", "2026-03-01"),
        ("2026-05-17  18:30", "2026-05-17 18:30", "2026-05-17 18:30"),
        ("2026-05-17T18:30:05.25Z", "2026-05-17 18:30:05.25", "2026-05-17 18:30:05.25"),
        ("2026-05-17 18:30+02:00", "2026-05-17 16:30", "2026-05-17 16:30"),
        ("3 Days ago", "2026-06-07 12:00", "2026-06-07 12:00"),
        ("90m", "2026-06-10 10:30", "2026-06-10 10:30"),
    ],
)
def test_times_are_read_as_people_type_them(typed, start, end):
    assert read_period(typed, utc("2026-06-10 12:00")) == (utc(start), utc(end))


def test_each_filter_of_a_listing_finds_its_matches(me):
    ann = me.new("pickleball", "level=advanced", "south=Ann & Bo", "north=Cy")
    dice = me.new("dice-tennis", "north=ANN")
    me("resign", dice)
    branch = me.json("branch", ann, "--at", 0, "south=Di")["match"]

    def found(*flags):
        return [line["match"] for line in me("list", *flags, "--json").lines]

    assert found("--player", "ann") == [dice, ann]
    assert found("--game", "dice-tennis") == [dice]
    assert found("--setting", "level=advanced", "--mine") == [branch, ann]
    assert found("--origin", ann) == [branch]
    assert found("--since", "yesterday", "--until", "today") == [branch, dice, ann]
    assert found("--until", "2 days ago") == []
    assert found("--since", me.json("list", "--status", "over")["time"]) == [branch, dice]


def test_a_listing_gives_the_end_and_says_what_is_pruned(me, tmp_path):
    live, over = me.new("dice-tennis"), me.new("dice-tennis")
    me("resign", over)
    me("backup", "-o", tmp_path / "backup", "--prune")
    pruned, playing = me("list", "--json").lines
    assert (playing["match"], playing["ended"], playing["pruned"]) == (live, None, False)
    assert (pruned["match"], pruned["pruned"]) == (over, True)
    ended = datetime.fromisoformat(pruned["ended"])
    assert ended > datetime.fromisoformat(pruned["time"])
    row = me("list").out.splitlines()[1]
    assert f"{ended:%H:%M}  dice" in row
    assert row.endswith("pruned")


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--since", "17/05/26"], "2026-05-17"),
        (["--since", "99999999999999 weeks ago"], "is not a time"),
        (["--since", "today", "--until", "2020-01"], "earlier than"),
        (["--player", " "], "--player is empty"),
        (["--origin", "game.rally"], "match id"),
    ],
)
def test_a_filter_that_cannot_be_meant_is_refused(me, flags, said):
    assert said in me.refused("list", *flags, status=2)
