import csv
import json
import subprocess
import threading
from codecs import BOM_UTF8
from collections import Counter
from pathlib import Path

import pytest
from distributed import LocalCluster

from rallylog_arena.tournaments import arbiter, callables
from rallylog_arena.tournaments.core.toolkit import Slot
from rallylog_arena.tournaments.file_ledger import FileLedger
from rallylog_arena.tournaments.plan import read_plan
from rallylog_client import Bank, Client, Invite
from rallylog_engine import games
from rallylog_engine.dice_tennis import DICE_TENNIS
from tests.arena.events import KEY, toml, write
from tests.support.club import SHORT
from tests.support.command import finish
from tests.support.processes import ServerProcess
from tests.support.waiting import DEADLINE_SECONDS, until

THREE = {"Ann": "casual", "Bo": "random", "Cy": "casual"}
ONE = ("--workers", 1)


def run(user, *options):
    return user.json("tournament", "run", "open.toml", *ONE, *options)


def standings(user, *options):
    return user.json("tournament", "standings", "open.toml", *options)


def first_game(ledger, match):
    ledger.matches[Slot(1, 1, 1)] = match
    return ledger.record(Slot(1, 1, 1), match.match)


def invite_of(user, name, *options):
    return user.json("tournament", "invites", "open.toml", *options)["invites"][name]


def test_the_file_that_init_writes_runs_as_it_is(me, rival):
    said = me("tournament", "init", "open.toml").out
    assert str(me.home / "player.key") in said
    assert (length := "it has 3 rounds, and takes people about 15 minutes.") in said
    assert "already exists" in me.refused("tournament", "init", "open.toml")
    assert "organiser" in rival.refused("tournament", "run", "open.toml")
    event = me.json("tournament", "run", "open.toml", "--workers", 2)
    assert event["finished"]
    assert len(event["games"]) == 6
    assert standings(rival, "--store", f"sqlite:///{me.home}/matches.db") == event
    assert run(me) == event
    assert length in me.run("tournament", "run", "open.toml", *ONE).err


def test_bots_share_the_luck_of_a_pair_and_nobody_else_does(me):
    def seeds():
        logs = (me("log", game["match"], "--json").lines for game in run(me)["games"])
        return [log[-1]["seed"] for log in logs]

    write(me, {"Ann": "casual", "Bo": "casual"}, games=4)
    a, b, c, d = seeds()
    assert a == b != c == d
    Path("first.py").write_text("def choose(view):\n    print('mine')\n    return view.legal[0]\n")
    write(me, {"Ann": "casual", "Bo": {"python": "first:choose"}}, name="Other")
    assert len(set(seeds())) == 2


def test_a_dask_cluster_plays_the_same_games_as_one_worker(me, rival):
    for organiser in (me, rival):
        write(organiser, {"Ann": "casual", "Bo": "random"}, settings=SHORT)
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        at = ("--scheduler", cluster.scheduler_address)
        ran = rival.run("tournament", "run", "open.toml", "--json", *at)
        assert ran.status == 0, ran.err
        assert rival.run("tournament", "review", "open.toml", "-o", "site", *at).status == 0
        assert rival.run("tournament", "audit", "site", *at).status == 0
    assert json.loads(ran.out)["standings"] == run(me)["standings"]


def test_one_round_at_a_time_with_a_field_that_changes(me):
    write(me, THREE, settings=SHORT)
    assert (run(me, "--round")["rounds"], run(me, "--round")["rounds"]) == (1, 2)
    write(me, THREE | {"Bo": {"bot": "random", "withdrawn": True}, "Di": "random"}, settings=SHORT)
    event = run(me)
    late = {
        name
        for game in event["games"]
        if game["round"] > 2
        for name in (game["south"], game["north"])
    }
    assert late == {"Ann", "Cy", "Di"}
    assert "Bo (withdrawn)" in me("tournament", "standings", "open.toml").out
    me("tournament", "review", "open.toml", "-o", "site", *ONE)
    published = Path("site/standings.json")
    published.write_text(published.read_text().replace('"withdrawn": true', '"withdrawn": false'))
    assert "By the logs, place" in me("tournament", "audit", "site", *ONE, status=1).out


