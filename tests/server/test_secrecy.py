"""Dice tennis's screens. Ann has the hidden dice, and Bob and a spectator try to see them."""

import hashlib
import json
from contextlib import ExitStack
from itertools import combinations_with_replacement
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace
from structlog.testing import capture_logs

from rallylog.v1 import event_pb2, refusal_pb2
from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Setup
from rallylog_engine.events import Drawn, Event, Tapped, chain_hash, encode_event
from rallylog_engine.luck import Seed
from rallylog_engine.opening import Opening
from rallylog_host import HostOptions, hosting_in_background
from rallylog_host.analysis import places
from rallylog_host.studies import asking
from rallylog_replay import Archive, audit
from rallylog_server import serving_in_background
from rallylog_wire import read_event
from tests.support import analysis, studies
from tests.support.desk import Desk
from tests.support.raw import RECORD, Raw, kinds, opponents, receipt, refused, request
from tests.support.secrecy import (
    caught_up,
    comparable,
    every_analysis,
    every_probe,
    every_read,
    every_study_call,
    outcome,
)
from tests.support.tampering import edit_log

CODE = "bobs-invite-code-for-north"
# Some fit Ann's dice in one match and not in the other. None is ever legal for Bob here.
PROBES = [f"S reroll {face}" for face in range(1, 7)] + [
    "reroll 1 1 1 1",
    "S hit 6",
    "miss",
    "?",
]


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


def script(kept, thrown, again):
    """Who does what. Ann's rerolls differ between the matches, and are undone and made again."""
    return [
        ("ann", "Tap", {"tap": f"reroll {thrown}"}),
        ("ann", "Undo", {}),
        ("bob", "AnswerOffer", {"accept": False}),
        ("ann", "Undo", {}),
        ("bob", "AnswerOffer", {"accept": True}),
        ("ann", "Tap", {"tap": f"reroll {again}"}),
        ("ann", "Tap", {"tap": "keep"}),
        ("bob", "Tap", {"tap": "keep"}),
        ("bob", "Undo", {}),
        ("bob", "Tap", {"tap": "keep"}),
        ("ann", "Tap", {"tap": f"stand {kept}"}),
        ("bob", "Tap", {"tap": "stand 2"}),
    ]


def with_given_luck(rng, public):
    """A record whose dice for Ann come from `rng`, but for the one die that she will hit with.

    A note tells her dice.
    """

    def faces(number):
        return [rng.randint(1, 6) for _ in range(number)]

    def text(dice):
        return " ".join(map(str, dice))

    hit, north, land = public
    first = faces(2)
    record = (
        f"game: dice-tennis\ndice: 3\n# Ann rolls {text(first)}\n"
        f"* roll {hit} {text(first)}\n"
        f"S reroll {text(first)}; * roll {text(faces(2))}; S keep; * roll {north}; N keep\n"
        f"S stand {hit}; N stand 2; S hit {hit}; * land {land}"
    )
    steps = [*script(hit, text(first), text(first)), ("ann", "Tap", {"tap": f"hit {hit}"})]

    def start(ann, **fields):
        point = pb.BranchPoint(step=0)
        return ann.upload(record.encode(), RECORD, branch=point, keep_notes=True, **fields)

    return start, steps


def with_a_seed(rng, public):
    """A seed from `rng` that gives Bob the dice in `public`, and Ann whatever it gives her."""
    setup = Setup.of("dice-tennis", {"dice": "3"})
    while True:
        seed = str(rng.random())
        desk = Desk(Opening.new(setup), seed=seed)
        dice = desk.steps[0][1].split()[1:]
        if desk.tap("keep")[-1].outcome == f"roll {public[1]}":
            break

    def start(ann, **fields):
        return ann.CreateMatch(game="dice-tennis", settings={"dice": "3"}, seed=seed, **fields)

    return start, script(public[0], " ".join(dice[:2]), dice[2])


