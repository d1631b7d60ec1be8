"""A line as its rallies, and the plays that each had."""

import pytest

from rallylog_engine import Score, rallies_of
from rallylog_engine.rallies import rallies_along
from rallylog_replay import read_record
from tests.support.records import SAMPLES, given, mid_rally, when

THREE_RALLIES = """
    game: pickleball

    S stand h1; N stand f11
    S finesse 3; S draw; * power 6; S hold; S move g3
    N finesse 2; N hold; N dink b7; N move e9
    S finesse 4; S hold

    N stand e14; S stand g4
    N finesse 3; N draw; * power 9

    N stand h14; S stand e4
    N finesse A; N hold

    S stand h1; N stand f11
"""
NORTH_MISSES = "N finesse A; N hold"


def rallies(position):
    return list(rallies_along(position.game, position.line.since(0)))


def played(position, steps):
    (rally,) = rallies(when(position, steps))
    return rally.played


def test_each_rally_that_has_ended_has_its_server_ending_length_and_score():
    found = rallies(given(THREE_RALLIES))
    assert [(r.number, r.server, r.winner, r.loser, r.ended, r.shots, r.score) for r in found] == [
        (1, "S", "N", "S", "missed", 2, Score(0, 0)),
        (2, "N", "N", "S", "ace", 1, Score(0, 1)),
        (3, "N", "S", "N", "serve-fault", 1, Score(0, 1)),
    ]
    assert [(r.step, r.last_step) for r in found] == [(0, 13), (13, 18), (18, 22)]
    assert [r.played for r in found] == [("dink",), (), ()]


def test_a_situation_cards_rally_counts_the_shots_before_it_and_none_of_their_plays():
    lob = {"level": "advanced", "kind": "lob", "from": "e11"}
    start = mid_rally("e2", shots=5, S="k6", N="f11", **lob)
    assert rallies(start) == []
    (rally,) = rallies(when(start, "S finesse A; S hold"))
    assert (rally.step, rally.server, rally.shots, rally.played) == (0, "N", 5, ())


def test_a_stalemate_has_neither_winner_nor_loser():
    start = mid_rally("f4", S="f3", N="b13", stall=2, fatigued_shots=1, hands={"S": ""})
    (rally,) = rallies(when(start, "S fatigue; S hold; S aim straight"))
    assert (rally.winner, rally.loser, rally.ended, rally.played) == (None, None, "stalemate", ())


@pytest.mark.parametrize(
    ("level", "ball", "stroke", "plays"),
    [
        ("basic", "f5", "S finesse 4; S hold; S aim straight", ("dink",)),
        ("basic", "f5", "S finesse 2; S hold; S dink g8", ("dink",)),
        ("basic", "f5", "S finesse 5; S hold; S aim straight", ()),
        ("advanced", "f6", "S shot lob; S finesse 5; S draw; * power 3; S aim straight", ("lob",)),
        ("advanced", "b6", "S finesse 5; S hold; S aim straight", ("atp",)),
        ("advanced", "c7", "S finesse 2; S hold; S dink c8", ("atp", "dink")),
        ("advanced", "c7", "S finesse 2; S hold; S dink b8", ("dink",)),
        ("advanced", "b6", "S finesse 5; S hold; S aim right", ()),
        ("advanced", "b5", "S finesse 5; S hold; S aim straight", ()),
        ("advanced", "d6", "S finesse 5; S hold; S aim straight", ()),
        ("basic", "b6", "S finesse 5; S hold; S aim straight", ()),
        # A lob is never a dink or an ATP, although this one flies 4 down an edge file.
        ("advanced", "b7", "S shot lob; S finesse 5; S draw; * power 2; S aim straight", ("lob",)),
    ],
)
def test_a_stroke_is_named_as_the_rules_name_it(level, ball, stroke, plays):
    start = mid_rally(ball, S=f"{ball[0]}{int(ball[1]) - 1}", N="k13", level=level)
    assert played(start, f"{stroke}; S move {ball}; {NORTH_MISSES}") == plays


def test_a_fatigued_shot_is_no_lob_whatever_the_shot_card_shows():
    start = mid_rally("f5", S="f4", N="k13", level="advanced", hands={"S": ""})
    stroke = "S shot lob; S fatigue; S hold; S aim straight; S move f5"
    assert played(start, f"{stroke}; {NORTH_MISSES}") == ()


def test_a_play_counts_even_if_it_is_a_fault():
    start = mid_rally("f6", S="f5", N="k13", level="advanced")
    (rally,) = rallies(when(start, "S shot lob; S finesse 5; S hold; S aim straight"))
    assert (rally.ended, rally.played, rally.shots) == ("smashed", ("lob",), 5)


def test_a_bounce_counts_for_its_own_rally_only():
    start = mid_rally("b2", S="k6", N="f11")
    next_rally = "N stand e14; S stand g4; N finesse 2; N hold"
    end = when(start, f"S bounce c3; S finesse A; S hold; {next_rally}")
    assert [rally.played for rally in rallies(end)] == [("bounce",), ()]


NORTH_HITS_OUT = "N finesse 5; N draw; * power 10; N aim left"
DRIVE = "S finesse 5; S hold; S aim straight; S move f6"


@pytest.mark.parametrize(
    ("north", "steps", "plays"),
    [
        ("g9", f"{DRIVE}; N volley N; {NORTH_HITS_OUT}", ("put-away", "volley")),
        ("g9", f"{DRIVE}; N let; {NORTH_MISSES}", ()),
        ("f10", f"{DRIVE}; N volley N; S allow; {NORTH_HITS_OUT}", ("volley",)),
        ("f10", f"{DRIVE}; N volley N; S hit; N take", ("duel", "volley")),
        (
            "b9",
            f"S finesse 2; S hold; S dink b8; S move f6; N volley N; {NORTH_HITS_OUT}",
            ("dink", "erne", "volley"),
        ),
    ],
)
def test_a_volley_counts_when_it_is_taken_and_a_duel_when_it_is_called(north, steps, plays):
    assert played(mid_rally("f6", S="f5", N=north, level="advanced"), steps) == plays


def test_a_round_of_dice_tennis_starts_after_its_first_roll_and_counts_its_hits():
    record = read_record((SAMPLES / "dice-tennis.rally").read_text()).opening
    steps, first = record.line.since(0), 1
    for rally in rallies_of(record.setup, record.line):
        own = steps[first : rally.last_step + 1]
        hits = [step for step in own if step.tap.startswith("hit")]
        assert (rally.step, rally.shots, rally.played) == (first, len(hits), ())
        assert rally.server == hits[0].by
        first = rally.last_step + 1
    assert first == len(steps)


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.rally")), ids=lambda path: path.stem)
def test_a_rallys_step_is_where_a_branch_before_it_starts(sample):
    record = read_record(sample.read_text()).opening
    game, line = record.setup.game, record.line
    found = list(rallies_of(record.setup, line))
    assert found[-1].score == line.state.score
    for rally in found:
        assert rally.step == line.before_rally(rally.number).number
        assert rally.ended in game.endings
        assert set(rally.played) <= set(game.plays)