@pytest.mark.parametrize(
    ("entrants", "fields", "cause"),
    [
        (THREE, {"games": 4}, "its `games` is 2"),
        (THREE, {"settings": {"points": 2}}, "its `points` is 1"),
        (THREE, {"game": "pickleball"}, "its `game` is dice-tennis"),
        (THREE | {"Bo": "strong"}, {}, "Bo entered as `random`"),
        ({"Ann": "casual", "Bo": "random"}, {}, "Cy is no longer in the file"),
        (dict(reversed(THREE.items())), {}, "order Ann, Bo, Cy"),
    ],
)
def test_any_other_change_is_refused(me, entrants, fields, cause):
    write(me, THREE)
    run(me, "--round")
    write(me, entrants, **fields)
    assert cause in me.refused("tournament", "run", "open.toml")


def test_an_event_keeps_its_rules_when_an_upgrade_brings_newer_ones(me, monkeypatch):
    write(me, THREE)
    run(me, "--round")
    newer = type("Newer", (type(DICE_TENNIS),), {"rules_version": 2})()
    monkeypatch.setattr(games, "GAMES", (*games.GAMES, newer))
    matches = [game["match"] for game in run(me)["games"]] + [me.new("dice-tennis")]
    assert [me("log", match, "--json").lines[0]["rules"] for match in matches] == [1] * 6 + [2]
    Path("old.rally").write_text("game: dice-tennis\n")
    assert me("log", me.json("import", "old.rally")["match"], "--json").lines[0]["rules"] == 1


def test_only_the_organisers_own_games_count(me, rival, server):
    at = ("--server", server)
    write(me, THREE)
    event = run(me, *at)
    match = event["games"][0]["match"]
    me("export", match, "-o", "copy.rally", *at)
    me("import", "copy.rally", *at)
    with Client(server, KEY) as organiser, Client(server) as stranger:
        real = organiser.summary(match)
        labels = real.created.labels
        organiser.resign(organiser.branch(match, at=0, labels=labels).view)
        for client, request in ((organiser, ""), (stranger, real.request)):
            made = client.create("dice-tennis", {"points": 1}, labels=labels, request_id=request)
            client.resign(made.view)
    assert standings(me, *at) == event
    proof = me.json("tournament", "audit", "open.toml", *ONE, *at)
    assert (proof["ok"], len(proof["notes"])) == (True, 4)


def test_the_organiser_overrules_and_has_a_game_played_again(me):
    write(me, THREE)
    first, second, *_ = run(me)["games"]
    side, loser = (
        ("N", first["north"]) if first["winner"] == first["south"] else ("S", first["south"])
    )
    me("rule", first["match"], "--winner", side, "--reason", "Marked dice.")
    me("tournament", "rematch", "open.toml", second["match"], "--reason", "Wrong table.")
    assert not standings(me)["finished"]
    event = run(me)
    assert event["games"][0]["winner"] == loser
    assert [game["counts"] for game in event["games"]] == [True, False, *[True] * 5]
    assert sum(row["points"] for row in event["standings"]) == 6
    rulings = me.json("tournament", "audit", "open.toml", *ONE)["rulings"]
    assert {ruling["match"] for ruling in rulings} == {first["match"], second["match"]}


def test_an_entrant_that_hangs_loses_on_time(me):
    Path("broken.py").write_text("def choose(view):\n    __import__('time').sleep(999)\n")
    write(me, {"Ann": "casual", "Bo": {"python": "broken:choose"}}, games=1, clock=0.2)
    (game,) = run(me)["games"]
    assert (game["winner"], game["by"]) == ("Ann", "timeout")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{}['stand']", "raised KeyError: 'stand' (broken.py, line 3)."),
        ("os.kill(os.getpid(), 9)", "was killed by signal 9"),
        ("return 'nonsense'", "tapped 'nonsense': "),
        ("return None", "returned NoneType"),
    ],
)
def test_an_entrant_that_fails_forfeits_without_waiting_for_the_clock(me, body, cause):
    Path("broken.py").write_text(f"import os\ndef choose(view):\n    {body}\n")
    write(me, {"Ann": "casual", "Bo": {"python": "broken:choose"}}, games=1, clock=9999)
    ran = me("tournament", "run", "open.toml", "--json", *ONE)
    (game,) = json.loads(ran.out)["games"]
    assert (game["winner"], game["by"]) == ("Ann", "ruling")
    assert game["reason"].startswith(f"Forfeit: Bo {cause}")
    assert ('broken.py", line 3, in choose' in ran.err) == ("raised" in cause)


