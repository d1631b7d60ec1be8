"""Creating, joining, tapping, undoing and resigning, through raw gRPC."""

import re

import pytest

from rallylog.v1 import event_pb2, view_pb2
from rallylog.v1 import match_service_pb2 as pb
from tests.support.raw import Raw, kinds, opponents, receipt, refused, request

SERVE = ("stand h1", "stand f11", "pass")
CODE = "one-code-for-the-whole-tournament"


def summary(raw, view):
    return raw.GetMatch(match_id=view.match_id).summary


def test_by_default_the_creator_takes_every_seat_and_undo_is_free(ann):
    created = ann.CreateMatch(game="pickleball", settings={"format": "Doubles"})
    assert re.fullmatch("[0-9a-z]{12}", created.view.match_id)
    assert (created.view.seats, dict(created.invites)) == (["S1", "S2", "N1", "N2"], {})
    about = summary(ann, created.view)
    assert (about.created.undo, about.creator) == (event_pb2.UNDO_POLICY_FREE, ann.player)
    assert (about.created.settings["format"], about.created.settings["points"]) == ("doubles", "11")


def test_an_invite_gives_its_seat_once_and_undo_is_then_fair(ann, bob):
    created = ann.CreateMatch(game="pickleball", seating=pb.Seating(seats=["s"]))
    view, join = created.view, {"match_id": created.view.match_id, "code": created.invites["N"]}
    about = summary(ann, view)
    assert (about.status, about.free_seats) == (view_pb2.STATUS_WAITING, ["N"])
    assert about.created.undo == event_pb2.UNDO_POLICY_FAIR

    refused("PERMISSION_DENIED", "BAD_INVITE", bob.JoinMatch, **join | {"code": CODE})
    refused("PERMISSION_DENIED", "BAD_INVITE", bob.JoinMatch, **join | {"code": ""})
    joined = bob.JoinMatch(**join)
    assert (joined.view.seats, kinds(joined.events)) == (["N"], ["seated"])
    assert kinds(bob.JoinMatch(**join).events) == []
    refused("ALREADY_EXISTS", "SEAT_TAKEN", ann.JoinMatch, **join)
    about = summary(ann, view)
    assert about.status == view_pb2.STATUS_PLAYING
    assert dict(about.holders) == {"S": ann.player, "N": bob.player}


def test_one_code_covers_several_seats_and_matches_and_the_creator_may_take_none(ann, bob):
    seating = pb.Seating(no_seat=True, invites={"n1": CODE, "N2": CODE})
    for _ in range(2):
        created = ann.CreateMatch(
            game="pickleball", settings={"format": "doubles"}, seating=seating
        )
        assert created.view.seats == []
        assert len(set(created.invites.values())) == 3
        assert bob.JoinMatch(match_id=created.view.match_id, code=CODE).view.seats == ["N1", "N2"]


