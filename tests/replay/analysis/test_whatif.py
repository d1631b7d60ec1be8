from concurrent.futures import ThreadPoolExecutor

import pytest

from rallylog_engine import IllegalTap, Refusal
from rallylog_engine.pickleball.toolkit import without
from rallylog_replay.analysis import WhatIf
from tests.support.records import SAMPLES, Position, given, mid_rally, when

DICE = """
    game: dice-tennis
    dice: 4
    * roll 1 3 4 6; S keep; * roll {}; N keep; S stand 3; N stand 4
"""


def study(position, **options):
    states = [step.state for step in position.line.since(0)]
    return WhatIf(position.game, states, **{"rollouts": 16} | options)


def by_tap(comparison):
    return {option.tap: option for option in comparison.options}


def test_a_fault_and_a_hit_are_certain(executor):
    position = when(mid_rally("b3", S="c3", N="b8"), "S finesse 5; S hold")
    found = study(position).run(executor)
    best, out = found.options[0], by_tap(found)["aim left"]
    assert (best.tap, best.method, best.color) == ("aim straight", "exact", "purple")
    assert (best.rally.low, best.rally.p, best.rally.high) == (1, 1, 1)
    assert (out.method, out.rally.high, out.rollouts) == ("exact", 0, 0)
    assert best.game.p > out.game.p


def test_a_draw_is_counted_card_by_card(executor):
    # With the 3, only a 2 reaches the ball, and it then lands on N. An Ace falls short.
    rally = mid_rally("b3", shots=2, S="g3", N="b8", hands={"S": "3"}, decks={"S": "A A 2"})
    options = by_tap(study(when(rally, "S finesse 3")).run(executor))
    assert (options["draw"].method, options["draw"].rally.p) == ("exact", pytest.approx(1 / 3))
    assert options["draw"].rally.low == options["draw"].rally.high
    assert options["hold"].rally.high == 0


def test_every_open_tap_is_ranked_within_its_interval(executor):
    position = given("game: pickleball\nS stand h1")
    found = study(position, played="stand a8", rollouts=8).run(executor)
    assert set(by_tap(found)) == position.legal
    chances = [option.game.p for option in found.options]
    assert chances == sorted(chances, reverse=True)
    for option in found.options:
        for each in (option.rally, option.game):
            assert 0 <= each.low <= each.p <= each.high <= 1
            assert each.low < each.high
    played = [option for option in found.options if option.played]
    assert [(o.tap, o.method, o.rollouts) for o in played] == [("stand a8", "rollouts", 8)]


def test_the_same_seed_gives_the_same_figures_and_another_seed_others(executor):
    position = given(DICE.format("2 2 5 5"))
    first, again, other = (study(position, seed=seed).run(executor) for seed in "aab")
    assert first == again != other


def test_it_knows_only_what_the_seat_knew(executor):
    one, other = (study(given(DICE.format(dice))).run(executor) for dice in ("2 2 5 5", "1 3 4 6"))
    assert one == other


def test_taps_that_come_to_the_same_cannot_be_told_apart(executor):
    position = given(DICE.format("2 2 5 5"))
    found = study(position, rollouts=64).run(executor)
    assert not found.options[0].close
    assert any(option.close for option in found.options)
    assert not found.options[-1].close


def test_the_intervals_hold_what_many_more_rollouts_find(executor):
    position = given(DICE.format("2 2 5 5"))
    truth = by_tap(study(position, rollouts=2000, seed="truth").run(executor))
    held = []
    for seed in range(30):
        best = study(position, rollouts=32, seed=str(seed)).run(executor).options[0]
        held.append(best.rally.low <= truth[best.tap].rally.p <= best.rally.high)
    assert sum(held) >= 26


def test_several_taps_are_one_option_and_are_followed_up_to_the_aim(executor):
    position = mid_rally("f6", S="f5", N="f9", level="advanced")
    options = by_tap(study(position, asked=["Shot LOB; finesse 5"], rollouts=4).run(executor))
    lob = options["shot lob; finesse 5"]
    assert lob.asked
    assert not options["shot lob"].asked
    assert options["finesse 4"].then[-1].split()[0] in ("aim", "dink")
    steps = [s if s.startswith("*") else f"S {s}" for s in ("shot lob", "finesse 5", *lob.then)]
    assert when(position, ";".join(steps)).line.number == len(steps)


def test_a_forced_tap_may_be_left_out_of_an_option(executor):
    position = mid_rally("f6", shots=2, S1="f5", S2="m2", N1="f9", N2="k9")
    found = study(position, asked=["finesse 2; hold; dink b8"], rollouts=1).run(executor)
    assert "finesse 2; hold; pawn S1; dink b8" in by_tap(found)


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        ("finesse 9", "no 9 in hand"),
        ("shot lob", "Advanced"),
        ("finesse 2; hold; dink b8; move f6; pass", "the other side's turn"),
        ("finesse A; hold; aim straight; move f6", "The rally ends before `move f6`"),
    ],
)
def test_an_option_that_cannot_be_played_is_refused_with_the_rule(asked, why):
    with pytest.raises(IllegalTap, match=why):
        study(mid_rally("f6", S="f5", N="f9"), asked=[asked])


