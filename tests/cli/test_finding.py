"""`list`, `feed` and `rallies`, and the filters that they share."""

import json
from datetime import UTC, datetime
from random import Random

import pytest

from rallylog_cli.times import read_period
from rallylog_client import Client
from tests.support.command import finish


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


def test_the_feed_tells_each_change_once_and_goes_on_from_a_cursor(me, rival, server):
    at = ("--server", server)
    mine, theirs = me.new("dice-tennis", *at), rival.new("pickleball", *at)
    me("resign", mine, *at)

    def told(*flags):
        return [(line["match"], line["change"]) for line in me("feed", *flags, *at).lines]

    own = [(mine, "created"), (mine, "began"), (mine, "ended")]
    assert told("--mine") == told("--game", "dice-tennis") == own
    assert told("--status", "over") == own[-1:]
    *_, before, last = me("feed", "--json", *at).lines
    assert (last["seq"], last["summary"]["winner"]) == (me.json("show", mine, *at)["seq"], "N")
    assert told("--after", before["cursor"]) == [(last["match"], last["change"])]
    assert "not a cursor" in me.refused("feed", "--after", "7", *at, status=2)
    assert "from its start" in me.refused("feed", "--after", "2-00000000", *at)
    follower = me.start("feed", "--follow", "--after", before["cursor"], *at)
    try:
        assert json.loads(follower.stdout.readline()) == last
        rival("resign", theirs, *at)
        assert json.loads(follower.stdout.readline())["match"] == theirs
    finally:
        follower.kill()
        finish(follower)


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("pickleball", {"level": "advanced"}),
        ("pickleball", {"format": "doubles"}),
        ("dice-tennis", {}),
    ],
)
def test_every_rally_that_is_found_is_ready_for_whatif(me, server, game, settings):
    at, rng = ("--server", server), Random(3)
    with Client(server) as client:
        new = client.create(game, {**settings, "points": 2}, labels={"north": "Ann"}, seed="1")
        client.play(new.view, lambda view: rng.choice(sound(view)))
        line = list(client.line(new.match))
    every = me("rallies", "--json", *at).lines
    assert [rally["last_step"] for rally in every] == [view.step for view in line if view.rally]
    assert all(len(line[rally["step"]].legal) > 1 for rally in every)
    lost = me("rallies", "--player", "ann", "--lost", "--json", *at).lines
    assert [r["rally"] for r in lost] == [r["rally"] for r in every if r["winner"] == "S"] != []
    quick = "--rollouts 1 --workers 1 --json"
    assert me.typed(f"{lost[0]['whatif']} {quick}").lines[0]["seat"].startswith("N")
    shown = me("rallies", "--side", "south", "--won", "--limit", 1, *at)
    first = [new.match, str(lost[0]["rally"]), str(lost[0]["step"]), "South", "Ann", "(N)"]
    assert shown.out.splitlines()[1].split()[:6] == first
    assert f"rallylog whatif {new.match} --rally" in shown.err
    assert "No rallies" in me("rallies", "--mine", *at).err


def sound(view):
    return [tap for tap in view.legal if view.colors.get(tap) != "gray"] or view.legal


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--lost"], "by whom"),
        (["--side", "S", "--won", "--lost"], "not both"),
        (["--ended", "smash"], "smashed"),
        (["--played", "tweener"], "erne"),
        (["--min-shots", 5, "--max-shots", 4], "No rally has"),
    ],
)
def test_a_search_that_no_rally_could_pass_is_refused(me, flags, said):
    assert said in me.refused("rallies", *flags, status=2)
