"""Taking the luck out of rollouts."""

from statistics import fmean, variance

import pytest

from rallylog_replay.analysis.counting import outcomes_of
from rallylog_replay.analysis.intervals import mean_of
from rallylog_replay.analysis.rollouts import roll_out
from rallylog_replay.analysis.seeing import SeenDecision
from rallylog_replay.analysis.valuing import chances_after_step
from tests.support.records import SAMPLES, given

SERVE = "game: pickleball\nS stand h1; N stand f11; S finesse 3"
DICE = "game: dice-tennis\ndice: 4\n* roll 1 3 4 6; S keep; * roll 2 2 5 5"


@pytest.mark.parametrize(("record", "tap"), [(SERVE, "draw"), (DICE, "reroll 2 5")])
def test_the_luck_that_is_taken_out_averages_0_and_is_most_of_the_spread(record, tap):
    position = given(record)
    decision = SeenDecision.after(position.game, [step.state for step in position.line.since(0)])
    rollouts = roll_out((decision, (tap,), "test", range(150)))
    for luck in zip(*(each.luck for each in rollouts), strict=True):
        found = mean_of(luck)
        assert abs(found.p) < 1.5 * (found.high - found.p)  # three standard errors
    plain = variance(each.result.rally for each in rollouts)
    assert variance(each.without_luck().rally for each in rollouts) < plain / 3
    assert fmean(abs(each.luck.rally) for each in rollouts) > 0.1


@pytest.mark.parametrize("sample", ["advanced-doubles", "basic-singles", "dice-tennis"])
def test_no_draw_has_a_bias_when_all_its_outcomes_are_counted(sample):
    position = given((SAMPLES / f"{sample}.rally").read_text())
    game = position.game
    states = [step.state for step in position.line.since(0) if step.state.next == "*"]
    states = [state for state in states if game.draw(state).count <= 3][:30]
    assert states
    for state in states:
        before = game.strategy().chances(state)
        weighted = [
            [p * chance for chance in chances_after_step(game, game.apply(state, outcome), "S")]
            for outcome, p in outcomes_of(game.draw(state)).items()
        ]
        assert [*map(sum, zip(*weighted, strict=True))] == pytest.approx(before, abs=1e-5)
