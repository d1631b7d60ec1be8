"""Import, export and branches."""

import threading

import grpc
import pytest

from rallylog.v1 import event_pb2, view_pb2
from rallylog.v1 import match_service_pb2 as pb
from rallylog_replay import Archive, Receipt, audit, read_record, write_record
from rallylog_server import serving_in_background, uploads
from tests.support.raw import ARCHIVE, RECORD, Raw, opponents, receipt, refused, request
from tests.support.records import SAMPLES
from tests.support.waiting import DEADLINE_SECONDS

SERVE = ("stand h1", "stand f11", "pass", "draw")
LABELS = {
    "south": "Dink #1; the: best",
    "north": "stand h1",
    "event": "# كأس الدار البيضاء",
    "date": "",
    "корт": "早起き 👨\u200d🔬",
    "note": 'S stand h1; N stand f11 "\\" {a} [b]x[/b]',
}
CARD = """
title = "Mine: a drive; #1"
advice = "Frappe-la à la volée."
level = "advanced"
server = "S2"
hitter = "N1"
shots = 4
from = "h10"
kind = "flat"
ball = "h3"
pawns = { S1 = "e6", S2 = "i6", N1 = "g9", N2 = "k9" }
"""


@pytest.fixture
def elsewhere(tmp_path):
    """Ann, on another machine's store."""
    url = f"sqlite:///{tmp_path / 'elsewhere.db'}"
    with serving_in_background(url) as address, Raw(address, "ann") as raw:
        yield raw


def summary(raw, view):
    return raw.GetMatch(match_id=view.match_id).summary


@pytest.mark.parametrize("name", ["rare-singles", "advanced-doubles", "dice-tennis"])
def test_a_sample_record_comes_back_as_it_went_in(ann, name):
    data = (SAMPLES / f"{name}.rally").read_bytes()
    view = ann.upload(data, RECORD).view
    assert view.luck == view_pb2.LUCK_GIVEN
    assert ann.export(view, RECORD).decode() == write_record(read_record(data).opening)
    assert audit(Archive(ann.export(view)), [Receipt(view.hash, view.seq)]).ok


def test_a_record_sent_again_is_one_match_and_can_be_played_on(ann):
    record = b"game: pickleball\nS stand h1"
    first = ann.upload(record, RECORD, request_id="once")
    assert ann.upload(record, RECORD, request_id="once") == first
    reused = ("INVALID_ARGUMENT", "REQUEST_REUSED")
    refused(*reused, ann.upload, b"game: pickleball", RECORD, request_id="once")
    assert ann.tap(first.view, "stand f11").step == 2


def test_a_record_resigned_before_a_draw_keeps_its_result(ann):
    view = ann.upload(b"game: dice-tennis\nresult: N wins by resignation", RECORD).view
    assert (view.result.winner, view.step, view.next, view.seats) == ("N", 0, "", ["S", "N"])
    assert audit(Archive(ann.export(view))).ok


def test_an_imported_archive_keeps_its_id_and_hashes_and_is_nobodys(ann, elsewhere):
    view = elsewhere.tap(elsewhere.create(), *SERVE)
    view = elsewhere.Undo(match_id=view.match_id).view
    data = elsewhere.export(view)
    imported = ann.upload(data).view
    assert (imported.match_id, receipt(imported)) == (view.match_id, receipt(view))
    assert (ann.export(view), ann.events(view)) == (data, elsewhere.events(view))

    about = summary(ann, view)
    assert (about.imported, about.creator, dict(about.holders)) == (True, "", {})
    assert imported.seats == []
    assert not ann.ListMatches(creator=ann.player).matches
    refused("FAILED_PRECONDITION", "READ_ONLY", ann.tap, view, "draw")
    refused("FAILED_PRECONDITION", "READ_ONLY", ann.Undo, match_id=view.match_id)
    refused("FAILED_PRECONDITION", "READ_ONLY", ann.Resign, match_id=view.match_id)
    assert ann.tap(ann.Branch(match_id=view.match_id).view, "draw").step == 5


