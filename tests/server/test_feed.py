"""The feed tells every change once it has happened, and pruning leaves a marker."""

import pytest

from rallylog.v1 import catalogue_pb2
from rallylog.v1 import match_service_pb2 as pb
from rallylog_server import serving_in_background
from rallylog_server.catalogue import clerk, committer
from tests.support.command import User
from tests.support.raw import RECORD, Raw, opponents, refused, request
from tests.support.records import SAMPLES
from tests.support.stores import as_release_1


def kind_of(change):
    return catalogue_pb2.ChangeKind.Name(change.kind).removeprefix("CHANGE_KIND_").lower()


def changes(raw, **fields):
    responses = list(raw.Feed(**fields))
    assert [response.latest for response in responses][-1]
    return [change for response in responses for change in response.changes]


def kinds(raw, **fields):
    return list(map(kind_of, changes(raw, **fields)))


def finished(raw, **fields):
    data = (SAMPLES / "dice-tennis.rally").read_bytes()
    return raw.upload(data, RECORD, **fields).view


@pytest.fixture
def operator(tmp_path, store_url):
    return User(tmp_path / "home", RALLYLOG_STORE=store_url)


def test_a_match_s_life_is_told_in_order_without_its_taps(ann, bob, spectator):
    made = ann.CreateMatch(game="pickleball", seating=pb.Seating(no_seat=True))
    match = made.view.match_id
    for seat in "SN":
        view = bob.JoinMatch(match_id=match, code=made.invites[seat]).view
    bob.tap(view, "stand h1", "stand f11")
    resigned = bob.Resign(match_id=match, side="N").view
    ruled = ann.Rule(match_id=match, winner="N", reason="A mistake.").view
    told = [(kind_of(c), c.summary.seq, c.summary.result.winner) for c in changes(spectator)]
    assert told == [
        ("created", 1, ""),
        ("began", view.seq, ""),
        ("ended", resigned.seq, "S"),
        ("ruled", ruled.seq, "N"),
    ]


def test_an_undo_reopens_a_match_which_then_ends_again(ann):
    match = finished(ann).match_id
    ann.tap(ann.Undo(match_id=match).view, "miss")
    assert kinds(ann) == ["created", "began", "ended", "reopened", "ended"]


def test_more_changes_than_a_commit_or_a_page_takes_come_once_each(ann, store_url, monkeypatch):
    monkeypatch.setattr(committer, "_CHANGES_AT_ONCE", 7)
    match = finished(ann).match_id
    for _ in range(55):
        ann.tap(ann.Undo(match_id=match).view, "miss")
    expected = ["created", "began", "ended", *["reopened", "ended"] * 55]
    assert kinds(ann) == expected
    as_release_1(store_url)
    assert kinds(ann) == expected


def test_a_cursor_resumes_after_its_change_on_any_server(ann, store_url):
    for _ in range(3):
        ann.create()
    told = changes(ann)
    with serving_in_background(store_url) as address, Raw(address) as other:
        for number, change in enumerate(told, 1):
            assert changes(other, after=change.cursor) == told[number:]


def test_a_follower_on_another_server_hears_what_passes_its_filter(ann, bob, store_url):
    with serving_in_background(store_url) as address, Raw(address) as other:
        ann.Resign(match_id=ann.create("dice-tennis").match_id)
        wanted = {"game": "dice-tennis", "status": "STATUS_OVER"}
        stream = other.Feed(after=other.ListMatches().cursor, filter=wanted, follow=True)
        first = next(stream)
        assert (first.latest, list(first.changes)) == (True, [])
        ann.Resign(match_id=ann.create("pickleball").match_id)
        view = ann.Resign(match_id=opponents(ann, bob, "dice-tennis").match_id).view
        [change] = next(stream).changes
        assert (kind_of(change), change.summary.hash) == ("ended", view.hash)
        stream.cancel()