def observe(url, start, steps):
    """All that Ann, Bob, a spectator and the server's log get as a match is played."""
    got = {"ann": [], "bob": [], None: []}
    with ExitStack() as stack:
        logs = stack.enter_context(capture_logs())
        address = stack.enter_context(serving_in_background(url))
        raws = {name: stack.enter_context(Raw(address, name)) for name in got}
        seating = pb.Seating(invites={"N": CODE})
        view = start(raws["ann"], request_id="new", seating=seating, labels={"id": "this"}).view
        match = {"match_id": view.match_id}
        live = {name: raw.Watch(**match) for name, raw in raws.items()}
        for name, stream in live.items():
            got[name] += [caught_up(stream.__next__), every_read(raws[name], view.match_id)]

        anns_requests = []
        for number, (name, method, fields) in enumerate(
            [("bob", "JoinMatch", {"code": CODE}), *steps]
        ):
            message = request(method, request_id=f"request {number}", **match, **fields)
            if method != "JoinMatch":
                message.seen.CopyFrom(receipt(view))
            answer = raws[name].send(method, message)
            view = answer.view
            got[name] += [answer, raws[name].send(method, message)]
            if name == "ann":
                anns_requests.append((method, message))
            for name, stream in live.items():
                got[name].append(next(stream))
            for name in ("bob", None):
                got[name].append(every_probe(raws[name], view.match_id, PROBES, anns_requests))
                if number % 3 == 0:
                    got[name].append(every_read(raws[name], view.match_id))
            # Her own refusals name her dice, to her alone.
            got["ann"].append(outcome(raws["ann"].Tap, tap="reroll 1 1 1 1", **match))
        for name in ("bob", None):
            got[name].append(every_read(raws[name], view.match_id))
        assert raws["ann"].view(view).seq == view.seq
        got["log"] = [entry for entry in logs if entry["event"] != "serving"]
    # One frame's commands may be refused in any order.
    got["log"] = sorted(
        json.dumps(comparable(e | {"request": ""}, [view.match_id])) for e in got["log"]
    )
    return {name: comparable(each, [view.match_id]) for name, each in got.items()}


@pytest.mark.parametrize(("make", "seed"), [(with_given_luck, 0), (with_a_seed, 1)])
def test_two_matches_that_differ_only_in_hidden_dice_look_the_same(tmp_path, make, seed):
    rng = Random(seed)
    north = " ".join(sorted(str(face) for face in rng.sample(range(1, 7), 3)))
    public = rng.randint(1, 6), north, int(north[0])
    first, second = (
        observe(f"sqlite:///{tmp_path}/{name}.db", *make(rng, public)) for name in ("one", "two")
    )
    assert first["ann"] != second["ann"]
    for name in ("bob", None, "log"):
        assert first[name] == second[name]
    assert "roll ? ? ?" in str(first["bob"])
    assert "illegal_tap" in str(first["log"])


def analysed(url, start, steps, monkeypatch):
    """What each is told by the analysis, first as opponents and then with hints allowed."""
    got = {"ann": [], "bob": [], None: []}
    with ExitStack() as stack:
        options = HostOptions(analysis_workers=1)
        address = stack.enter_context(hosting_in_background(url, host_options=options))
        raws = {name: stack.enter_context(Raw(address, name)) for name in got}
        seating = pb.Seating(invites={"N": CODE})
        match = start(raws["ann"], request_id="new", seating=seating).view.match_id
        for name, method, fields in [("bob", "JoinMatch", {"code": CODE}), *steps]:
            raws[name].send(method, request(method, match_id=match, **fields))
        assert {told[2].reason for told in every_analysis(raws["bob"], match, [])} == {
            refusal_pb2.REASON_NO_ANALYSIS
        }
        with monkeypatch.context() as patch:
            patch.setattr(places, "check_may_analyse", lambda match: None)
            got = {name: every_analysis(raw, match, PROBES) for name, raw in raws.items()}
        raws["bob"].Resign(match_id=match)
        assert "Ann rolls" in str(analysis.ask(raws["bob"], "GetTree", place={"match_id": match}))
    return {name: comparable(each, [match]) for name, each in got.items()}


def test_two_matches_that_differ_only_in_hidden_dice_are_analysed_alike(tmp_path, monkeypatch):
    rng, public = Random(0), (3, "1 2 6", 1)
    first, second = (
        analysed(f"sqlite:///{tmp_path}/{name}.db", *with_given_luck(rng, public), monkeypatch)
        for name in ("one", "two")
    )
    assert first["ann"] != second["ann"]
    assert (first["bob"], first[None]) == (second["bob"], second[None])
    assert "'finished': True" in str(first["bob"])
    assert "* roll ? ? ?" in str(first["bob"])
    assert "options" not in str(first[None])


