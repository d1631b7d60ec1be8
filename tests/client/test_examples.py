"""The example bot and the manual's examples, run as a reader would run them."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from itertools import takewhile
from random import Random

import pytest

from rallylog_client import Client
from rallylog_host import hosting_in_background
from tests.support.waiting import DEADLINE_SECONDS


@pytest.mark.parametrize("game", ["pickleball", "dice-tennis"])
def test_the_example_bot_takes_an_invite_and_plays_to_the_end(address, pytestconfig, game):
    with Client(address) as client:
        new, rng = client.create(game, {"points": 2}, seats=["S"], seed="1"), Random(0)
        command = [sys.executable, pytestconfig.rootpath / "examples/bot.py", str(new.invites["N"])]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bot:
            try:
                final = client.play(new.view, lambda view: rng.choice(view.legal))
                said, _ = bot.communicate(timeout=DEADLINE_SECONDS)
            finally:
                bot.kill()
    assert (bot.returncode, said) == (0, f"{final.result}, {final.score}\n")


def test_the_example_bot_plays_each_game_that_an_events_invite_is_for(address, pytestconfig):
    code = "one-code-for-the-whole-event"
    command = [sys.executable, pytestconfig.rootpath / "examples/bot.py", f"event:{code}@{address}"]
    with Client(address) as client, subprocess.Popen(command, stdout=subprocess.PIPE) as bot:
        try:
            for _ in range(2):
                new = client.create("dice-tennis", {"points": 1}, invites={"N": code})
                final = client.play(new.view, lambda view: view.legal[0])
                assert bot.stdout.readline().decode() == f"{final.result}, {final.score}\n"
        finally:
            bot.kill()


def test_the_javascript_example_plays_the_strong_bot_and_gets_a_review(sqlite_url, pytestconfig):
    with hosting_in_background(sqlite_url) as address, Client(address) as client:
        command = ["node", pytestconfig.rootpath / "examples/javascript/bot.js", address]
        lines = subprocess.run(
            command, capture_output=True, text=True, check=True
        ).stdout.splitlines()
        [match] = client.matches()
    assert (match.bots, match.result.by) == ({"N": "strong"}, "score")
    assert lines[0].startswith(f"Match {match.match}: ")
    assert lines[-1].startswith(f"{len(lines) - 2} of your ")


@pytest.mark.parametrize(
    ("page", "least"),
    [
        ("sdk.md", 5),
        ("analysis.md", 2),
        ("club.md", 1),
        ("environments.md", 2),
        ("writing-a-bot.md", 2),
    ],
)
def test_the_manuals_examples_run_in_order(
    address, pytestconfig, tmp_path, monkeypatch, page, least
):
    manual = (pytestconfig.rootpath / "docs" / page).read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert len(examples) >= least
    (tmp_path / "tests").symlink_to(pytestconfig.rootpath / "tests")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples:
        exec(example.replace("127.0.0.1:7411", address), names)


def test_the_example_projection_is_killed_and_goes_on_where_it_was(address, pytestconfig, tmp_path):
    file = tmp_path / "results.db"
    command = [sys.executable, pytestconfig.rootpath / "examples/results.py", address, file]

    def run_until(last):
        """Gives the changes that it applied, and the winners that it had when it was killed."""
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as projection:
            try:
                said = [*takewhile(lambda line: line != f"{last}\n", projection.stdout)]
            finally:
                projection.kill()
        with closing(sqlite3.connect(file)) as db:
            return said, dict(db.execute("SELECT match, winner FROM results"))

    with Client(address) as client:
        ruled = client.create("dice-tennis", seats=[]).match
        client.rule(ruled, "S", "North did not come.")
        played = client.create("dice-tennis", {"points": 1}, seed="1").match
        winner = client.play(played, lambda view: view.legal[0]).result.winner
        assert run_until(f"{played} ended")[1] == {ruled: "S", played: winner}
        client.undo(played)
        list(client.feed(follow=False))  # Now the next change cannot overtake this one.
        client.rule(ruled, "N", "It was South who did not come.")
        assert run_until(f"{ruled} ruled") == ([f"{played} reopened\n"], {ruled: "N"})