def test_an_invite_finds_its_own_changes(ann):
    code = "a-code-for-the-whole-event"
    ann.create(seating=pb.Seating(seats=["S"]))
    mine = ann.create(seating=pb.Seating(invites={"N": code}))
    assert [c.summary.hash for c in changes(ann, filter={"invite": code})] == [mine.hash]


def test_another_server_finishes_what_a_dead_one_noted(store_url, monkeypatch):
    with serving_in_background(store_url) as address, Raw(address, "ann") as ann:
        match = ann.create().match_id
    with serving_in_background(store_url) as address, Raw(address) as other:
        stream = other.Feed(after=other.ListMatches().cursor, follow=True)
        next(stream)
        monkeypatch.setattr(clerk.Clerk, "finish", lambda *_: None)
        with serving_in_background(store_url) as dying, Raw(dying, "ann") as ann:
            ann.Resign(match_id=match)
        assert list(map(kind_of, next(stream).changes)) == ["ended"]
        stream.cancel()


def test_a_cursor_of_another_store_is_refused(ann):
    ann.create()
    for cursor in ("1-0123abcd", "99-0123abcd"):
        refused("ABORTED", "LOG_GONE", changes, ann, after=cursor)
    refused("INVALID_ARGUMENT", "BAD_REQUEST", changes, ann, after="yesterday")


def test_a_pruned_match_is_still_known_and_its_id_is_never_used_again(ann, operator, tmp_path):
    create = request("CreateMatch", game="pickleball", labels={"round": "1"})
    view = ann.send("CreateMatch", create).view
    ann.Resign(match_id=view.match_id)
    summary, archive = ann.GetMatch(match_id=view.match_id).summary, ann.export(view)
    operator("backup", "--prune", "-o", tmp_path / "backup")
    summary.pruned = True
    for _ in range(2):
        assert list(ann.ListMatches(labels={"round": "1"}).matches) == [summary]
        assert ann.GetMatch(match_id=view.match_id).summary == summary
        operator("reindex")
    assert "rallylog restore" in refused("NOT_FOUND", "NO_MATCH", ann.view, view).message
    refused("ALREADY_EXISTS", "ID_IN_USE", ann.send, "CreateMatch", create)

    operator("restore", tmp_path / "backup")
    assert ann.export(view) == archive
    assert ann.send("CreateMatch", create).view == view
    assert kinds(ann) == ["created", "began", "ended", "pruned", "restored"]


def test_importing_a_pruned_match_s_archive_brings_it_back_with_its_seats(ann, operator, tmp_path):
    view = finished(ann)
    archive = ann.export(view)
    operator("backup", "--prune", "-o", tmp_path / "backup")
    assert not ann.SearchRallies().matches
    assert ann.upload(archive).view == view
    assert ann.SearchRallies().matches


def test_a_later_backup_carries_the_markers_to_another_store(ann, operator, tmp_path):
    match, other = finished(ann).match_id, f"sqlite:///{tmp_path / 'other.db'}"
    operator("backup", "--prune", "-o", tmp_path / "first")
    operator("backup", "-o", tmp_path / "second")
    operator("restore", tmp_path / "second", "--store", other)
    with serving_in_background(other) as address, Raw(address) as there:
        assert there.ListMatches().matches == ann.ListMatches().matches
        assert kinds(there) == ["created", "began", "ended", "pruned"]
        operator("restore", tmp_path / "first", "--store", other)
        assert not there.GetMatch(match_id=match).summary.pruned


def test_two_branches_with_one_seed_draw_alike_after_their_parent_s_luck(ann):
    parent = ann.create("dice-tennis").match_id

    def line_of_a_branch(seed):
        view, line = ann.Branch(match_id=parent, seed=seed).view, []
        for _ in range(20):
            view = ann.tap(view, view.legal[0])
            line.append(view.dice_tennis)
        return line

    assert line_of_a_branch("same") == line_of_a_branch("same") != line_of_a_branch("other")
