"""The audit against damaged archives, and against forged ones whose hashes are all in order."""

import json
from datetime import timedelta, timezone
from random import Random

import pytest
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_engine.events import (
    Drawn,
    LuckGiven,
    Resigned,
    Seated,
    SeedRevealed,
    Tapped,
    UndoDeclined,
    Undone,
    UndoOffered,
)
from rallylog_engine.luck import Seed
from rallylog_replay import Archive, Receipt, audit, write_archive
from tests.support.desk import MODES, Desk, rehashed

OPPONENTS = {"S": "ann", "N": "bob"}
SERVE = ("stand h1", "stand f11", "pass", "draw")  # events 4 to 7, and the card is event 8


def short_match(mode):
    """With most kinds of event in it."""
    desk = Desk.of_mode(mode).play(Random(0), taps=8).branch("another", step=3)
    desk.play(Random(1), taps=10, undo_rate=0.3).do("ann", "resign")
    return desk


def verdict_on(lines):
    return audit(Archive(b"".join(lines)))


def failure(events):
    verdict = audit(Archive(rehashed(events)))
    assert not verdict.ok
    return verdict.seq, verdict.reason


def events_of(desk):
    events = [match.event for match in desk.log]
    assert rehashed(events) == write_archive(desk.log)
    return events


def serve(undo="fair", taps=SERVE):
    desk = Desk.of_mode("basic singles", undo=undo, holders=OPPONENTS)
    desk.tap(*taps)
    return desk


def then(events, player, body):
    return [*events, replace(events[-1], player=player, request=f"forged {len(events)}", body=body)]


@pytest.mark.parametrize(
    "body", [Tapped("S", "reroll" + " 1" * 500), Drawn("k", "roll" + " 1" * 500)]
)
def test_a_step_too_long_to_be_one_never_reaches_the_game(body):
    events = events_of(Desk.of_mode("dice tennis"))
    seq, reason = failure(then(events, "ann", body))
    assert (seq, "length <= 200" in reason) == (len(events) + 1, True)


@pytest.mark.parametrize("later", [{"game": "pig"}, {"settings": {"move": "3"}}, {"rules": 2}])
def test_a_match_that_only_a_later_release_could_create_is_not_called_damaged(later):
    first, *rest = events_of(serve())
    with pytest.raises(Refusal, match=r"(?i)upgrade rallylog") as refusal:
        audit(Archive(rehashed([replace(first, body=replace(first.body, **later)), *rest])))
    assert refusal.value.reason is Reason.NEWER_FORMAT


def changed(value):
    """Each value that differs from `value` in one place."""
    if isinstance(value, dict):
        for name in list(value)[:12]:
            yield from (value | {name: other} for other in changed(value[name]))
    elif isinstance(value, str):
        yield value[:-1] + ("1" if value.endswith("2") else "2")
    else:
        yield not value if isinstance(value, bool) else value + 1


@pytest.mark.parametrize("mode", MODES)
class TestEveryEvent:
    @pytest.fixture
    def lines(self, mode):
        lines = write_archive(short_match(mode).log).splitlines(keepends=True)
        assert verdict_on(lines).ok
        return lines

    def test_changed_in_any_field_fails_there(self, lines):
        for seq in range(1, len(lines)):
            for other in changed(json.loads(lines[seq])):
                if other["body"].get("format", 1) != 1:
                    continue  # A newer format is refused as such, not judged.
                line = json.dumps(other).encode() + b"\n"
                verdict = verdict_on([*lines[:seq], line, *lines[seq + 1 :]])
                assert (verdict.ok, verdict.seq) == (False, seq), line

    def test_dropped_fails_there(self, lines):
        for seq in range(1, len(lines)):
            verdict = verdict_on(lines[:seq] + lines[seq + 1 :])
            assert (verdict.ok, verdict.seq) == (False, seq)

    def test_doubled_fails_at_the_copy(self, lines):
        for seq in range(1, len(lines)):
            verdict = verdict_on(lines[: seq + 1] + lines[seq:])
            assert (verdict.ok, verdict.seq) == (False, seq + 1)

    def test_swapped_with_any_other_fails_at_the_first(self, lines):
        for first in range(1, len(lines)):
            for second in range(first + 1, len(lines)):
                swapped = list(lines)
                swapped[first], swapped[second] = lines[second], lines[first]
                verdict = verdict_on(swapped)
                assert (verdict.ok, verdict.seq) == (False, first)


