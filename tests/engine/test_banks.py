"""Banks of time, and what the arbiter can do under either kind of clock."""

import runpy
import sys
from datetime import timedelta
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace

from rallylog_engine import Bank, Log, Outage, Reason, Refusal, Tapped, TimedOut
from rallylog_engine.events import check_format, encode_event
from rallylog_engine.toolkit import banks_for, bot_player, other_side, read_clock, side_of
from rallylog_replay import Archive, audit, write_archive
from tests.engine.test_clock import ARBITRATED, RIVALS, refusal
from tests.support.desk import MODES, Desk, rehashed

SECOND_AUDITOR = Path(__file__).parents[2] / "examples" / "second_auditor.py"
EITHER_KIND = pytest.mark.parametrize("clock", [60, Bank(60, 5)], ids=["a tap", "bank"])


def timed(holders, clock=Bank(60, 5), undo="fair"):  # noqa: B008
    return Desk.of_mode("basic singles", holders=holders, undo=undo, clock=clock)


def left(desk):
    """Whole seconds, since each of the desk's events takes a quarter of one."""
    times = desk.now.times
    return round(times.south.total_seconds()), round(times.north.total_seconds())


def test_a_turn_earns_one_increment_however_many_taps_it_takes():
    desk = timed(RIVALS)
    desk.wait(10)
    desk.tap("stand h1")
    assert left(desk) == (55, 60)
    desk.tap("stand e12")
    desk.wait(20)
    desk.tap("finesse 4")
    assert (left(desk), desk.state.next) == ((34, 65), "S")


def test_a_late_tap_stands_and_its_side_owes_nothing():
    desk = timed(RIVALS)
    desk.wait(600)
    desk.tap("stand h1")
    assert left(desk) == (5, 60)


def test_an_undo_gives_no_time_back_and_an_offer_stops_no_clock():
    desk = timed(RIVALS)
    desk.wait(10)
    desk.tap("stand h1")
    desk.do("ann", "undo")
    desk.wait(20)
    desk.do("bo", "answer_offer", True)
    assert (left(desk), desk.now.times.turn) == ((55, 40), "S")


def test_nothing_is_spent_or_earned_until_every_seat_is_taken():
    desk = timed({"S": "ann", "N": None})
    desk.wait(600)
    desk.tap("stand h1")
    desk.do("bo", "sit", ["N"])
    assert desk.now.deadline == desk.now.event.time + timedelta(seconds=60)
    assert left(desk) == (60, 60)


def test_a_bot_that_the_server_plays_cannot_run_out_of_its_bank():
    desk = timed({"S": "ann", "N": bot_player("casual", "N")})
    desk.tap("stand h1")
    desk.wait(600)
    assert "bot" in refusal(desk, "ann", "claim").message
    desk.tap("stand e12")
    assert left(desk)[1] == 65


@EITHER_KIND
def test_a_pause_is_not_charged_and_taps_stand_during_it(clock):
    desk = timed(ARBITRATED, clock)
    desk.tap("stand h1")
    desk.wait(20)
    assert refusal(desk, "bo", "pause").reason is Reason.NOT_ARBITER
    desk.do("ann", "pause")
    desk.wait(600)
    assert refusal(desk, "ann", "claim").message == "The clock is paused."
    assert refusal(desk, "ann", "pause").message == "The clock is already paused."
    desk.do("ann", "resume")
    assert round((desk.now.deadline - desk.now.event.time).total_seconds()) == 40
    desk.do("ann", "pause")
    desk.tap("stand e12")
    assert left(desk)[1] == (60 if clock == 60 else 40)


@EITHER_KIND
def test_time_is_added_by_the_arbiter_or_else_by_the_other_side(clock):
    friends, judged = timed(RIVALS, clock), timed(ARBITRATED, clock)
    friends.do("ann", "add_time", "", 15)
    judged.do("ann", "add_time", "north", 15)
    assert left(friends) == left(judged) == (60, 75)
    assert refusal(friends, "ann", "add_time", "S", 15).reason is Reason.NO_SEAT
    assert refusal(judged, "cy", "add_time", "N", 15).reason is Reason.NOT_ARBITER
    for seconds in (0, -1, float("nan"), 1e9):
        assert "Added time is" in refusal(judged, "ann", "add_time", "S", seconds).message


def test_an_outage_goes_into_a_banks_log_and_the_audit_counts_on_it():
    desk = timed(RIVALS)
    desk.wait(100, outage=90)
    assert refusal(desk, "bo", "claim").reason is Reason.NO_TIMEOUT
    desk.wait(51)
    assert desk.do("bo", "claim")[:2] == [Outage(2, 90_000), TimedOut("S")]
    assert "90.0 s of outage" in " ".join(audit(Archive(write_archive(desk.log))).caveats)
    *before, outage, claim, reveal = (match.event for match in desk.log)
    for ms, failing in ((100_000, claim), (200_000, outage)):
        forged = [*before, replace(outage, body=Outage(2, ms)), claim, reveal]
        assert audit(Archive(rehashed(forged))).seq == failing.seq