def test_a_callable_that_cannot_be_loaded_stops_the_event_before_it_begins(me):
    write(me, {"Ann": "casual", "Bo": {"python": "nowhere:choose"}})
    assert "nowhere:choose cannot be loaded" in me.refused("tournament", "run", "open.toml", *ONE)
    assert standings(me)["games"] == []


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import time; time.sleep(999)", "it takes over"),
        ("import os; os._exit(0)", "its process ended"),
        ("choose = 7", "not a function"),
    ],
)
def test_a_callable_is_tried_outside_the_runner(me, monkeypatch, code, cause):
    monkeypatch.setattr(callables, "_LEAST_SECONDS_TO_LOAD", 0)
    Path("odd.py").write_text(code)
    allowance = 0.5 if "sleep" in code else 600
    write(me, {"Ann": "casual", "Bo": {"python": "odd:choose"}}, allowance=allowance)
    assert cause in me.refused("tournament", "run", "open.toml", *ONE)


def test_a_callable_that_has_gone_stops_the_event_until_its_entrant_withdraws(me):
    Path("first.py").write_text("def choose(view):\n    return view.legal[0]\n")
    entrants = {"Ann": "casual", "Bo": {"python": "first:choose"}, "Cy": "random"}
    write(me, entrants, games=1)
    begun = run(me, "--round")
    Path("first.py").unlink()
    assert "first:choose cannot be loaded" in me.refused("tournament", "run", "open.toml", *ONE)
    assert standings(me) == begun
    write(me, entrants | {"Bo": entrants["Bo"] | {"withdrawn": True}}, games=1)
    assert run(me)["finished"]


def test_a_callable_may_print_and_start_processes_which_end_with_its_game(me):
    Path("busy.py").write_text(
        "import multiprocessing, os, time\n"
        "print('loading'); os.system('echo loaded')\n"
        "multiprocessing = multiprocessing.get_context('spawn')\n"
        "def choose(view):\n"
        "    if not multiprocessing.active_children():\n"
        "        multiprocessing.Process(target=time.sleep, args=[999]).start()\n"
        "    return view.legal[0]\n"
    )
    write(me, {"Ann": "casual", "Bo": {"python": "busy:choose"}}, games=1)
    # This reads to the end of the output, which a process that was left behind would hold open.
    (event,) = me.run("tournament", "run", "open.toml", "--json", *ONE).lines
    assert [game["by"] for game in event["games"]] == ["score"]


def test_a_callable_that_crashes_leaves_no_process_behind(me):
    Path("rash.py").write_text(
        "import subprocess\ndef choose(view):\n    subprocess.Popen(['sleep', '999'])\n    1 / 0\n"
    )
    write(me, {"Ann": "casual", "Bo": {"python": "rash:choose"}}, games=1, clock=3)
    assert "Ann wins by ruling. Forfeit" in me.run("tournament", "run", "open.toml", *ONE).err


def test_a_new_name_does_not_start_a_second_event_under_a_running_one(me, server):
    entrants = {"Ann": {}, "Bo": "casual", "Cy": "casual", "Di": "casual"}
    write(me, entrants, format="swiss", games=1)
    runner = me.start("tournament", "run", "open.toml", *ONE, "--server", server)
    invite = Invite.parse(runner.stderr.readline().split()[-1])
    with Client(server) as ann:
        match = ann.next_match(invite).match
        write(me, entrants, format="swiss", games=1, name="Renamed")
        ann.resign(match)
        assert "`name` changed" in finish(runner).err
        assert not any(ann.matches(labels={"tournament": "Renamed"}))


def test_a_finalist_who_withdraws_does_not_win(me):
    entrants, terms = THREE | {"Di": "random"}, {"format": "knockout", "settings": SHORT}
    write(me, entrants, **terms)
    leader, other, *_ = (row["name"] for row in run(me, "--round")["standings"])
    write(me, entrants | {leader: {"bot": entrants[leader], "withdrawn": True}}, **terms)
    assert [row["name"] for row in run(me)["standings"][:2]] == [other, leader]
    me("tournament", "review", "open.toml", "-o", "site", *ONE)
    assert f"word says that {leader} has withdrawn" in me("tournament", "audit", "site", *ONE).out