@pytest.mark.parametrize("mode", MODES)
def test_a_forged_outcome_fails_where_it_is(mode):
    desk = Desk.of_mode(mode).play(Random(2), undo_rate=0.1)
    events, game = events_of(desk), desk.now.setup.game
    draws = [match for match in desk.log if type(match.event.body) is Drawn]
    assert draws
    for match in Random(2).sample(draws, min(len(draws), 12)):
        draw, body = game.draw(match.line.previous.state), match.event.body
        others = {draw.outcome(ticket) for ticket in range(min(draw.size, 30))} - {body.outcome}
        for outcome in sorted(others)[:1]:
            forged = list(events)
            forged[match.seq - 1] = replace(match.event, body=Drawn(body.key, outcome))
            seq, reason = failure(forged)
            assert seq == match.seq
            assert f"the seed gives `{body.outcome}`" in reason


def test_an_outcome_must_be_the_given_luck():
    events = events_of(Desk.of_record("game: dice-tennis\ndice: 2\n* roll 1 1"))
    events[2] = replace(events[2], body=replace(events[2].body, outcome="roll 6 6"))
    assert failure(events) == (
        3,
        "roll/S/1/0/2 came as `roll 6 6`, but the given luck gives `roll 1 1`.",
    )


def test_another_card_after_an_undo_fails_even_before_the_seed_is_revealed():
    desk = serve("free")
    desk.do("ann", "undo")
    desk.tap("draw")
    *events, last = events_of(desk)
    other = "power 3" if last.body.outcome != "power 3" else "power 4"
    seq, reason = failure([*events, replace(last, body=replace(last.body, outcome=other))])
    assert seq == last.seq
    assert "its first draw" in reason


@pytest.mark.parametrize(
    ("seq", "change", "why"),
    [
        (5, {"player": "ann"}, "does not hold seat 'N'"),
        (5, {"player": "ann", "request": "request 0"}, "does not hold seat 'N'"),
        (5, {"body": Tapped("S", "pass"), "player": "ann"}, "not the turn of S"),
        (5, {"body": Tapped("N", "stand f1")}, "f1"),
        (8, {"player": "bob"}, "not those of the event that called it up"),
        (8, {"body": Drawn("power/S/1", "power 3")}, "key is power/S/0"),
        (8, {"body": Tapped("*", "power 3")}, "Chance does not tap"),
        (8, {"body": Resigned("S")}, "A draw is pending"),
    ],
)
def test_a_forged_step_fails(seq, change, why):
    events = events_of(serve())
    events[seq - 1] = replace(events[seq - 1], **change)
    failed, reason = failure(events)
    assert failed == seq
    assert why in reason


@pytest.mark.parametrize(
    ("policy", "additions", "why"),
    [
        ("off", [("ann", Undone(3))], "without undo"),
        ("free", [("bob", Undone(3))], "not a tap of the player"),
        ("free", [("ann", Undone(4))], "not a tap of the player"),
        ("free", [("ann", Undone(-1))], "not a tap of the player"),
        ("free", [("ann", UndoOffered(3))], "Only `fair`"),
        ("fair", [("ann", Undone(3))], "needs the other side"),
        ("fair", [("ann", UndoOffered(3)), ("ann", Undone(3))], "needs the other side"),
        ("fair", [("ann", UndoOffered(3)), ("bob", Undone(0))], "not a tap of the player"),
        ("fair", [("ann", UndoOffered(3)), ("eve", Undone(3))], "not a tap of the player"),
        ("fair", [("ann", UndoOffered(3)), ("ann", UndoDeclined())], "Only side N"),
        (
            "fair",
            [("ann", UndoOffered(3)), ("bob", UndoDeclined()), ("bob", Undone(3))],
            "not a tap of the player",
        ),
        ("fair", [("ann", Resigned("N"))], "Only a player of side N"),
        ("fair", [("eve", Seated("N"))], "not free"),
        ("fair", [("ann", LuckGiven({"power/S/1": "power 9"}))], "only as the match is created"),
        ("fair", [("ann", SeedRevealed("seed", "salt of seed"))], "when the match first ends"),
    ],
)
def test_a_forged_event_at_the_table_fails(policy, additions, why):
    events = events_of(serve(policy))
    for player, body in additions:
        events = then(events, player, body)
    seq, reason = failure(events)
    assert seq == len(events)
    assert why in reason