def test_only_what_is_asked_for_takes_a_log_out_of_format_1():
    desk = timed(ARBITRATED, 60)
    desk.wait(100, outage=90)
    assert refusal(desk, "ann", "claim").reason is Reason.NO_TIMEOUT
    assert desk.tap("stand h1") == [Tapped("S", "stand h1")]
    assert (desk.now.created.format, timed(RIVALS).now.created.format) == (1, 2)
    desk.wait(100, outage=90)
    desk.do("ann", "pause")
    assert left(desk) == (60, 50)
    # Release 1.0.0 puts the `format` of an event that it cannot read to this check.
    assert b'{"type":"paused","format":2}' in encode_event(desk.now.event)
    with pytest.raises(Refusal, match="Upgrade"):
        check_format(desk.now.event.body.format)


def test_a_seat_moves_only_to_someone_who_is_not_on_the_other_side_or_the_arbiter():
    desk = Desk.of_mode("basic doubles", holders={"S1": "cy", "S2": "di", "N1": "bo", "N2": None})
    assert refusal(desk, "cy", "move_seat", "S1", "ed").reason is Reason.NOT_ARBITER
    for seat, to in (("S1", "ann"), ("S1", "bo"), ("S1", "cy"), ("N2", "ed"), ("S1", "bot:x:S1")):
        assert refusal(desk, "ann", "move_seat", seat, to).reason is Reason.BAD_REQUEST
    desk.do("ann", "move_seat", "S", "di")
    assert desk.now.seats_of("di") == ("S1", "S2")
    assert refusal(desk, "cy", "resign").reason is Reason.NO_SEAT


def play_with_an_arbiter(mode, seed, clock, undoes):
    """Random taps with the arbiter's doings in between, and then a timeout."""
    rng, seats = Random(seed), Desk.of_mode(mode).now.seats
    desk = Desk.of_mode(mode, seed=seed, holders={seat: seat for seat in seats}, clock=clock)
    for number in range(12):
        waited, side = rng.uniform(0, 25), rng.choice("SN")
        desk.wait(waited, outage=rng.choice([0, waited / 2]) if desk.now.deadline else 0)
        resting = other_side(side_of(desk.state.next))
        before, player = desk.now.times.left(resting), desk.now.holders[desk.state.next]
        match rng.choice(["tap", "tap", "tap", "pause", "add", "move"]):
            case "tap":
                desk.play(rng, taps=1)
                assert desk.now.times.left(resting) == before
                if desk.now.result or (undoes and rng.random() < 0.3):
                    desk.do(player, "undo")
            case "pause":
                desk.do("ann", "resume" if desk.now.times.paused else "pause")
            case "add":
                desk.do("ann", "add_time", side, 7)
            case "move":
                desk.do("ann", "move_seat", side, f"device {number}")
    desk.do("ann", "add_time", side_of(desk.state.next), 5)
    if desk.now.times.paused:
        desk.do("ann", "resume")
    desk.wait((desk.now.deadline - desk.now.event.time).total_seconds())
    desk.do("ann", "claim")
    return desk


def just_too_early(desk):
    *before, claim, reveal = (match.event for match in desk.log)
    return rehashed([*before, replace(claim, time=desk.log.at(claim.seq - 1).deadline), reveal])


@EITHER_KIND
@pytest.mark.parametrize("mode", MODES)
def test_random_play_with_an_arbiter_folds_again_and_passes_the_audit(mode, clock):
    for seed in range(6):
        desk = play_with_an_arbiter(mode, seed, clock, undoes=True)
        assert [match.times for match in Log(desk.log.entries())] == [m.times for m in desk.log]
        assert audit(Archive(write_archive(desk.log))).ok
        assert audit(Archive(just_too_early(desk))).seq == desk.now.seq - 1


@EITHER_KIND
def test_the_second_auditor_finds_the_same_deadline(clock, tmp_path, monkeypatch, capsys):
    def says(archive):
        (path := tmp_path / "match.jsonl").write_bytes(archive)
        monkeypatch.setattr(sys, "argv", ["", str(path)])
        runpy.run_path(SECOND_AUDITOR)
        return capsys.readouterr().out

    for seed in range(10):
        desk = play_with_an_arbiter("advanced doubles", seed, clock, undoes=False)
        assert says(write_archive(desk.log)) == f"ok {desk.now.hash}\n"
        with pytest.raises(SystemExit, match="wrong timeout"):
            says(just_too_early(desk))


def test_a_clock_as_people_write_it():
    texts = ["10+5", " 10 + 5 ", "0.5+0", "2,5+1", "30", "1e3"]
    assert list(map(read_clock, texts)) == [*[Bank(600, 5)] * 2, Bank(30), Bank(150, 1), 30, 1000]
    for text in ("", "ten", "10+", "+5+5", "0+5", "10+-1", "nan", "99999+0"):
        with pytest.raises(Refusal, match=r"^(A clock|A bank) is"):
            read_clock(text)
    assert list(map(str, banks_for(50))) == ["15+2", "30+5", "60+10"]
