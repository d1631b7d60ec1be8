import re
from collections import Counter

import pytest

from rallylog_replay.analysis import review
from rallylog_replay.analysis.counting import outcomes_of
from rallylog_replay.analysis.figures import figures_of
from tests.support.records import SAMPLES, given, mid_rally, when

RALLY = """
    game: pickleball
    S stand h1; N stand f11
    S finesse 3; S draw; * power 6; S hold; S move g3
    N finesse 2; N hold; N dink b7; N move e9
    S finesse 4; S hold
    N stand e14; S stand g3
    N finesse 2; N draw; * power 10
    N stand h14; S stand g3
    N finesse 3; N hold
"""


def reviewed(position, executor):
    return review(position.game, position.line, executor)


def test_missing_a_certain_hit_for_a_fault_loses_the_whole_rally(executor):
    position = when(mid_rally("b3", S="c3", N="b8"), "S finesse 5; S hold; S aim left")
    found = reviewed(position, executor)
    last = found.steps[-1]
    assert (last.decision.best, last.decision.grade) == ("aim straight", "blunder")
    assert (last.decision.loss.rally, last.south.rally) == (1, 0)
    assert found.seats["S"].grades["blunder"] == 1
    assert found.seats["N"].decisions == 0
    assert found.skill_of("N") == -found.skill_of("S") > 0
    assert found.turning_points[0].step == 3


def test_the_best_tap_loses_nothing_and_a_forced_one_is_not_graded(executor):
    rally = mid_rally("b3", shots=2, S="c3", N="b8", decks={"S": "5"})
    found = reviewed(when(rally, "S pass; S draw; * power 5; S aim straight"), executor)
    _, _, draw, card, aim = found.steps
    assert draw.decision is card.decision is None
    assert card.luck.gain.game == pytest.approx(0)
    assert (aim.decision.best, aim.decision.loss.game, aim.decision.grade) == (aim.tap, 0, None)


@pytest.mark.parametrize(
    "record",
    [
        "game: pickleball\nlevel: advanced\nS stand h1; N stand f11",
        "game: pickleball\nS stand h1; N stand f11; S finesse 3; S draw",
        "game: dice-tennis\ndice: 2\n* roll 1 2; S keep",
    ],
)
def test_the_luck_of_a_draw_averages_0_over_its_outcomes(executor, record):
    before = given(record)
    lucks = {
        outcome: (p, reviewed(when(before, f"* {outcome}"), executor).steps[-1].luck)
        for outcome, p in outcomes_of(before.game.draw(before.state)).items()
    }
    assert sum(p * luck.gain.game for p, luck in lucks.values()) == pytest.approx(0, abs=1e-6)
    assert max(luck.gain.game for _, luck in lucks.values()) > 0


def test_a_served_ace_is_the_servers_luck(executor):
    found = reviewed(given(RALLY), executor)
    luck = next(step.luck for step in found.steps if step.tap == "power 10")
    assert luck.seat == "N"
    assert luck.gain.rally > 0.2
    assert found.seats["N"].luck == luck.gain


def test_the_figures_are_those_of_the_table():
    position = given(RALLY)
    figures = figures_of(position.game, position.line)
    assert [(r.first_step, r.server, r.shots, r.winner, r.reason) for r in figures.rallies] == [
        (1, "S", 2, "N", "missed"),
        (14, "N", 1, "N", "ace"),
        (19, "N", 1, "S", "serve-fault"),
    ]
    north = figures.sides["N"]
    assert (north.aces, north.faults, north.served, north.won_on_serve) == (1, 1, 2, 1)
    assert north.shots_by_color == {"green": 1}


def test_a_whole_game_ends_in_certainty_and_its_rallies_are_the_records(executor):
    text = (SAMPLES / "dice-tennis.rally").read_text()
    position = given(text)
    found = reviewed(position, executor)
    assert len(found.steps) == position.line.number + 1
    assert found.steps[-1].south.game == (position.winner == "S")
    won = Counter(re.findall(r"([SN]) wins, missed", text))
    assert {name: side.rallies_won for name, side in found.figures.sides.items()} == won