def test_an_accepted_offer_passes():
    events = then(then(events_of(serve()), "ann", UndoOffered(3)), "bob", Undone(3))
    assert audit(Archive(rehashed(events))).ok


def test_the_creator_cannot_resign_for_the_opponent_under_the_first_request_id():
    desk = serve()
    desk.do("bob", "resign")
    events = events_of(desk)
    events[-2:] = [replace(e, player="ann", request=events[0].request) for e in events[-2:]]
    assert failure(events) == (len(events) - 1, "Only a player of side N can resign for it.")


def test_nothing_is_drawn_after_a_resignation():
    events = events_of(Desk.of_record("game: dice-tennis\ndice: 1\nresult: N wins by resignation"))
    seq, reason = failure([*events, replace(events[-1], body=Drawn("roll/S/1/0/1", "roll 1"))])
    assert seq == len(events) + 1
    assert "The match is over" in reason


def test_a_seed_that_is_not_the_one_committed_to_fails():
    desk = serve()
    desk.do("bob", "resign")
    events = events_of(desk)
    events[-1] = replace(events[-1], body=SeedRevealed("another", desk.seed.salt))
    seq, reason = failure(events)
    assert seq == len(events)
    assert "not the one that event 1 committed to" in reason


def test_a_seed_swapped_with_its_commitment_fails_at_the_first_draw():
    desk, other = Desk.of_mode("dice tennis"), Seed("another", "salt")
    desk.do("ann", "resign")
    events = events_of(desk)
    events[0] = replace(events[0], body=replace(events[0].body, commitment=other.commitment()))
    events[-1] = replace(events[-1], body=SeedRevealed(other.text, other.salt))
    assert failure(events)[0] == 2


def test_a_log_cannot_stop_inside_a_command():
    desk = serve()
    assert failure(events_of(desk)[:-1]) == (
        8,
        "It is missing: the log ends before a draw that a tap called up.",
    )
    desk.do("bob", "resign")
    assert "seed is not revealed" in failure(events_of(desk)[:-1])[1]


def test_time_is_in_utc_and_never_runs_backward():
    *events, last = events_of(serve())
    assert "before that of" in failure([*events, replace(last, time=events[0].time)])[1]
    beyond_utc = last.time.replace(9999, 12, 31, 23, tzinfo=timezone(timedelta(hours=-5)))
    assert failure([*events, replace(last, time=beyond_utc)]) == (8, "Its time is not in UTC.")


def test_only_a_receipt_exposes_a_log_that_was_rewritten_whole():
    real, rewritten = serve(), Archive(write_archive(serve(taps=("stand g1", *SERVE[1:])).log))
    assert audit(rewritten).ok
    before, last = Receipt(real.log.at(3).hash, 3), Receipt(real.now.hash, 8)
    assert audit(rewritten, [before]).ok
    for receipt in (last, Receipt(last.hash)):
        verdict = audit(rewritten, [before, receipt])
        assert (verdict.ok, verdict.seq) == (False, 8)
        assert "rewritten" in verdict.reason
    verdict = audit(Archive(write_archive(real.log)), [before, last])
    assert (verdict.ok, verdict.receipts_checked) == (True, 2)


def test_a_receipt_exposes_a_log_that_was_cut_short():
    real = serve()
    verdict = audit(Archive(rehashed(events_of(real)[:5])), [Receipt(real.now.hash, 8)])
    assert (verdict.ok, verdict.seq) == (False, 6)
    assert "cut short" in verdict.reason


def caveats(desk):
    return " ".join(audit(Archive(write_archive(desk.log)), [Receipt(desk.now.hash)]).caveats)


def test_the_audit_says_what_it_cannot_vouch_for():
    desk = Desk.of_mode("dice tennis").play(Random(0), taps=3)
    assert "seed is not revealed" in caveats(desk)
    assert caveats(desk.play(Random(0))) == ""
    assert "No receipt" in audit(Archive(write_archive(desk.log))).caveats[0]
    assert "Luck was given" in caveats(desk.branch("another"))
    assert "taps were copied in" in caveats(desk.branch("another"))
    desk.do("ann", "undo")
    assert "Play went on" in caveats(desk)
    assert "chose the seed" in caveats(Desk.of_mode("dice tennis", chosen=True))