def studied(url, start, steps, monkeypatch):
    """What each is told of a study that Ann and Bob edit, while they try to add their match."""
    with ExitStack() as stack:
        logs = stack.enter_context(capture_logs())
        address = stack.enter_context(hosting_in_background(url))
        raws = {name: stack.enter_context(Raw(address, name)) for name in ("ann", "bob", None)}
        seating = pb.Seating(invites={"N": CODE})
        match = start(raws["ann"], request_id="new", seating=seating).view.match_id
        for name, method, fields in [("bob", "JoinMatch", {"code": CODE}), *steps]:
            raws[name].send(method, request(method, match_id=match, **fields))
        study = studies.send(raws["ann"], "CreateStudy", request_id="study").study.study_id
        used, unused = (
            studies.send(raws["ann"], "ShareStudy", study_id=study, invite="").code for _ in "12"
        )
        studies.send(raws["bob"], "JoinStudy", study_id=study, code=used)
        got = [every_study_call(raw, match, study) for raw in raws.values()]
        with monkeypatch.context() as patch:
            patch.setattr(asking, "check_may_analyse", lambda match: None)
            got += [every_study_call(raw, match, study) for raw in raws.values()]
    stored = b"".join(
        file.read_bytes() for file in Path(url.removeprefix("sqlite:///")).parent.iterdir()
    )
    for code in (used, unused):
        assert code not in f"{got} {logs}"
        assert code.encode() not in stored
        assert hashlib.sha256(code.encode()).hexdigest().encode() in stored
    return comparable(got, [match, study])


def test_a_study_tells_nobody_of_hidden_dice_or_of_its_invites(tmp_path, monkeypatch):
    rng, public = Random(0), (3, "1 2 6", 1)
    first, second = (
        studied(f"sqlite:///{tmp_path}/{name}.db", *with_given_luck(rng, public), monkeypatch)
        for name in ("one", "two")
    )
    assert first == second  # Even Ann gets nothing, since her study is Bob's too.
    assert all(reason in str(first) for reason in ("REASON_NO_ANALYSIS", "REASON_SECRET"))
    assert ["invites" in str(each) for each in first] == [True, False, False] * 2


def test_the_other_seat_gets_a_question_mark_for_each_die_and_no_legal_taps(ann, bob):
    view = opponents(ann, bob, "dice-tennis")
    seen = bob.view(view)
    assert (seen.tap, seen.legal) == ("roll" + " ?" * 8, [])
    assert seen.dice_tennis.players[0].dice == [0] * 8
    assert "keep" in view.legal
    assert 0 not in view.dice_tennis.players[0].dice
    for raw in (ann, bob):
        refused("PERMISSION_DENIED", "SECRET", raw.export, view)
        refused("PERMISSION_DENIED", "SECRET", raw.Branch, match_id=view.match_id)


def test_resending_the_creators_request_makes_another_match_and_shows_no_invite(ann, bob):
    create = request("CreateMatch", game="dice-tennis", seating=pb.Seating(seats=["S"]))
    hers, his = ann.send("CreateMatch", create), bob.send("CreateMatch", create)
    assert hers.view.match_id != his.view.match_id
    join = {"match_id": hers.view.match_id, "code": his.invites["N"]}
    refused("PERMISSION_DENIED", "BAD_INVITE", bob.JoinMatch, **join)


def test_whoever_holds_both_seats_can_export_and_branch_a_live_match(ann, bob):
    view = ann.create("dice-tennis")
    assert view.tap.encode() in ann.export(view)
    assert ann.Branch(match_id=view.match_id).view.tap == view.tap
    refused("PERMISSION_DENIED", "SECRET", bob.export, view)


def guesses(previous, seen, nonce, dice):
    """The rolls that give an event's hash, trying each one with all that is public about it."""
    event = Event(seen.seq, seen.time, seen.body, seen.player, seen.request, nonce)
    verb = "roll" if type(seen.body) is Drawn else "reroll"
    found = []
    for faces in combinations_with_replacement("123456", dice):
        text = " ".join([verb, *faces])
        body = Drawn(seen.body.key, text) if verb == "roll" else Tapped(seen.body.seat, text)
        if chain_hash(previous.hash, encode_event(replace(event, body=body))) == seen.hash:
            found.append(text)
    return found