def test_the_audit_fails_an_organiser_who_chose_the_luck_of_a_guests_game(me, server):
    write(me, {"Ann": {}, "Bo": {}}, games=1)
    with Client(server, KEY) as organiser:
        ledger, slot = FileLedger("Open", organiser.player), Slot(1, 1, 1)
        ledger.draw(read_plan(Path("open.toml").read_text(), "f"))
        terms = {"seats": [], "undo": "off", "clock": 60, "labels": ledger.labels(slot)}
        request = ledger.request_id(slot)
        made = organiser.create("dice-tennis", {"points": 1}, seed="1", request_id=request, **terms)
        organiser.rule(made.match, "S", "So be it.")
    proof = me.json("tournament", "audit", "open.toml", *ONE, "--server", server, status=1)
    assert ["chose its seed" in failure["text"] for failure in proof["failures"]] == [True]


def test_one_who_does_not_come_loses_and_if_neither_does_neither_scores(me, server):
    write(me, {"Ann": "casual", "Bo": {}, "Cy": {}}, games=1, allowance=0.1)
    rows = run(me, "--server", server)["standings"]
    assert [(row["name"], row["points"], row["elo"]) for row in rows] == [
        ("Ann", 2, None),
        ("Bo", 0, None),
        ("Cy", 0, None),
    ]


def test_a_game_that_fills_its_log_is_void(me, monkeypatch):
    for module in ("rallylog_engine.commands", "rallylog_arena.tournaments.arbiter"):
        monkeypatch.setattr(f"{module}.MAX_EVENTS", 40)
    write(me, {"Ann": "casual", "Bo": "casual"}, games=1, settings={"points": 99})
    (game,) = run(me)["games"]
    assert (game["winner"], game["reason"]) == (None, "It reached the limit of 40 events.")


def test_sprt_stops_once_the_result_is_clear(me):
    write(me, {"Ann": "casual", "Bo": "random"}, sprt={"elo1": 150})
    event = run(me)
    assert (event["finished"], event["sprt"]["accepted"]) == (True, "elo1")
    assert len(event["games"]) <= 2 * event["sprt"]["pairs"] + 4


def test_the_csv_is_safe_in_a_spreadsheet(me):
    write(me, {"=1+1": "casual", 'Bo, "the" best': "random"})
    run(me)
    rows = csv.DictReader(me("tournament", "standings", "open.toml", "--csv").out.splitlines())
    assert {row["name"] for row in rows} == {"'=1+1", 'Bo, "the" best'}
    me("tournament", "standings", "open.toml", "-o", "standings.csv")
    saved = Path("standings.csv").read_bytes()
    assert saved.startswith(BOM_UTF8)
    assert b",'=1+1," in saved


def test_a_person_has_one_game_at_a_time_and_both_seats_of_a_side(me, rival, server):
    at, settings = ("--server", server), {"points": 1, "format": "doubles"}
    write(me, {"Ann": {}, "Bo": "casual"}, game="pickleball", settings=settings)
    invite = invite_of(me, "Ann", *at)
    assert "No game is waiting" in rival("join", invite).out
    runner = me.start("tournament", "run", "open.toml", *ONE, *at)
    for number, seats in ((1, "S1 S2"), (2, "N1 N2")):
        until(lambda: "No game" not in rival("join", invite).out)
        shown = rival("join", invite).out
        assert f"round 1 · game {number}" in shown
        assert f"you hold {seats}" in shown
        assert "Clock: 60 s a tap." in shown
        assert len(standings(me, *at)["games"]) == number
        rival("resign", rival.json("join", invite)["match"], *at)
    assert finish(runner).status == 0


def test_a_bot_in_javascript_and_a_built_in_one_play_an_event_on_their_invites(
    me, rival, server, pytestconfig
):
    write(me, {"Node": {}, "Far": {}, "Near": "casual"}, game="pickleball", games=1)
    runner = me.start("tournament", "run", "open.toml", *ONE, "--json", "--server", server)
    node_invite, far_invite = (runner.stderr.readline().split()[-1] for _ in "12")
    script = pytestconfig.rootpath / "examples/javascript/bot.js"
    far = rival.start("bot", far_invite, "--level", "casual")
    with subprocess.Popen(["node", script, node_invite], stdout=subprocess.PIPE, text=True) as node:
        try:
            said = [json.loads(node.stdout.readline()) for _ in "12"]
            event = json.loads(finish(runner).out)
        finally:
            node.kill()
    assert "The tournament is over." in finish(far).err
    assert all("Node" in (game["south"], game["north"]) for game in said)
    assert [game["by"] for game in event["games"]] == ["score"] * 3