@pytest.mark.parametrize(
    ("fields", "reason", "words"),
    [
        ({"game": "chess"}, "BAD_SETTING", "no game 'chess'"),
        ({"settings": {"pionts": "3"}}, "BAD_SETTING", "Did you mean `points`"),
        ({"settings": {"points": "0"}}, "BAD_SETTING", "from 1 to 99"),
        ({"labels": {"south": "a\x1b[2Jb"}}, "BAD_SETTING", "U+001B"),
        ({"situation": "nope"}, "BAD_SETTING", "nope"),
        ({"situation_toml": "title ="}, "BAD_FILE", "line 1"),
        ({"seating": pb.Seating(seats=["S1"])}, "BAD_REQUEST", "no seat 'S1'"),
        ({"seating": pb.Seating(seats=["S"], no_seat=True)}, "BAD_REQUEST", "both taken"),
        ({"seating": pb.Seating(seats=["S"], invites={"S": CODE})}, "BAD_REQUEST", "both taken"),
        ({"seating": pb.Seating(invites={"S": "short"})}, "BAD_REQUEST", "16 to 200"),
        ({"seating": pb.Seating(undo=9)}, "BAD_REQUEST", "`undo` has no value 9"),
        ({"detail": 9}, "BAD_REQUEST", "`detail` has no value 9"),
        ({"request_id": ""}, "BAD_REQUEST", "needs a `request_id`"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
def test_a_bad_new_match_is_refused_by_its_cause_and_not_stored(ann, fields, reason, words):
    fields = {"game": "pickleball"} | fields
    assert words in refused("INVALID_ARGUMENT", reason, ann.CreateMatch, **fields).message
    assert not ann.ListMatches().matches


def test_a_command_needs_a_key_and_reading_does_not(ann, spectator):
    view = ann.create()
    assert (spectator.view(view).legal, spectator.view(view).seats) == (view.legal, [])
    refused("UNAUTHENTICATED", "NO_KEY", spectator.create)
    refused("UNAUTHENTICATED", "NO_KEY", spectator.tap, view, "stand h1")
    for malformed in ("Bearer short", ann.key, f"Basic {ann.key}"):
        spectator.metadata = (("authorization", malformed),)
        assert malformed not in refused("UNAUTHENTICATED", "NO_KEY", spectator.view, view).message


@pytest.mark.parametrize("match_id", ["abcdefgh2345", "", "{a}*", "早" * 5000])
def test_an_unknown_match_is_not_found(ann, match_id):
    refused("NOT_FOUND", "NO_MATCH", ann.GetView, match_id=match_id)
    refused("NOT_FOUND", "NO_MATCH", ann.Tap, match_id=match_id, tap="pass")
    refused("NOT_FOUND", "NO_MATCH", ann.JoinMatch, match_id=match_id, code=CODE)
    refused("NOT_FOUND", "NO_MATCH", ann.Branch, match_id=match_id)
    refused("NOT_FOUND", "NO_MATCH", next, ann.Watch(match_id=match_id))


def test_a_tap_is_read_in_any_spelling_and_comes_with_its_draw(ann):
    view = ann.tap(ann.create(), "  STAND   H1", "n: stand f11", "Pass")
    answer = ann.Tap(match_id=view.match_id, tap="draw")
    assert kinds(answer.events) == ["tapped", "drawn"]
    assert (answer.view.by, answer.view.tap) == ("*", answer.events[1].drawn.outcome)
    assert receipt(answer.view) == receipt(answer.events[1])
    assert ann.events(view)[3].tapped.tap == "stand h1"


def test_a_refused_tap_says_why_and_what_is_legal_and_changes_nothing(ann):
    view = ann.create()
    illegal = refused("FAILED_PRECONDITION", "ILLEGAL_TAP", ann.tap, view, "stand h9")
    assert illegal.message == "The server stands behind the baseline, on g1 to l1."
    unreadable = refused("INVALID_ARGUMENT", "UNREADABLE_TAP", ann.tap, view, "stnad h1")
    assert "Did you mean `stand`" in unreadable.message
    wrong_seat = refused("FAILED_PRECONDITION", "ILLEGAL_TAP", ann.tap, view, "N stand h1")
    assert illegal.legal == unreadable.legal == wrong_seat.legal == view.legal
    assert ann.view(view) == view


def test_a_refusal_with_hundreds_of_legal_taps_still_arrives(ann):
    record = b"game: dice-tennis\ndice: 10\n* roll 1 1 2 2 3 3 4 4 5 6"
    view = ann.upload(record, pb.FILE_FORMAT_RECORD).view
    assert len(view.legal) > 300
    for _ in range(20):  # gRPC drops large trailers at random
        refusal = refused("INVALID_ARGUMENT", "UNREADABLE_TAP", ann.tap, view, "早" * 200)
        assert refusal.legal == view.legal[:120]


def test_only_the_holder_of_the_next_seat_taps(ann, bob, address):
    view = opponents(ann, bob)
    refused("PERMISSION_DENIED", "NOT_YOUR_TURN", bob.tap, view, "stand h1")
    with Raw(address, "eve") as eve:
        refused("PERMISSION_DENIED", "NO_SEAT", eve.tap, view, "stand h1")
        refused("PERMISSION_DENIED", "NO_SEAT", eve.Undo, match_id=view.match_id)
        refused("PERMISSION_DENIED", "NO_SEAT", eve.Resign, match_id=view.match_id)
    refused("PERMISSION_DENIED", "NO_SEAT", bob.Resign, match_id=view.match_id, side="S")


def test_a_command_is_stale_only_if_the_line_has_changed(ann, bob):
    created = ann.CreateMatch(game="pickleball", seating=pb.Seating(seats=["S"]))
    first = created.view
    bob.JoinMatch(match_id=first.match_id, code=created.invites["N"])
    ann.tap(first, "stand h1")
    old = {"match_id": first.match_id, "seen": receipt(first)}
    refused("ABORTED", "STALE", ann.Undo, **old)
    refused("ABORTED", "STALE", ann.Resign, **old)
    ann.Undo(match_id=first.match_id)
    refused("ABORTED", "STALE", ann.Tap, tap="stand h1", **old)
    never = pb.Receipt(seq=first.seq, hash="0" * 64)
    refused("ABORTED", "LOG_GONE", ann.Tap, match_id=first.match_id, seen=never, tap="stand h1")


def test_every_command_sent_again_takes_effect_once_and_gets_the_same_answer(ann, bob):
    sent = []

    def send(raw, method, **fields):
        message = request(method, **fields)
        sent.append((raw, method, message, answer := raw.send(method, message)))
        assert raw.send(method, message) == answer
        return answer

    created = send(ann, "CreateMatch", game="pickleball", seating=pb.Seating(seats=["S"]))
    match = {"match_id": created.view.match_id}
    view = send(bob, "JoinMatch", code=created.invites["N"], **match).view
    for raw, tap in zip((ann, bob, ann, ann), (*SERVE, "draw"), strict=True):
        view = send(raw, "Tap", tap=tap, seen=receipt(view), **match).view
    for accept in (False, True):
        view = send(ann, "Undo", seen=receipt(view), **match).view
        view = send(bob, "AnswerOffer", accept=accept, seen=receipt(view), **match).view
    send(bob, "Branch", **match)
    view = send(bob, "Resign", **match).view

    for raw, method, message, answer in sent:
        assert raw.send(method, message) == answer
    assert (len(ann.events(view)), len(ann.ListMatches().matches)) == (14, 2)


def test_a_request_id_is_one_players_and_for_one_command(ann, bob):
    view = opponents(ann, bob, request_id="new")
    match = {"match_id": view.match_id}
    ann.Tap(request_id="1", tap="stand h1", **match)
    bob.Tap(request_id="1", tap="stand f11", **match)
    reused = ("INVALID_ARGUMENT", "REQUEST_REUSED")
    refused(*reused, ann.Tap, request_id="1", tap="stand g1", **match)
    refused(*reused, ann.Tap, request_id="1", tap="pass", **match)
    refused(*reused, ann.Resign, request_id="1", **match)
    refused(*reused, ann.Resign, request_id="new", side="N", **match)
    refused(*reused, ann.create, "dice-tennis", request_id="new")
    refused(*reused, ann.Branch, request_id="new", **match)
    assert bob.create(request_id="new").match_id != view.match_id


def test_a_refused_request_can_be_sent_again_once_it_is_possible(ann, bob):
    view = opponents(ann, bob)
    early = request("Tap", match_id=view.match_id, tap="stand f11")
    refused("PERMISSION_DENIED", "NOT_YOUR_TURN", bob.send, "Tap", early)
    ann.tap(view, "stand h1")
    assert bob.send("Tap", early).view.step == 2


def test_the_same_draw_after_an_undo_gives_the_same_card(ann):
    before = ann.tap(ann.create(), *SERVE)
    cards = set()
    for _ in range(6):
        cards.add(ann.tap(ann.view(before), "draw").tap)
        assert ann.Undo(match_id=before.match_id).view.pickleball == before.pickleball
    assert len(cards) == 1
    assert ann.Undo(match_id=before.match_id, taps=3).view.step == 0
    refused("FAILED_PRECONDITION", "NO_UNDO", ann.Undo, match_id=before.match_id)


def test_a_chosen_seed_fixes_the_draws_and_shows_in_every_view(ann):
    chosen = [ann.create("dice-tennis", seed="grass") for _ in range(2)]
    secret = [ann.tap(ann.create("dice-tennis", settings={"dice": "10"}), "keep") for _ in range(4)]
    assert chosen[0].tap == chosen[1].tap
    assert len({view.tap for view in secret}) > 1
    assert (chosen[0].luck, secret[0].luck) == (view_pb2.LUCK_CHOSEN, view_pb2.LUCK_SECRET)
    assert len({summary(ann, view).created.commitment for view in chosen}) == 2


def test_an_answer_is_to_the_offer_that_was_seen_and_not_to_a_larger_one(ann, bob):
    view = ann.tap(bob.tap(ann.tap(opponents(ann, bob), "stand h1"), "stand f11"), "pass", "draw")
    match = {"match_id": view.match_id}
    small = ann.Undo(**match).view
    assert (small.offer.side, small.offer.to_step, small.step) == ("S", 3, 5)
    large = ann.Undo(taps=3, **match).view
    refused("INVALID_ARGUMENT", "BAD_REQUEST", bob.AnswerOffer, **match)
    refused("ABORTED", "STALE", bob.AnswerOffer, accept=True, seen=receipt(small), **match)
    assert bob.AnswerOffer(accept=True, seen=receipt(large), **match).view.step == 0


def test_undo_can_be_off(ann, bob):
    view = ann.tap(opponents(ann, bob, undo=event_pb2.UNDO_POLICY_OFF), "stand h1")
    refused("FAILED_PRECONDITION", "NO_UNDO", ann.Undo, match_id=view.match_id)


def test_resigning_ends_the_match_and_reveals_the_seed(ann, bob):
    view = opponents(ann, bob)
    answer = bob.Resign(match_id=view.match_id)
    assert kinds(answer.events) == ["resigned", "seed_revealed"]
    assert answer.view.result == view_pb2.Result(winner="S", by=view_pb2.ENDING_RESIGNATION)
    assert (answer.view.next, answer.view.legal) == ("", [])
    refused("FAILED_PRECONDITION", "MATCH_OVER", ann.tap, view, "stand h1")
    refused("FAILED_PRECONDITION", "MATCH_OVER", ann.Resign, match_id=view.match_id)


def test_detail_decides_how_much_of_a_view_is_sent(ann):
    view = ann.create(detail=view_pb2.DETAIL_RECEIPT)
    assert [field.name for field, _ in view.ListFields()] == ["match_id", "seq", "hash"]
    turn = ann.GetView(match_id=view.match_id, detail=view_pb2.DETAIL_TURN).view
    whole = ann.view(view)
    assert whole.HasField("pickleball")
    whole.ClearField("pickleball")
    assert turn == whole


def test_a_side_stands_for_both_its_seats(ann, bob):
    seating = pb.Seating(seats=["s"], invites={"N": CODE})
    created = ann.CreateMatch(game="pickleball", settings={"format": "doubles"}, seating=seating)
    assert (created.view.seats, dict(created.invites)) == (["S1", "S2"], {"N1": CODE, "N2": CODE})
    assert bob.JoinMatch(match_id=created.view.match_id, code=CODE).view.seats == ["N1", "N2"]


def test_an_answer_with_only_a_receipt_has_no_events(ann):
    view = ann.create()
    answer = ann.Tap(match_id=view.match_id, tap="stand h1", detail=view_pb2.DETAIL_RECEIPT)
    assert (answer.view.seq, answer.view.hash) == (view.seq + 1, ann.view(view).hash)
    assert (answer.events, answer.view.legal) == ([], [])
