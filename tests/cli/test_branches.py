"""A family of branches, their parents' names, and their seeds."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from rallylog_client import Client, Refusal, calls
from rallylog_engine import Origin
from rallylog_replay import read_record
from rallylog_replay.toolkit import TabledMatch, family_of

SERVE = ("stand h1", "stand f11", "pass")


def branch(me, source, step, *more):
    return me.json("branch", source, "--at", step, *more)["match"]


@pytest.fixture
def root(me):
    match = me.new("pickleball", "south=Ann")
    me("tap", match, *SERVE)
    return match


def test_any_member_shows_the_whole_family_in_the_order_of_leaving(me, root):
    late, early = branch(me, root, 3), branch(me, root, 1)
    grandchild = branch(me, early, 0, "--seed", "x")
    me.new("pickleball")
    me("resign", late)
    me("backup", "-o", "saved", "--prune")
    lines = [" ".join(line.split()) for line in me("branches", grandchild).out.splitlines()]
    assert lines[1:] == [
        f"{root} S 0 N 0 playing south=Ann",
        f"├─ {early} step 1 S 0 N 0 playing",
        f"│ └─ {grandchild} step 0 S 0 N 0 playing this match, chosen seed",
        f"└─ {late} step 3 S 0 N 0 N wins by resignation pruned",
    ]
    family = me("branches", late, "--json").lines
    assert family == me("branches", root, "--json").lines
    assert [(m["match"], m["depth"], m["origin"] and m["origin"]["match"]) for m in family] == [
        (root, 0, None),
        (early, 1, root),
        (grandchild, 2, early),
        (late, 1, root),
    ]


def test_branches_of_a_parent_that_is_elsewhere_are_still_siblings(me, rival, root):
    me("export", root, "-o", "root.jsonl")
    one, two = branch(rival, "root.jsonl", 1), branch(rival, "root.jsonl", 2)
    family = rival("branches", two, "--json").lines
    assert [(m["match"], m["status"]) for m in family] == [
        (root, "unknown"),
        (one, "playing"),
        (two, "playing"),
    ]
    assert "unknown" in rival("branches", two).out
    assert "no match" in rival.refused("branches", root)


def test_archives_that_name_each_other_as_parents_are_each_shown_once():
    blank = TabledMatch.of_record("", read_record("game: pickleball").opening).summary

    def made(match, parent):
        created = replace(blank.created, match=match, origin=Origin(parent, 1, "", 0))
        return replace(blank, created=created, time=datetime.now(UTC))

    matches, other = {"a": made("a", "b"), "b": made("b", "a")}, {"a": "b", "b": "a"}
    family = family_of(matches["a"], matches.get, lambda parent: [matches[other[parent]]])
    assert [(each.match, each.depth) for each in family] == [("b", 0), ("a", 1)]


def test_show_and_the_page_name_the_parent(me, root):
    child = branch(me, root, 2)
    me("export", child, "-o", "child.jsonl")
    for source in (child, "child.jsonl"):
        assert f"A branch of {root}, from step 2" in me("show", source).out
        assert me.json("show", source)["origin"]["match"] == root
        me("replay", source, "--html", "page.html")
        assert f"a branch of <code>{root}</code>, from step 2" in Path("page.html").read_text()
    assert "branch of" not in me("show", root).out
    assert me.json("show", root)["origin"] is None


def test_branches_with_one_seed_have_the_same_luck_once_the_parents_has_run_out(me):
    root = me.new("dice-tennis", "--seed", "parent")
    me("export", root, "-o", "root.rally")

    def rolls(source, seed):
        match = branch(me, source, 1, "--seed", seed)
        me("tap", match, "keep")
        return [step["tap"] for step in me("replay", match, "--json").lines if step["by"] == "*"]

    first, other = rolls(root, "one"), rolls(root, "two")
    assert first == rolls(root, "one") == rolls("root.rally", "one")
    assert first[0] == other[0] == me.json("show", root)["tap"]
    assert first[1] != other[1]


def test_a_server_that_ignores_the_seed_is_found_out(server):
    with Client(server) as client:
        parent = client.create("pickleball").view
        record = client.export(parent, "record")
        # Release 1.0.0 does not know the field, so to it the request has none.
        stored = calls.branch(parent, seed="one")
        stored.request.ClearField("seed")
        uploaded = calls.branch_file(record, "record", seed="one")
        uploaded.request[0].ClearField("seed")
        for call in (stored, uploaded):
            with pytest.raises(Refusal, match="too old to take a seed") as refused:
                client._send(call)
            assert next(client.matches()).match in refused.value.message