def test_trying_all_rolls_against_the_hashes_finds_nothing_until_the_nonce_is_known(ann, bob):
    view = opponents(ann, bob, "dice-tennis")
    view = ann.tap(view, view.legal[-1], "keep")
    events = [read_event(event) for event in bob.events(view)]
    hidden = [(events[e.seq - 2], e, str(e.body).count("?")) for e in events if "?" in str(e.body)]
    assert [dice for _, _, dice in hidden] == [8, 8, 8]

    # A nonce that is missing, or that is anything Bob has been shown.
    created = events[0].body
    for previous, seen, dice in hidden:
        shown = ["", created.commitment[:32], previous.hash[:32], seen.request, created.match]
        shown += [
            Seed("", salt).nonce(seen.seq) for salt in ("", created.commitment, created.match)
        ]
        assert [guesses(previous, seen, nonce, dice) for nonce in shown] == [[]] * len(shown)

    reveal = bob.Resign(match_id=view.match_id).events[-1].seed_revealed
    opened = bob.events(view)
    for previous, seen, dice in hidden:
        nonce, truth = Seed(reveal.seed, reveal.salt).nonce(seen.seq), opened[seen.seq - 1]
        assert guesses(previous, seen, nonce, dice) == [truth.drawn.outcome or truth.tapped.tap]


def test_a_chosen_seed_cannot_be_confirmed_from_its_commitment(ann, bob):
    commitment = bob.events(ann.create("dice-tennis", seed="1"))[0].created.commitment
    assert commitment not in {Seed("1", "").commitment(), hashlib.sha256(b"1").hexdigest()}


def test_given_luck_is_secret_and_hashed_with_a_nonce(ann, bob):
    view = ann.upload(b"game: dice-tennis\ndice: 1\n* roll 4", RECORD).view
    created, luck = (read_event(event) for event in bob.events(view)[:2])
    assert luck.body.outcomes == {}
    stored = json.loads(ann.export(view).splitlines()[2])
    body = replace(luck.body, outcomes={"roll/S/1/0/1": "roll 4"})
    for nonce, fits in (("", False), (stored["nonce"], True)):
        data = encode_event(Event(2, luck.time, body, luck.player, luck.request, nonce))
        assert (chain_hash(created.hash, data) == luck.hash) is fits


def test_notes_and_variations_are_secret_to_the_end_and_hashed_with_a_nonce(ann, bob):
    record = b"game: dice-tennis\ndice: 1\n* roll 4  # a four\nS keep (S reroll 4)"
    view = ann.upload(record, RECORD).view
    told = str(every_read(bob, view.match_id))
    assert [secret for secret in ("a four", "reroll 4") if secret in told] == []
    assert json.loads(ann.export(view).splitlines()[1])["nonce"]
    ann.Resign(match_id=view.match_id)
    assert b"* roll 4  # a four\nS keep\n(\n  S reroll 4\n)\n" in bob.export(view, RECORD)


def test_undone_dice_stay_secret_until_the_end_and_then_all_is_open_and_audited(
    ann, bob, spectator
):
    free = event_pb2.UNDO_POLICY_FREE
    view = opponents(ann, bob, "dice-tennis", undo=free, settings={"points": "2"})
    thrown = ann.tap(view, view.legal[-1])
    view, rng = ann.Undo(match_id=view.match_id).view, Random(0)
    while not view.HasField("result"):
        undone = spectator.events(view)[thrown.seq - 2 : thrown.seq]
        assert undone[0].tapped.tap == "reroll" + " ?" * 8
        assert undone[1].drawn.outcome == "roll" + " ?" * 8
        assert bob.ReadLine(match_id=view.match_id, seq=thrown.seq).views[-1].tap.endswith("?")
        raw = ann if view.next == "S" else bob
        view = raw.tap(view, rng.choice(raw.view(view).legal))

    events = spectator.events(view)
    assert events == ann.events(view) == bob.events(view)
    assert "?" not in str(events) + str(spectator.ReadLine(match_id=view.match_id))
    assert events[thrown.seq - 1].drawn.outcome == thrown.tap
    verdict = audit(Archive(spectator.export(view)))
    assert (verdict.ok, verdict.draws_checked) == (True, kinds(events).count("drawn"))
    assert (
        bob.Branch(match_id=view.match_id, point=pb.BranchPoint(seq=thrown.seq)).view.tap
        == thrown.tap
    )


def test_a_damaged_log_does_not_say_which_dice_made_a_tap_illegal(ann, store_url):
    record = b"game: dice-tennis\ndice: 3\n* roll 2 3 5; S keep"
    view = ann.upload(record, RECORD).view

    def with_an_illegal_reroll(rows):
        data = rows[3][0].replace(b'"keep"', b'"reroll 6"')
        return [*rows[:3], (data, chain_hash(rows[2][1], data))]

    edit_log(store_url, view.match_id, with_an_illegal_reroll)
    with capture_logs() as logs:
        refusal = refused("DATA_LOSS", "DAMAGED_LOG", ann.view, view)
    assert refusal.seq == 4
    assert "damaged log" in str(logs)
    assert "2 3 5" not in f"{refusal} {logs}"
