"""Exit statuses, and a sentence in place of every traceback."""

import stat
import subprocess
import sys

import pytest

from rallylog_cli.main import COMMANDS
from tests.support.command import finish
from tests.support.records import SAMPLES
from tests.support.waiting import free_port

NO_MATCH = "0" * 12


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(me, command):
    assert f"  {command} " in me("--help").out
    assert f"Usage: rallylog {command}" in me(command, "--help").out


def test_with_no_terminal_it_prints_its_help(me):
    assert me.run() == (0, me("--help").out, "")


def test_help_loads_no_heavy_library():
    code = "import sys, rallylog_cli.main; print(*sorted(sys.modules))"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"grpc", "rich", "redis", "textual", "rallylog_engine"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["new", "squash"], "Choose pickleball or dice-tennis"),
        (["new", "pickleball", "levle=basic"], "Did you mean `level`?"),
        (["new", "pickleball", "points=0"], "from 1 to 99"),
        (["new", "pickleball", "south=" + "x" * 201], "The limit is 200"),
        (["new", "dice-tennis", "--situation", "erne"], "are for pickleball"),
        (["show", NO_MATCH], "There is no match"),
        (["show", "."], "Is a directory"),
        (["show", "abc123"], "neither a file nor a match id"),
        (["tap", "game.rally", "draw"], "needs a stored match"),
        (["join", NO_MATCH], "Copy all of it"),
        (["show", SAMPLES / "dice-tennis.rally", "--at", 9999], "steps 0 to"),
        (["situations", "--from", SAMPLES / "dice-tennis.rally"], "no Situation cards"),
    ],
)
def test_a_refusal_exits_1_and_names_the_cause(me, arguments, words):
    assert words in me.refused(*arguments)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["udno"], "Did you mean 'undo'?"),
        (["new", "pickleball", "advanced"], "name=value"),
        (["new", "pickleball", "points=3", "points=5"], "given twice"),
        (["new", "pickleball", "--seat", "S3"], "has S and N"),
        (["new", "pickleball", "--bot", "N=genius"], "random, casual, strong or expert"),
        (["new", "pickleball", "--bot", "N=casual", "--seat", "N"], "both yours and a bot's"),
        (["branch", NO_MATCH], "--at STEP or --rally N"),
        (["undo", NO_MATCH, "--accept", "--decline"], "only one"),
        (["export", NO_MATCH, "-o", "a.txt"], "NAME.rally or NAME.jsonl"),
        (["audit", NO_MATCH, "--receipt", "abc"], "64 hexadecimal"),
        (["list", "--store", "postgres://me:hunter2@db"], "postgres://***@db"),
        (["list", "--store", ""], "is empty"),
        (["list", "--server", "localhost"], "HOST:PORT"),
        (["list", "--server", "127.0.0.1:1", "--store", "sqlite:///a"], "not both"),
        (["serve", "--listen", "0.0.0.0:0"], "--insecure"),
    ],
)
def test_wrong_usage_exits_2(me, arguments, words):
    assert words in me.refused(*arguments, status=2)


@pytest.mark.parametrize(
    "flags",
    [
        ("--server", "127.0.0.1:{}"),
        ("--store", "redis://127.0.0.1:{}"),
        ("--store", "sqlite:///a/b"),
    ],
)
def test_what_cannot_be_reached_exits_3_with_no_fall_back(me, flags):
    me.refused("new", "pickleball", flags[0], flags[1].format(free_port()), status=3)
    assert me("list", "--json").out == ""


def test_a_file_that_is_no_store_is_left_as_it_is(me, tmp_path):
    (tmp_path / "notes.txt").write_text("not a database " * 100)
    assert "notes.txt" in me.refused("list", "--store", "sqlite:///notes.txt", status=3)
    assert (tmp_path / "notes.txt").read_text() == "not a database " * 100


def test_the_player_key_is_private_and_never_replaced_in_silence(me):
    me.new("pickleball")
    key = me.home / "player.key"
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    key.write_text("oops")
    assert "is not a player key" in me.refused("list")


def test_a_closed_pipe_ends_the_command_quietly(me):
    process = me.start("replay", SAMPLES / "advanced-doubles.rally", "--json")
    process.stdout.readline()
    process.stdout.close()
    assert finish(process).err == ""