def test_a_finished_game_has_no_choice():
    with pytest.raises(Refusal, match="Nobody has a choice"):
        study(given((SAMPLES / "dice-tennis.rally").read_text()))


@pytest.mark.parametrize("stop_at", [0, 0.15, 0.5])
def test_an_interrupted_run_still_has_figures(executor, stop_at):
    def interrupt(share):
        if share > stop_at:
            raise KeyboardInterrupt

    position = given(DICE.format("2 2 5 5"))
    interrupted = study(position)
    with pytest.raises(KeyboardInterrupt):
        interrupted.run(executor, progress=interrupt)
    found = interrupted.comparison()
    assert not found.finished
    assert set(by_tap(found)) == position.legal
    assert any(option.rollouts for option in found.options) == (stop_at > 0)


@pytest.mark.parametrize("rollouts", [0, -1])
def test_too_few_rollouts_are_refused(rollouts):
    with pytest.raises(Refusal, match="at least 1 rollout"):
        study(given(DICE.format("2 2 5 5")), rollouts=rollouts)


def test_a_serve_that_only_an_ace_can_save_is_counted(executor):
    position = given("""
        game: pickleball
        power: A A 2 3 4 5 6 7 9
        S stand g1; N stand e11; S finesse 2; S draw; * power 9
    """)
    draw = by_tap(study(position).run(executor))["draw"]
    assert (draw.method, draw.rally.low, draw.rally.p, draw.rally.high) == ("exact", *[0.25] * 3)


def test_a_serve_that_can_draw_its_cards_in_many_orders_is_counted(executor):
    serve = given("game: pickleball\nserve: diagonal\nS stand h1; N stand f11")
    # No diagonal serve is good from h1, so the chance is that of drawing to exactly 12.
    played = by_tap(study(serve, rollouts=1).run(executor))["finesse 2"]
    assert played.method == "exact"
    assert played.rally.p == pytest.approx(to_twelve(2, serve.players[serve.server].deck))


def to_twelve(total, deck):
    if total >= 12 or not deck:
        return total == 12
    rests = {card: without(deck, card) for card in deck}
    return sum(deck.count(c) * to_twelve(total + c, rest) for c, rest in rests.items()) / len(deck)


def test_a_move_into_a_forced_hit_is_lost_and_the_hit_is_shown(executor):
    position = given((SAMPLES / "advanced-doubles.rally").read_text())
    states = [step.state for step in position.line.since(0)[:771]]
    found = WhatIf(position.game, states, played="move m5", rollouts=4).run(executor)
    played = by_tap(found)["move m5"]
    assert (played.method, played.rally.high, played.close) == ("exact", 0, False)
    assert found.why.reply[0] == "S2 move m5"
    assert found.why.sentence.startswith("If you move S2 to m5, North ")
    assert "HITs you; better is to " in found.why.sentence
    end = when(Position(position.game, position.line.back_to(770)), ";".join(found.why.reply))
    assert (end.rally.winner, end.rally.reason) == ("N", "hit")


def test_answers_sharpen_and_only_the_last_is_finished(executor):
    answers = list(study(given(DICE.format("2 2 5 5")), rollouts=120).sharpen(executor))
    assert [answer.finished for answer in answers] == [False] * (len(answers) - 1) + [True]
    first, last = answers[0].options[0], answers[-1].options[0]
    assert (first.method, first.hinted, last.method) == ("evaluator", True, "rollouts")
    assert last.rally.high - last.rally.low < first.rally.high - first.rally.low
    assert all(answer.why and answer.verdict for answer in answers)


def test_a_caller_who_stops_reading_leaves_no_work_behind():
    class Counting(ThreadPoolExecutor):
        def submit(self, *job):
            futures.append(super().submit(*job))
            return futures[-1]

    futures = []
    with Counting(1) as executor:
        answers = study(given(DICE.format("2 2 5 5")), rollouts=2000).sharpen(executor)
        for _ in range(3):
            assert not next(answers).finished
            assert all(future.done() for future in futures)


def test_the_dice_that_the_other_side_paid_are_a_clue(executor):
    def chance(paid, clued):
        position = given(f"""
            game: dice-tennis
            dice: 5
            * roll 1 2 3 4 5; S keep; * roll 1 3 4 5 6; N keep; S stand 3; N stand 2
            S hit 3; * land 4; N hit 4 from 3 pay {paid}; * land 2
        """)
        taps = [step.tap for step in position.line.since(1)] if clued else ()
        return study(position, taps=taps, rollouts=200).run(executor).options[0].rally.p

    assert chance(1, clued=False) == chance(6, clued=False)
    assert chance(1, clued=True) != chance(6, clued=True)


def test_the_other_sides_secret_taps_are_no_clue(executor):
    def answer(first, thrown):
        position = given(f"""
            game: dice-tennis
            dice: 3
            * roll 1 3 4; S keep; * roll {first}; N reroll {thrown}; * roll {thrown}; N keep
        """)
        return study(position, taps=[step.tap for step in position.line.since(1)]).run(executor)

    assert answer("1 1 2", "1") == answer("4 6 6", "6")


def test_taps_that_do_not_match_the_states_are_refused():
    with pytest.raises(Refusal, match="taps between them, not 1"):
        study(given(DICE.format("2 2 5 5")), taps=["keep"])
