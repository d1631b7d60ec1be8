import json
import os
import shlex
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

from rallylog_arena.duels.toolkit import Duel, DuelGame, Tally
from rallylog_arena.duels.watching import RefereeProcess
from rallylog_arena.own_bots.failures import BotFailed
from rallylog_arena.own_bots.loading import load
from rallylog_arena.own_bots.names import read_bot
from rallylog_arena.tournaments.core.ratings import elo_of_pairs, expected_score
from rallylog_client import Client
from rallylog_engine import Refusal, Setup, View
from rallylog_host import hosting_in_background
from rallylog_replay import read_record
from tests.arena.events import write
from tests.support.command import finish
from tests.support.waiting import until

EXAMPLE = Path(__file__).parents[2] / "examples/javascript/duel-bot.mjs"
NODE = shlex.join(["node", str(EXAMPLE)])
SHORT = ("dice-tennis", "points=1")
ONE = ("--workers", 1)

BOTS = """
import os, random, re, subprocess

def sound(view):
    print("thinking")
    other = "N" if view.next == "S" else "S"
    assert not any(view.position.players[other].dice)
    return random.choice([tap for tap in view.legal if tap != "miss"] or view.legal).upper()

def first(view):
    return view.legal[0]

def faulty(view):
    match view.match:
        case "game-1": {}["x"]
        case "game-2": return "miss miss"
        case "game-3": os.kill(os.getpid(), 11)
        case "game-4": re.match("(a*)*b", "a" * 99)
    return view.legal[0]

def stuck(view):
    if view.match == "game-3":
        subprocess.Popen(["sleep", "999"])
        print("stuck", flush=True)
        re.match("(a*)*b", "a" * 99)
    return view.legal[0]
"""

SPY = """
import json, sys
print("started", file=open("starts", "a"))
for line in sys.stdin:
    print(line, end="", file=open("seen", "a"))
    view = json.loads(line)
    if view.get("matchId") == "game-2":
        sys.exit("my last words")
    print(line if "protocol" in view else json.dumps({"tap": view["legal"][0]}) + "\\n", end="")
    sys.stdout.flush()
"""


@pytest.fixture(autouse=True)
def own_bots(me):
    Path("own.py").write_text(BOTS)


@pytest.mark.parametrize(
    ("written", "kind"),
    [(" Strong", "level"), ("a.b:c", "function"), ("node a.js", "command"), ("./a", "command")],
)
def test_a_name_tells_its_kind(written, kind):
    assert read_bot(written).kind == kind


@pytest.mark.parametrize(
    ("written", "hint"),
    [("strnog", "strong"), ("bots/a.py:f", "as a:f"), ("a: f", "as a:f"), ("a 'b", "quotation")],
)
def test_what_names_no_bot_is_never_run(written, hint):
    with pytest.raises(Refusal, match=f"There is no bot.*{hint}"):
        read_bot(written)


def test_a_seed_gives_the_same_games_on_any_workers_and_prints_do_not_spoil_the_json(me):
    command = ("duel", "own:sound", NODE, *SHORT, "--games", 9)
    alone = me.json(*command, *ONE, "--records", "one")
    assert me.run(*command, "--workers", 2, "--records", "two", "--json").lines == [alone]
    assert (alone["games"], sum(alone["wins"]), sum(alone["pairs"])) == (9, 9, 4)
    assert alone["failures"] == []
    one, two = ([p.read_text() for p in sorted(Path(name).iterdir())] for name in ("one", "two"))
    assert one == two
    records = [read_record(text).opening for text in one]
    assert [record.labels["south"] == "own:sound" for record in records[:2]] == [True, False]
    first_rolls = [record.line.back_to(1).tap for record in records]
    assert first_rolls[0] == first_rolls[1] != first_rolls[2]
    won = [record.line.state.winner == "SN"[n % 2] for n, record in enumerate(records)]
    assert sum(won) == alone["wins"][0]
    assert "earlier duel" in me.refused(*command, "--records", "one", status=2)


def test_each_failure_of_a_function_loses_one_game_and_says_why(me):
    options = ("--games", 5, "--clock", 1, "--records", "kept")
    duel = me.json("duel", "random", "own:faulty", *SHORT, *options, *ONE)
    assert [(each["game"], each["bot"]) for each in duel["failures"]] == [
        (game, "B") for game in (1, 2, 3, 4)
    ]
    raised, illegal, crashed, hung = duel["failures"]
    assert raised["cause"].startswith("raised KeyError: 'x' (own.py")
    assert illegal["cause"].startswith("tapped 'miss miss': ")
    assert crashed["cause"].startswith("was killed by signal 11")
    assert hung["cause"] == "did not answer within 1 s."
    assert all("in faulty" in each["traceback"] for each in (raised, crashed, hung))
    assert (
        str(read_record(Path("kept/game-0004.rally").read_text()).opening.result)
        == "N wins by timeout"
    )


