from collections import Counter

import pytest

from rallylog_engine import Rally, Refusal, Score, Setup
from rallylog_engine.dice_tennis import HIDDEN
from tests.support.records import given, refusal, when


def new_game(dice=3, points=6):
    return given(f"game: dice-tennis\ndice: {dice}\npoints: {points}")


def standing(south, south_on, north="1 2 3 4", north_on=3, points=6):
    """Both have kept four dice and stood."""
    rolled = when(new_game(4, points), f"* roll {south}; S keep; * roll {north}; N keep")
    return when(rolled, f"S stand {south_on}; N stand {north_on}")


def test_the_designers_example():
    lucy = given("""
        game: dice-tennis
        south: John
        north: Lucy

        * roll 1 2 2 3 4 5 6 6; S keep
        * roll 1 3 3 4 5 5 6 6; N keep
        S stand 2; N stand 4
        S hit 2; * land 1
    """)
    assert refusal(lucy, "N hit 1") == (
        "The meeple on 4 must first move to within one square of 1: `hit 1 from SQUARE pay FACES`."
    )
    after = when(lucy, "N hit 1 from 2 pay 3 5")
    assert (after.players["N"].meeple, after.players["N"].dice) == (2, (3, 4, 5, 6, 6))
    assert "hit 1 from 2 pay 6 6" in lucy.legal


# Settings


def test_the_defaults_are_6_points_and_8_dice():
    assert Setup.of("dice-tennis").settings == {"points": "6", "dice": "8"}


@pytest.mark.parametrize(("name", "most"), [("points", 99), ("dice", 10)])
def test_the_range_of_each_setting(name, most):
    for good in ("1", str(most)):
        assert Setup.of("dice-tennis", {name: good}).settings[name] == good
    for bad in ("0", str(most + 1)):
        with pytest.raises(Refusal) as refused:
            Setup.of("dice-tennis", {name: bad})
        assert refused.value.message == (
            f"The setting `{name}` must be a whole number from 1 to {most}, not '{bad}'."
        )


def test_there_are_no_situation_cards():
    with pytest.raises(Refusal) as refused:
        Setup.of("dice-tennis", situation={"name": "card"}).start()
    assert refused.value.message == "Dice tennis has no Situation cards."


# Roll


def test_south_rolls_all_their_dice_first():
    start = new_game()
    assert start.wanted == "A roll of 3 dice for S is next."
    assert refusal(start, "* roll 1 2") == "S rolls 3 dice here, not 2."


def test_each_die_is_fair():
    start = new_game(dice=2)
    draw = start.game.draw(start.state)
    assert Counter(map(draw.outcome, range(draw.size))) == {
        f"roll {low} {high}": 1 if low == high else 2
        for low in range(1, 7)
        for high in range(low, 7)
    }


def test_a_player_keeps_or_rerolls_any_of_the_dice_they_hold():
    rolled = when(new_game(), "* roll 2 2 5")
    assert rolled.legal == {
        *("keep", "reroll 2", "reroll 5", "reroll 2 2", "reroll 2 5", "reroll 2 2 5")
    }
    assert refusal(rolled, "S reroll 5 5") == "That needs 5 5, and S holds 2 2 5."


def test_a_reroll_replaces_just_those_dice():
    rerolling = when(new_game(), "* roll 2 2 5; S reroll 2")
    assert refusal(rerolling, "* roll 1 2 5") == "S rolls 1 die here, not 3."
    assert when(rerolling, "* roll 6").players["S"].dice == (2, 5, 6)


def test_a_die_that_was_kept_may_be_rerolled_later():
    assert "reroll 5" in when(new_game(), "* roll 2 2 5; S reroll 2 2; * roll 1 1").legal


def test_the_step_ends_with_keep_or_by_itself_after_the_second_reroll():
    once = when(new_game(), "* roll 2 2 5; S reroll 2; * roll 6")
    assert when(once, "S keep").wanted == "A roll of 3 dice for N is next."
    twice = when(once, "S reroll 6; * roll 1")
    assert twice.wanted == "A roll of 3 dice for N is next."
    assert refusal(when(twice, "* roll 1 2 3; N keep"), "S reroll 1") == (
        "Rolling ends with `keep` or the second reroll. S is to stand on a square from 1 to 6."
    )


# Stand


def test_the_first_player_stands_on_any_square_and_then_the_other():
    rolled = when(new_game(), "* roll 2 2 5; S keep; * roll 1 2 3; N keep")
    assert refusal(rolled, "S hit 2") == (
        "That cannot be played now. S is to stand on a square from 1 to 6."
    )
    other = when(rolled, "S stand 4")
    assert (rolled.next, other.next) == ("S", "N")
    assert rolled.options("stand") == other.options("stand") == set("123456")


# Hit


def test_the_first_hit_is_with_any_face_held():
    first = standing("2 3 4 4", south_on=3)
    assert (first.next, first.legal) == ("S", {"hit 2", "hit 3", "hit 4"})
    assert refusal(first, "S hit 1") == "That needs 1, and S holds 2 3 4 4."


def test_a_meeple_on_or_next_to_the_ball_hits_without_moving():
    first = standing("2 3 4 4", south_on=3)
    after = when(first, "S hit 4")
    assert (after.players["S"].meeple, after.players["S"].dice) == (3, (2, 3, 4))
    assert refusal(first, "S hit 4 from 4 pay 2") == (
        "The meeple on 3 reaches 4 and does not move: tap `hit 4`."
    )