def test_without_a_server_the_runner_serves_its_guests_itself(me):
    write(me, {"Ann": {}, "Bo": "casual"}, games=1)
    runner = me.start("tournament", "run", "open.toml", *ONE, "--listen", "127.0.0.1:0")
    invite = Invite.parse(runner.stderr.readline().split()[-1])
    with Client(invite.address) as ann:
        ann.resign(ann.next_match(invite).match)
    assert "Ann v Bo, Bo wins by resignation" in finish(runner).err


def test_eight_entrants_with_the_runner_and_the_server_killed_along_the_way(me, store_url):
    bots = {f"Bot {number}": ("casual", "random")[number % 2] for number in range(6)}
    write(me, {"Remote": {}, **bots, "Absent": {}}, games=1, allowance=3, settings=SHORT)
    with ServerProcess(store_url) as server, Client(server.address, patience=None) as remote:
        at = ("--server", server.address)
        invite, may_go_on = Invite.parse(invite_of(me, "Remote", *at)), threading.Semaphore(0)
        stuck = threading.Semaphore(0)

        def enter():
            for number in range(7):
                view = remote.next_match(invite)
                if number in (2, 4):
                    stuck.release()
                    may_go_on.acquire()
                remote.play(view, lambda view: view.legal[0])

        threading.Thread(target=enter, daemon=True).start()
        command = ("tournament", "run", "open.toml", "--workers", 2, *at)
        runner = me.start(*command)
        assert stuck.acquire(timeout=DEADLINE_SECONDS)
        runner.kill()
        finish(runner)
        may_go_on.release()
        runner = me.start(*command)
        assert stuck.acquire(timeout=DEADLINE_SECONDS)
        server.restart()
        may_go_on.release()
        ran = finish(runner)
        assert ran.status == 0, ran.err
        assert "The server is back." in ran.err

        event = standings(me, *at)
        assert event["finished"]
        assert len(me("list", "--json", *at).lines) == 28
        assert set(
            Counter(frozenset((g["south"], g["north"])) for g in event["games"]).values()
        ) == {1}
        assert [row["games"] for row in event["standings"]] == [7] * 8
        for game in event["games"]:
            assert (game["by"] != "score") == ("Absent" in (game["south"], game["north"]))
        assert me.json("tournament", "audit", "open.toml", *ONE, *at)["ok"]
        if store_url.startswith("sqlite"):
            return  # The site is slow to make, and is the same from either store.
        me("tournament", "review", "open.toml", "-o", "site", *ONE, *at)
    assert me.json("tournament", "audit", "site", *ONE)["matches"] == 28


def test_after_its_own_outage_the_runner_allows_its_functions_a_full_clock(monkeypatch, address):
    now = [0.0]
    monkeypatch.setattr(arbiter, "monotonic", lambda: now[0])
    ledger = FileLedger("Open", "")
    entrants = {name: {"python": "mine:choose"} for name in ("Ann", "Bo")}
    ledger.draw(read_plan(toml(entrants, clock=60), "f"))
    with Client(address) as organiser:
        made = organiser.create("dice-tennis", seats=[], clock=0.001)  # late at once, by the server
        for seat, invite in made.invites.items():
            organiser.with_key(seat * 20).join(invite)
        game, judge = (
            first_game(ledger, organiser.summary(made.match)),
            arbiter.Arbiter(organiser),
        )
        for now[0], is_outage, is_over in (
            (0, 0, 0),
            (59, 0, 0),
            (500, 1, 0),
            (559, 0, 0),
            (561, 0, 1),
        ):
            if is_outage:
                judge.forget()
            judge.watch_over(ledger, game)
            assert bool(organiser.view(made.match).result) == is_over


def test_the_runner_claims_against_a_guest_when_the_server_says_that_the_bank_is_spent(address):
    ledger = FileLedger("Open", "")
    plan = read_plan(toml({"Ann": {}, "Bo": {}}, clock="10+5"), "f")
    ledger.draw(plan)
    assert ledger.terms.clock == Bank(600, 5)
    with Client(address) as organiser:
        made = organiser.create("dice-tennis", seats=[], clock=Bank(0.001))
        organiser.pause(made.match)
        for seat, invite in made.invites.items():
            organiser.with_key(seat * 20).join(invite)
        game = first_game(ledger, organiser.summary(made.match))
        judge = arbiter.Arbiter(organiser)
        for _ in range(2):
            judge.watch_over(ledger, game)
        organiser.resume(made.match)
        until(lambda: judge.watch_over(ledger, game) or organiser.view(made.match).result)
