"""An event whose store is pruned while it goes on."""

from tests.arena.events import write
from tests.support.club import SHORT

ONE = ("--workers", 1)


def test_a_prune_between_two_rounds_plays_no_game_again(me):
    file = write(me, {"Ann": "casual", "Bo": "random", "Cy": "casual"}, games=2, settings=SHORT)
    first = me.json("tournament", "run", file, "--round", *ONE)
    assert [line["outcome"] for line in me("backup", "-o", "old", "--prune", "--json").lines] == [
        "pruned"
    ] * 2
    assert me.json("tournament", "standings", file) == first

    event = me.json("tournament", "run", file, *ONE)
    assert event["finished"]
    assert event["games"][:2] == first["games"]
    assert [line["pruned"] for line in me("list", "--json").lines] == [False] * 4 + [True] * 2
    pruned = first["games"][0]["match"]
    for command in (
        ("tournament", "audit", file, *ONE),
        ("tournament", "review", file, "-o", "site", *ONE),
        ("tournament", "rematch", file, pruned, "--reason", "Why not?"),
        ("audit", pruned),
    ):
        ran = me(*command, status=1)
        assert "rallylog restore" in ran.err + ran.out

    elsewhere = ("--store", "sqlite:///elsewhere.db")
    me("backup", "-o", "new")
    me("restore", "new", *elsewhere)
    assert me.json("tournament", "run", file, *ONE, *elsewhere) == event
    me("restore", "old", *elsewhere)
    assert me.json("tournament", "audit", file, *ONE, *elsewhere)["ok"]
    me("tournament", "review", file, "-o", "site", *ONE, *elsewhere)
    assert me.json("tournament", "audit", "site", *ONE)["matches"] == 6
