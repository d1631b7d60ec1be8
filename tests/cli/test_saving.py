"""Files that the commands write, and those that they must leave alone."""

import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.command import finish
from tests.support.records import SAMPLES


@pytest.mark.parametrize(
    "command",
    [
        ("replay", "game.rally", "--html"),
        ("review", "game.rally", "--workers", 1, "--html"),
        ("situations", "--from", "game.rally", "-o"),
    ],
)
def test_the_source_is_never_overwritten(me, command):
    Path("game.rally").write_text(record := "game: pickleball\n")
    assert "is the source" in me.refused(*command, "./game.rally")
    assert Path("game.rally").read_text() == record


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_stream_that_goes_to_a_file_is_added_to(me, stream):
    Path("app.log").write_text("earlier\n")
    command = ("export", me.new("pickleball"), "--format", "record", "-o", f"/dev/{stream}")
    with Path("app.log").open("a") as log:
        assert finish(me.start(*command, **{stream: log})).status == 0
    assert Path("app.log").read_text().startswith("earlier\ngame: pickleball\n")


def test_a_private_file_stays_private(me):
    Path("mine.jsonl").touch(0o600)
    me("export", me.new("dice-tennis"), "-o", "mine.jsonl")
    assert stat.S_IMODE(Path("mine.jsonl").stat().st_mode) == 0o600


def test_a_tilde_is_the_home_folder_or_else_part_of_the_name(me, tmp_path):
    me.env["HOME"] = str(tmp_path / "house")
    me.new("pickleball")
    me("backup", "--output=~/saved")
    assert "already had 1" in me("restore", "~/saved").out
    shutil.copy(SAMPLES / "dice-tennis.rally", tmp_path / "house")
    me("replay", "~/dice-tennis.rally", "--html=~/page.html")
    assert {path.name for path in (tmp_path / "house").iterdir()} >= {"saved", "page.html"}
    for command in (["show"], ["situations", "--from", SAMPLES / "basic-singles.rally", "-o"]):
        assert "No such file" in me.refused(*command, "~no-such-user/x")


@pytest.mark.parametrize(("line", "status"), [("show - <&-", 1), ("list >&-", 0), ("list 2>&-", 0)])
def test_a_closed_stream_is_an_empty_one(me, line, status):
    me.new("pickleball")
    script = f'"$0" -m rallylog_cli {line}'
    ran = subprocess.run(["sh", "-c", script, sys.executable], env=me.env, capture_output=True)
    assert (ran.returncode, b"fault in rallylog" in ran.stderr) == (status, False)