def test_a_command_stays_alive_sees_no_hidden_die_and_starts_again_after_a_crash(me):
    Path("spy.py").write_text(SPY)
    duel = me.json("duel", f"{sys.executable} spy.py", "random", *SHORT, "--games", 4, *ONE)
    (failure,) = duel["failures"]
    assert failure["cause"] == "ended its process, with exit status 1."
    assert (failure["game"], failure["traceback"]) == (2, "my last words")
    assert Path("starts").read_text().count("started") == 2
    lines = map(json.loads, Path("seen").read_text().splitlines())
    views = [line for line in lines if "protocol" not in line]
    assert {view["matchId"] for view in views} == {f"game-{n}" for n in (1, 2, 3, 4)}
    for view in views:
        for player in view["diceTennis"]["players"]:
            assert {face > 0 for face in player["dice"]} <= {player["seat"] == view["next"]}
        if view["tap"].startswith(("roll", "reroll")) and view["by"] not in ("*", view["next"]):
            assert set(view["tap"].split()[1:]) <= {"?"}


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("echo hello", "wrote 'hello', not a JSON object with `tap`"),
        ("""echo '{"tap": 7}'""", "a tap is a string"),
        ("sleep 999", "did not answer within"),
        ("cat /dev/zero", "a line of over"),
        ("sleep 999 & exit 4", "exit status 4"),
    ],
)
def test_a_command_that_breaks_the_protocol_is_told_how(answer, cause):
    Path("bot.sh").write_text(f'read line; echo "$line"; read line; echo why >&2; {answer}')
    bot = load(
        read_bot("sh bot.sh"), seconds_a_tap=0.5 if "within" in cause else 60, own_group=True
    )
    with pytest.raises(BotFailed) as failed:
        bot(View("game-1", 0, ""))
    assert cause in failed.value.failure.cause
    assert failed.value.failure.traceback == "why"


def test_a_bot_that_cannot_be_loaded_stops_the_duel(me):
    assert "./absent cannot be loaded" in me.refused("duel", "random", "./absent", *SHORT, *ONE)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_prints_the_score_and_no_way_of_ending_leaves_a_process(me, how):
    options = ("--clock", 999, "--records", "kept", "--json")
    duel = me.start("duel", "own:stuck", "random", *SHORT, *options, *ONE)
    while duel.stderr.readline().strip() not in ("stuck", ""):
        pass
    until(Path("kept/game-0002.rally").exists)
    os.kill(duel.pid, how)
    # This reads to the end of the output, which a process that was left behind would hold open.
    ran = finish(duel)
    expected = (130, [2]) if how == signal.SIGINT else (-9, [])
    assert (ran.status, [line["games"] for line in ran.lines]) == expected


def test_a_game_that_can_never_end_is_stopped():
    bot = read_bot("own:first", str(Path.cwd()))
    every_serve_is_a_fault = {"power": "A", "finesse": "A 7", "wind": "0"}
    referee = RefereeProcess(Duel((bot, bot), Setup.of("pickleball", every_serve_is_a_fault)))
    try:
        game = referee.play(0)
    finally:
        referee.close()
    assert (game.winner, game.failure) == (None, None)
    tally = Tally()
    tally.add(game)
    tally.add(DuelGame(1, 0, b""))
    assert (tally.wins, tally.unfinished, tally.elo) == ([1, 0], 1, None)


def test_an_sprt_stops_at_its_verdict_and_a_mistake_can_be_opened(me):
    duel = me.json("duel", "random", "casual", *SHORT, "--sprt", "0,200", "--mistakes", 1, *ONE)
    assert (duel["sprt"]["accepted"], duel["sprt"]["pairs"] * 2) == ("elo0", duel["games"])
    (mistake,) = duel["mistakes"]
    opened = me.typed(f"{mistake['command']} --rollouts 1 --workers 1 --all").out
    assert mistake["tap"] in opened
    assert mistake["best"] in opened


@pytest.mark.parametrize("split", [0.3, 0.8])
def test_the_interval_holds_the_true_lead_19_times_in_20_however_many_pairs_split(split):
    rng, won = Random(1), expected_score(30) - split / 2
    runs = (rng.choices((0, 1, 2), (1 - split - won, split, won), k=100) for _ in range(200))
    found = [elo_of_pairs([run.count(wins) for wins in (0, 1, 2)]) for run in runs]
    assert 0.91 < sum(elo.low <= 30 <= elo.high for elo in found) / len(found) < 0.99


def test_a_command_plays_in_a_simulation_and_in_a_tournament(me):
    Path("bot.mjs").write_text(EXAMPLE.read_text())
    bot = "node bot.mjs"
    simulated = me.json("simulate", *SHORT, "--bot", bot, "--games", 4, *ONE)
    assert (simulated["level"], simulated["unfinished"]) == (bot, [0])
    write(me, {"Ann": "random", "Bo": bot}, games=1)
    assert [game["by"] for game in me.json("tournament", "run", "open.toml", *ONE)["games"]] == [
        "score"
    ]


def test_a_command_plays_the_seat_of_an_invite(me, sqlite_url):
    with (
        ThreadPoolExecutor() as threads,
        hosting_in_background(sqlite_url) as address,
        Client(address) as client,
    ):
        made = client.create("dice-tennis", {"points": 1}, seats=["S"])
        end = threads.submit(client.play, made.view, lambda view: view.legal[0])
        played = me.json("bot", made.invites["N"], "--bot", NODE)
        assert played["winner"] == end.result().result.winner
