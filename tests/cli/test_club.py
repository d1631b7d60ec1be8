"""An evening on a server, as its organiser and its entrants run it from a terminal."""

import re
import sys
from pathlib import Path

import pytest
import structlog

from rallylog_client import Client
from rallylog_host import hosting_in_background
from tests.support.club import live_games, until
from tests.support.command import finish

FILE = """
name = "Friday"
game = "dice-tennis"
format = "swiss"
games = 1
rounds = 1

[settings]
points = 1
dice = 3

[[entrants]]
name = "Zoé"

[[entrants]]
name = "House"
bot = "random"
"""


@pytest.fixture
def at(sqlite_url):
    structlog.configure(logger_factory=structlog.PrintLoggerFactory(sys.__stderr__))
    with hosting_in_background(sqlite_url) as address:
        yield "--server", address


@pytest.fixture
def opened(me, tmp_path, at):
    (tmp_path / "friday.toml").write_text(FILE, "utf-8")
    said = me("tournament", "open", "friday.toml", *at).out
    return re.search(r"tournament-\w+", said)[0], said


def suggested(text, words):
    return next(line for line in text.splitlines() if words in line).partition(": ")[2]


def test_an_evening_from_the_file_to_the_audit(me, rival, at, opened):
    id, said = opened
    assert "1 round, and takes people about" in said
    assert "Wait for the organiser" in rival.typed(suggested(said, "Invite for Zoé")).err
    assert "--name NAME" in me.refused("join", f"{id}@{at[1]}", status=2)
    me("join", f"{id}@{at[1]}", "--name", "Me")
    bot = rival.start("bot", f"{id}@{at[1]}", "--level", "random")
    with Client(at[1]) as onlooker:
        until(onlooker, id, lambda now: len(now.entrants) == 4)
        assert re.search("Random bot +is here", me("tournament", "standings", id, *at).out)
        assert "Round 1 of 1 is being played" in me.typed(suggested(said, "Start it")).out
        zoes = rival.json("join", f"{id}@{at[1]}")["match"]
        assert "Only the organiser" in rival.refused("tournament", "direct", id, "end", *at)
        assert "--yes" in me.refused("tournament", "direct", id, "end", *at)
        assert "paused" in me("tournament", "direct", id, "pause", zoes, *at).out
        again = me("tournament", "rematch", id, zoes, "--reason", "A draught", *at).out
        assert "played again: A draught" in again
        assert "Invite for Me" in me("tournament", "direct", id, "move", "me", *at).out
        assert list(me.json("tournament", "invites", id, *at)["invites"]) == ["Me"]
        for game in live_games(onlooker.tournament(id)):
            me("tournament", "direct", id, "rule", game.match_id, "S", "--reason", "Time", *at)
    assert "Friday is over. You are in place" in finish(bot).err
    assert rival.json("join", suggested(said, "Invite for Zoé").split()[2]) == {
        "match": None,
        "over": True,
    }
    table = me.json("tournament", "standings", id, *at)
    assert table["finished"]
    assert sorted(row["points"] for row in table["standings"]) == [0, 0, 1, 1]
    assert "Friday: ok." in me("tournament", "audit", id, "--workers", 1, *at).out
    me("tournament", "review", id, "-o", "site", "--workers", 1, *at)
    assert "from 3 logs" in me("tournament", "audit", "site", "--workers", 1).out
    page = Path("site/index.html")
    page.write_text(page.read_text("utf-8").replace("House", "Mouse"), "utf-8")
    assert "index.html" in me("tournament", "audit", "site", "--workers", 1, status=1).out
    Path(f"site/archives/{zoes}.jsonl").unlink()
    assert "missing" in me("tournament", "audit", "site", "--workers", 1, status=1).out
    assert id in rival("tournament", "list", "--mine", *at).out


@pytest.mark.parametrize(
    ("words", "status", "told"),
    [
        (["strat"], 2, "Did you mean `start`?"),
        (["rename", "Zoé"], 2, "`rename NAME NEW`"),
        (["withdraw", "Zoe"], 1, "Did you mean `Zoé`?"),
        (["draw-again", "two"], 2, "not a whole number"),
        (["replay", "0" * 12], 1, "no game of Friday"),
        (["start"], 1, "needs two entrants"),
    ],
)
def test_a_wrong_command_says_what_is_wrong(me, at, opened, words, status, told):
    assert told in me.refused("tournament", "direct", opened[0], *words, *at, status=status)


def test_a_server_is_never_sent_code_to_run(me, tmp_path):
    (tmp_path / "own.toml").write_text(FILE.replace('bot = "random"', 'python = "a:b"'), "utf-8")
    assert "never runs such code" in me.refused("tournament", "open", "own.toml")


def test_a_file_with_no_entrant_or_clock_opens_with_a_bank(me, tmp_path, at):
    (tmp_path / "bare.toml").write_text('name = "Bare"\ngame = "dice-tennis"\n')
    made = me.json("tournament", "open", "bare.toml", *at)
    assert made["terms"]["bank"] > 60
    assert me("tournament", "standings", made["tournament_id"], "--csv", *at).out.startswith(
        "rank,"
    )