def test_importing_the_same_archive_twice_changes_nothing(ann, bob, elsewhere):
    data = elsewhere.export(elsewhere.tap(elsewhere.create(), *SERVE))
    first = ann.upload(data)
    listing = ann.ListMatches()
    assert bob.upload(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n")) == first
    assert (ann.ListMatches(), ann.export(first.view)) == (listing, data)


def test_importing_a_live_match_into_its_own_store_leaves_it_live(ann):
    view = ann.create()
    assert ann.upload(ann.export(view)).view == view
    assert ann.tap(view, "stand h1").step == 1


def test_a_different_log_under_an_id_in_use_is_refused(ann, elsewhere):
    view = elsewhere.create(request_id="same id")
    short, long = elsewhere.export(view), elsewhere.export(elsewhere.tap(view, "stand h1"))
    ann.upload(short)
    refused("ALREADY_EXISTS", "ID_IN_USE", ann.upload, long)
    refused("ALREADY_EXISTS", "ID_IN_USE", ann.create, request_id="same id")
    refused("ALREADY_EXISTS", "ID_IN_USE", elsewhere.upload, short)
    assert ann.export(view) == short


def test_a_bad_file_is_refused_by_its_line_and_nothing_is_stored(ann, elsewhere):
    forged = elsewhere.export(elsewhere.tap(elsewhere.create(), *SERVE)).replace(
        b"stand h1", b"stand g1"
    )
    bad_file = ("INVALID_ARGUMENT", "BAD_FILE", ann.upload)
    assert "line 5: Event 4 fails" in refused(*bad_file, forged).message
    assert "line 2" in refused(*bad_file, b"game: pickleball\nS stand h9", RECORD).message
    refused(*bad_file, b"", ARCHIVE)
    refused("INVALID_ARGUMENT", "BAD_REQUEST", ann.upload, b"", 0)
    refused("INVALID_ARGUMENT", "BAD_REQUEST", ann.upload, b"", RECORD, labels={"a": "b"})
    refused("INVALID_ARGUMENT", "BAD_REQUEST", ann.send, "Import", iter([]))
    newer = forged.replace(b'"format":1', b'"format":2')
    refused("FAILED_PRECONDITION", "NEWER_FORMAT", ann.upload, newer)
    assert not ann.ListMatches().matches


def test_an_upload_that_breaks_off_is_not_stored_as_a_shorter_record(ann, monkeypatch):
    arrived, check_size = threading.Event(), uploads.check_size

    def noticing(what, size, limit):
        check_size(what, size, limit)
        if size:
            arrived.set()

    monkeypatch.setattr(uploads, "check_size", noticing)
    start, rest = b"game: pickleball\nS stand h1\n", b"N stand f11\n"
    broken_off = threading.Event()

    def pieces():
        yield request("Import", request_id="upload", format=RECORD)
        yield pb.ImportRequest(data=start)
        broken_off.wait(DEADLINE_SECONDS)

    call = ann.start("Import", pieces())
    assert arrived.wait(DEADLINE_SECONDS)
    call.cancel()
    broken_off.set()
    with pytest.raises(grpc.FutureCancelledError):
        call.result()
    assert ann.upload(start + rest, RECORD, request_id="upload").view.step == 2


@pytest.mark.parametrize("format", [RECORD, ARCHIVE], ids=["record", "archive"])
def test_labels_in_any_script_survive_export_and_import(ann, elsewhere, format):
    view = ann.tap(ann.create(labels=LABELS), "stand h1")
    imported = elsewhere.upload(ann.export(view, format), format).view
    assert (dict(summary(elsewhere, imported).created.labels), imported.step) == (LABELS, 1)
    assert len(elsewhere.ListMatches(labels={"корт".upper(): LABELS["корт"]}).matches) == 1


@pytest.mark.parametrize("format", [RECORD, ARCHIVE], ids=["record", "archive"])
def test_a_match_from_a_users_card_reads_the_same_without_the_card(ann, elsewhere, format):
    view = ann.create(situation="ma carte", situation_toml=CARD, settings={"points": "5"})
    assert (view.pickleball.ball, view.pickleball.settings.points) == ("h3", 5)
    view = ann.tap(view, view.legal[0])
    imported = elsewhere.upload(ann.export(view, format), format).view
    assert (imported.pickleball, imported.legal) == (view.pickleball, view.legal)
    card = summary(elsewhere, imported).created.situation
    assert (card["name"], card["title"]) == ("ma carte", "Mine: a drive; #1")


def test_a_built_in_card_is_stored_by_its_content(ann):
    assert summary(ann, ann.create(situation="hit-duel")).created.situation["ball"] == "f4"


def test_anyone_can_branch_pickleball_into_a_match_of_their_own(ann, bob):
    off = event_pb2.UNDO_POLICY_OFF
    parent = opponents(ann, bob, undo=off, labels={"event": "Cup"})
    parent = ann.tap(bob.tap(ann.tap(parent, "stand h1"), "stand f11"), "pass", "draw")
    branch = bob.Branch(match_id=parent.match_id, point=pb.BranchPoint(step=3)).view
    created = summary(bob, branch).created
    assert created.origin == event_pb2.Origin(
        match_id=parent.match_id, seq=parent.seq, hash=parent.hash, step=3
    )
    assert (dict(created.labels), created.undo) == ({}, event_pb2.UNDO_POLICY_FREE)
    assert created.commitment != summary(bob, parent).created.commitment
    assert branch.seats == ["S", "N"]
    assert bob.tap(branch, "draw").pickleball == parent.pickleball
    assert ann.view(parent) == parent


def test_a_branch_point_is_a_step_a_rally_or_a_seq_with_same_or_fresh_luck(ann):
    data = (SAMPLES / "dice-tennis.rally").read_bytes()
    parent = ann.upload(data, RECORD).view
    ann.Undo(match_id=parent.match_id, taps=4)
    archive = ann.export(parent)
    for branch in (
        lambda **point: ann.Branch(match_id=parent.match_id, point=pb.BranchPoint(**point)).view,
        lambda **point: ann.upload(archive, branch=pb.BranchPoint(**point)).view,
    ):
        assert (branch(rally=2).step, branch(rally=2).tap) == (18, "roll 2 2 2 3 4 4 5 6")
        assert branch().step < branch(seq=parent.seq).step == parent.step
        assert branch(step=0).tap == "roll 1 1 2 3 4 4 4 5"
        assert len({branch(step=0, fresh_luck=True).tap for _ in range(5)}) > 1
        for nowhere in ({"step": 9999}, {"rally": 0}, {"rally": 99}, {"seq": 0}, {"seq": 9999}):
            refused("OUT_OF_RANGE", "NO_STEP", branch, **nowhere)

    seating = pb.Seating(seats=["N"])
    of_record = ann.upload(data, RECORD, branch=pb.BranchPoint(rally=2), seating=seating)
    assert (of_record.view.tap, list(of_record.invites)) == ("roll 2 2 2 3 4 4 5 6", ["S"])


def test_comments_are_kept_only_for_a_client_that_asks_so_an_old_one_can_read_its_log(ann):
    record = b"game: pickleball\nS stand h1  # wide\n"
    for asks, format in ((False, 1), (True, 2)):
        view = ann.upload(record, RECORD, keep_notes=asks).view
        assert ann.events(view)[0].created.format == format
        assert (b"# wide" in ann.export(view, RECORD)) is asks
