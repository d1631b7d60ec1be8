"""Positions, lines, events and listings, a page at a time."""

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1 import view_pb2
from tests.support.raw import RECORD, opponents, receipt, refused
from tests.support.records import SAMPLES
from tests.support.tampering import cut_log

CODE = "an-entrants-own-invite-code"


def listed(raw, **filters):
    ids, page = [], None
    while page is None or page.next_page_token:
        page = raw.ListMatches(page_token=page and page.next_page_token, **filters)
        assert len(page.matches) <= filters.get("page_size", 100)
        ids += [summary.created.match_id for summary in page.matches]
    return ids


def test_a_position_at_any_step_is_what_was_answered_then(ann):
    views = [ann.create()]
    for tap in ("stand h1", "stand f11", "pass"):
        views.append(ann.tap(views[-1], tap))
    for step, then in enumerate(views):
        view = ann.GetView(match_id=then.match_id, step=step).view
        assert (view.step, view.legal, view.pickleball) == (step, then.legal, then.pickleball)
        assert receipt(view) == receipt(views[-1])
    refusal = refused("OUT_OF_RANGE", "NO_STEP", ann.GetView, match_id=then.match_id, step=4)
    assert "steps 0 to 3" in refusal.message


def test_the_log_and_the_line_come_in_pages_of_at_most_200(ann):
    view = ann.upload((SAMPLES / "basic-singles.rally").read_bytes(), RECORD).view
    match = {"match_id": view.match_id}
    assert [event.seq for event in ann.events(view)] == list(range(1, view.seq + 1))
    page = ann.ReadEvents(page_size=5000, **match)
    assert (len(page.events), page.more) == (200, True)
    assert not ann.ReadEvents(after=receipt(view), **match).events
    refused("ABORTED", "LOG_GONE", ann.ReadEvents, after=pb.Receipt(seq=1, hash="x"), **match)

    page = ann.ReadLine(step=10, page_size=5000, **match)
    assert ([each.step for each in page.views], page.more) == (list(range(10, 210)), True)
    page = ann.ReadLine(step=view.step - 1, page_size=2, **match)
    assert (page.views[-1], page.more) == (view, False)
    refused("OUT_OF_RANGE", "NO_STEP", ann.ReadLine, step=view.step + 1, **match)


def test_the_line_as_it_stood_at_a_seq_has_what_was_undone(ann):
    view = ann.tap(ann.create(), "stand h1", "stand f11")
    match = {"match_id": view.match_id}
    ann.Undo(taps=2, **match)
    assert [each.tap for each in ann.ReadLine(**match).views] == [""]
    then = ann.ReadLine(seq=view.seq, **match).views
    assert [each.tap for each in then] == ["", "stand h1", "stand f11"]
    refused("OUT_OF_RANGE", "NO_STEP", ann.ReadLine, seq=99, **match)


def test_listing_is_newest_first_and_every_filter_must_pass(ann, bob, spectator):
    cup = {"event": "Кубок #1"}
    alone = ann.create(labels=cup).match_id
    joined = opponents(ann, bob, labels=cup | {"round": "2"}).match_id
    waiting = bob.create(seating=pb.Seating(invites={"N": CODE}), labels={"round": "2"}).match_id
    over = bob.Resign(match_id=bob.create("dice-tennis").match_id).view.match_id

    for filters, expected in [
        ({}, [over, waiting, joined, alone]),
        ({"creator": ann.player}, [joined, alone]),
        ({"holder": bob.player}, [over, waiting, joined]),
        ({"labels": {"Event": "Кубок #1"}}, [joined, alone]),
        ({"labels": cup | {"round": "2"}}, [joined]),
        ({"labels": {"round": "3"}}, []),
        ({"status": view_pb2.STATUS_WAITING}, [waiting]),
        ({"status": view_pb2.STATUS_PLAYING}, [joined, alone]),
        ({"status": view_pb2.STATUS_OVER}, [over]),
        ({"invite": CODE}, [waiting]),
        ({"invite": f" {CODE}\n"}, [waiting]),
        ({"invite": CODE, "creator": ann.player}, []),
        ({"creator": ann.player, "holder": bob.player}, [joined]),
    ]:
        assert listed(spectator, **filters) == expected, filters
        assert listed(spectator, page_size=1, **filters) == expected, filters


def test_a_failed_join_does_not_list_the_match_as_ones_own(ann, bob):
    view = ann.create(seating=pb.Seating(invites={"N": CODE}))
    ann.JoinMatch(match_id=view.match_id, code=CODE)
    refused("ALREADY_EXISTS", "SEAT_TAKEN", bob.JoinMatch, match_id=view.match_id, code=CODE)
    assert listed(bob, holder=bob.player) == []


def test_a_match_made_between_two_pages_repeats_none(ann):
    ids = [ann.create().match_id for _ in range(4)]
    first = ann.ListMatches(page_size=2)
    ann.create()
    second = ann.ListMatches(page_size=2, page_token=first.next_page_token)
    assert [each.created.match_id for each in (*first.matches, *second.matches)] == ids[::-1]
    assert not second.next_page_token


def test_an_index_item_with_no_log_is_skipped_and_a_match_made_again_is_listed_once(ann, store_url):
    kept, lost = ann.create().match_id, ann.create(request_id="again").match_id
    cut_log(store_url, lost, keep=0)
    assert listed(ann) == [kept]
    ann.create(request_id="again")
    assert listed(ann) == [lost, kept]
