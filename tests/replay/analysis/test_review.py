import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from rallylog_replay.analysis import WhatIf, review
from rallylog_replay.analysis.counting import outcomes_of
from rallylog_replay.analysis.figures import figures_of
from rallylog_replay.analysis.judging import judge
from tests.support.records import SAMPLES, Position, given, mid_rally, when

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


@pytest.fixture(scope="module")
def singles():
    position = given((SAMPLES / "basic-singles.rally").read_text())
    with ThreadPoolExecutor(1) as executor:
        return position, reviewed(position, executor)


def test_start_luck_skill_and_remainder_make_the_result(singles):
    _, found = singles
    account = found.account()
    assert account.result == 1
    assert account.start + account.luck + account.skill + account.remainder == pytest.approx(1)
    assert (account.luck, account.skill) == (found.luck_of("S"), found.skill_of("S"))


def test_a_tap_moves_the_games_chance_by_what_it_lost_and_never_up(singles):
    _, found = singles
    for before, step in pairwise(found.steps):
        if step.by != "*":
            gain = (step.south.game - before.south.game) * (1 if step.by == "S" else -1)
            lost = step.decision.loss.game if step.decision else 0
            assert gain <= 1e-12
            assert gain == pytest.approx(-lost) or before.south.game in (0, 1)


def test_a_played_tap_and_the_best_are_both_valued_by_the_state_that_follows(singles):
    position, found = singles
    game, steps = position.game, position.line.since(0)
    judged = [s for s in found.steps if s.decision and s.decision.method == "evaluator"]
    worse = [step for step in judged if step.decision.best != step.tap]
    assert {step.tap.split()[0] for step in worse} >= {"stand", "aim", "move"}
    for step in worse:
        best, played = (
            game.strategy().chances(game.apply(steps[step.step - 1].state, tap)).of(step.by).game
            for tap in (step.decision.best, step.tap)
        )
        assert step.decision.loss.game == pytest.approx(max(0, best - played))


def test_a_what_ifs_first_answer_puts_the_played_tap_as_far_behind_as_a_review_does():
    before = given("game: pickleball\nS stand h1")
    decision = judge(before.game, before.state, "stand a14")
    options = WhatIf(before.game, [before.state], played="stand a14").comparison().options
    played = next(option for option in options if option.played)
    assert options[0].tap == decision.best
    assert options[0].rally.p - played.rally.p == pytest.approx(decision.loss.rally)
    assert decision.grade


def test_every_graded_decision_has_lines_that_can_be_played_and_a_sentence(singles):
    position, found = singles
    graded = [step for step in found.steps if step.decision and step.decision.grade]
    assert len(graded) > 20
    for step in graded:
        why, start = (
            step.decision.why,
            Position(position.game, position.line.back_to(step.step - 1)),
        )
        assert why.line[0] == f"{step.by} {step.decision.best}"
        assert why.reply[0] == f"{step.by} {step.tap}"
        for line in (why.line, why.reply):
            assert when(start, ";".join(line)).line.number == step.step - 1 + len(line)
        assert re.fullmatch(r"(If you|You) [^.;]+; better is to [^.;]+\.", why.sentence)


def test_the_costliest_decisions_are_checked(singles):
    _, found = singles
    made = [step.decision for step in found.steps if step.decision]
    costliest = sorted((each for each in made if each.grade), key=lambda each: -each.loss.game)
    assert {each.method for each in costliest[:3]} <= {"rollouts", "exact"}
    assert not any(each.close for each in costliest)
    assert any(each.close for each in made)


def test_in_dice_tennis_a_tap_has_the_luck_of_the_dice_that_it_could_not_see(executor):
    def last_step(north):
        record = f"game: dice-tennis\ndice: 3\n* roll 1 3 5; S keep; * roll {north}; N keep"
        return reviewed(when(given(record), "S stand 6"), executor).steps[-1]

    one, other = last_step("1 1 1"), last_step("2 3 4")
    assert one.decision == other.decision
    assert one.hidden_luck.seat == "S"
    assert one.hidden_luck.gain != other.hidden_luck.gain