def test_the_first_hit_too_must_be_reached():
    assert standing("5 5 5 5", south_on=2).legal == {
        "hit 5 from 4 pay 5 5",
        "hit 5 from 5 pay 5 5 5",
    }


def test_the_ball_lands_anywhere_and_the_die_stays_spent():
    thrown = when(standing("2 3 4 4", south_on=3), "S hit 2")
    assert thrown.game.draw(thrown.state).pool == ("1", "2", "3", "4", "5", "6")
    landed = when(thrown, "* land 4")
    assert (landed.next, landed.ball, landed.players["S"].dice) == ("N", 4, (3, 4, 4))
    assert landed.players["N"].dice == (1, 2, 3, 4)


def test_a_hit_spends_a_die_with_the_balls_face():
    ball_on_4 = when(standing("2 3 4 4", south_on=3), "S hit 2; * land 4")
    assert ball_on_4.legal == {"hit 4"}
    assert refusal(ball_on_4, "N hit 3") == "The ball is on 4, so only a 4 can hit it."


def test_a_meeple_moves_to_any_square_within_one_of_the_ball_for_one_other_die_a_square():
    far = when(standing("2 3 4 4", 3, north="1 1 3 6", north_on=1), "S hit 2; * land 3")
    assert far.legal == {
        "hit 3 from 2 pay 1",
        "hit 3 from 2 pay 6",
        "hit 3 from 3 pay 1 1",
        "hit 3 from 3 pay 1 6",
        "hit 3 from 4 pay 1 1 6",
    }
    assert refusal(far, "N hit 3 from 2 pay 3") == "That needs 3 3, and N holds 1 1 3 6."
    assert refusal(far, "N hit 3 from 3 pay 1") == "Moving from 1 to 3 costs 2 dice, not 1."
    assert refusal(far, "N hit 3 from 2 pay 1 1") == "Moving from 1 to 2 costs 1 die, not 2."
    assert refusal(far, "N hit 3 from 5 pay 1") == "Square 5 is not within one of the ball on 3."


@pytest.mark.parametrize(
    ("north", "north_on"),
    [
        pytest.param("1 2 3 4", 6, id="no die with the face"),
        pytest.param("1 2 3 6", 1, id="too few dice to get there"),
    ],
)
def test_a_player_with_no_legal_hit_misses_and_the_other_scores(north, north_on):
    stuck = when(standing("2 3 4 4", 3, north, north_on), "S hit 2; * land 6")
    assert stuck.legal == {"miss"}
    after = when(stuck, "N miss")
    assert (after.rally, after.score) == (Rally("S", "missed"), Score(1, 0))


def test_miss_is_legal_at_no_other_time():
    assert refusal(standing("2 3 4 4", south_on=3), "S miss") == (
        "`miss` is only for a player with no legal hit, and S has one."
    )


# The end of a round


def test_the_winner_is_first_in_a_round_that_starts_afresh():
    won = when(standing("6 6 6 6", south_on=1), "S miss")
    assert won.wanted == "A roll of 4 dice for N is next."
    assert (won.ball, won.players["S"].meeple, won.players["N"].meeple) == (None, None, None)
    again = when(won, "* roll 1 1 1 1; N keep; * roll 2 2 2 2; S keep; N stand 1; S stand 1")
    assert (again.next, again.legal, again.rally) == ("N", {"hit 1"}, None)


def test_the_first_to_reach_the_points_wins_with_no_need_for_a_lead():
    level = given("""
        game: dice-tennis
        dice: 1
        points: 2

        * roll 6; S keep; * roll 6; N keep; S stand 1; N stand 1; S miss
        * roll 6; N keep; * roll 6; S keep; N stand 1; S stand 1; N miss
    """)
    assert (level.score, level.winner) == (Score(1, 1), None)
    over = when(level, "* roll 6; S keep; * roll 6; N keep; S stand 1; N stand 1; S miss")
    assert (over.score, over.winner, over.next, over.legal) == (Score(1, 2), "N", None, set())


# Behind the screen


def test_rolls_and_rerolls_are_their_owners_secret_but_their_size_is_not():
    start = new_game()
    game, rolled = start.game, when(start, "* roll 2 2 5")
    assert game.secret_of(start.state, "roll 2 2 5") == "S"
    assert game.secret_of(rolled.state, "reroll 2 5") == "S"
    assert game.secret_of(when(rolled, "S keep").state, "roll 1 2 3") == "N"
    assert (game.masked("roll 2 2 5"), game.masked("reroll 2 5")) == ("roll ? ? ?", "reroll ? ?")


def test_a_hit_is_public_paid_dice_included():
    first = standing("1 2 3 5", south_on=2)
    assert first.game.secret_of(first.state, "hit 5 from 4 pay 1 2") is None


@pytest.mark.parametrize(
    ("seats", "south", "north"),
    [
        (["S"], (2, 3, 4), (HIDDEN,) * 4),
        (["N"], (HIDDEN,) * 3, (1, 2, 3, 4)),
        ([], (HIDDEN,) * 3, (HIDDEN,) * 4),
    ],
)
def test_others_see_only_how_many_dice_are_left(seats, south, north):
    after = when(standing("2 3 4 4", south_on=3), "S hit 4")
    seen = after.game.seen_by(after.state, seats)
    assert (seen.players["S"].dice, seen.players["N"].dice) == (south, north)
