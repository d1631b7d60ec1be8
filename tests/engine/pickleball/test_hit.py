import pytest

from rallylog_engine import Rally
from tests.support.records import given, mid_rally, refusal, when

AIMS = {"aim left", "aim straight", "aim right"}


def singles(ball="f4", **fields):
    return mid_rally(ball, **{"S": "f5", "N": "k13"} | fields)


def doubles(ball="f4", **fields):
    return mid_rally(ball, **{"S1": "f5", "S2": "k4", "N1": "b13", "N2": "m13"} | fields)


# The Starter and the Controller


def test_the_starter_plays_from_their_hand_and_the_controller_draws_from_their_deck():
    played = when(doubles(finesse="2 3", power="5 9"), "S1 finesse 2")
    assert (played.next, played.options("pawn")) == ("S2", set())
    after = when(played, "S2 draw; * power 5")
    assert (after.players["S1"].hand, after.players["S1"].deck) == ((3,), (5, 9))
    assert (after.players["S2"].hand, after.players["S2"].deck) == ((2, 3), (9,))


def test_the_controller_waits_for_the_starter():
    assert refusal(doubles(), "S2 draw") == (
        "It is not the turn of S2. S1 is to play a Finesse card or pass."
    )


def test_seat_1_is_starter_first_and_a_serve_swaps_no_roles():
    served = given("""
        game: pickleball
        format: doubles

        S2 stand n1; S1 stand c4; N1 stand e11; N2 stand k12
        S2 pass; S2 draw; * power 9; S2 hold; S2 move n1; S1 move c4
    """)
    assert (served.next, served.starters) == ("N1", {"S": "S1", "N": "N1"})


@pytest.mark.parametrize("stroke", ["dink c8", "aim straight", "aim left"])
def test_a_sides_roles_swap_when_it_strikes(stroke):
    after = when(doubles(), f"S1 finesse 4; S2 hold; S2 pawn S1; S1 {stroke}")
    assert after.starters == {"S": "S2", "N": "N1"}


def test_roles_carry_over_a_rally_and_swap_for_a_fault_but_not_for_a_miss():
    fault = when(doubles(), "S1 finesse A; S2 hold; S2 pawn S1; S1 aim straight")
    assert (fault.rally, fault.starters["S"]) == (Rally("N", "net"), "S2")
    miss = when(doubles("b2"), "S1 finesse A; S2 hold")
    assert (miss.rally, miss.starters["S"]) == (Rally("N", "missed"), "S1")


def test_a_hit_needs_at_least_one_card():
    passed = when(singles(), "S pass")
    assert passed.legal == {"draw"}
    assert refusal(passed, "S hold") == "A shot needs at least one card, and none was played."


def test_a_hit_takes_at_most_one_power_card():
    drawn = when(singles(), "S finesse 2; S draw; * power 5")
    assert drawn.legal == AIMS
    assert refusal(drawn, "S draw") == "A hit takes at most one Power card. S is to aim the shot."


# The shot card


def test_the_shot_card_is_advanced():
    assert refusal(singles(), "S shot lob") == "Shot cards are used only in the Advanced game."


def test_the_shot_card_starts_flat_and_turns_at_most_once_before_the_finesse_card():
    before = singles(level="advanced")
    assert before.options("shot") == {"lob"}
    assert refusal(before, "S shot flat") == "S's shot card already shows flat."
    assert refusal(when(before, "S shot lob"), "S shot flat") == (
        "The shot card can be turned only once a hit."
    )
    assert refusal(when(before, "S finesse 2"), "S shot lob") == (
        "Only the Starter turns the shot card, before their Finesse card, and not to serve."
    )


def test_the_shot_card_stays_as_it_was_left_between_rallies():
    missed = when(singles(level="advanced"), "S shot lob; S finesse A; S hold")
    served = when(missed, "N stand e14; S stand f5; * wind 0; N pass; N draw; * power 9; N hold")
    assert when(served, "N move e14").options("shot") == {"flat"}


@pytest.mark.parametrize(("shows_lob", "ball"), [("S1", "f11"), ("S2", "f14")])
def test_the_starters_card_decides_the_shot_and_a_lob_costs_3(shows_lob, ball):
    before = doubles(level="advanced", shot_cards={shows_lob: "lob"})
    aiming = when(before, "S1 pass; S2 draw; * power 10; S2 pawn S1")
    assert aiming.paths["aim straight"][-1] == ball


def test_a_lob_costs_3_of_the_reach_too():
    lob = when(singles(S="f7", level="advanced"), "S shot lob")
    assert when(lob, "S finesse 5; S hold").rally == Rally("N", "missed")
    assert when(lob, "S pass; S draw; * power 6").legal == AIMS


# Fatigue


def test_fatigue_needs_an_empty_hand_or_deck():
    assert refusal(singles(), "S fatigue") == (
        "Fatigue needs an empty hand, and S's still has cards."
    )
    assert refusal(when(singles(), "S pass"), "S fatigue") == (
        "Fatigue needs an empty deck, and S's still has cards."
    )


def test_with_an_empty_hand_fatigue_replaces_finesse_and_is_a_choice():
    empty = singles(shots=2, hands={"S": ""})
    assert empty.legal == {"fatigue", "pass"}
    assert empty.wanted == "S is to tap `fatigue` or pass, with an empty hand."
    assert refusal(empty, "S finesse 2") == "S's hand is empty: tap `fatigue` or `pass`."
    assert when(empty, "S pass; S draw; * power 8").paths["aim straight"][-1] == "f12"


def test_after_the_starters_fatigue_the_controller_can_only_hold():
    tired = when(singles(hands={"S": ""}), "S fatigue")
    assert tired.legal == {"hold"}
    assert tired.wanted == "S is to hold, after the Starter's `fatigue`."
    only_hold = "After the Starter's `fatigue` the total is 5: tap `hold`."
    assert refusal(tired, "S draw") == refusal(tired, "S fatigue") == only_hold
    assert when(tired, "S hold").paths["aim straight"][-1] == "f9"


def test_with_an_empty_deck_fatigue_replaces_draw_and_the_finesse_card_stays_spent():
    before = singles(hands={"S": "2 3"}, decks={"S": ""})
    assert when(before, "S pass").legal == {"fatigue"}
    assert when(before, "S pass").wanted == "S is to tap `fatigue`, with an empty deck."
    played = when(before, "S finesse 2")
    assert played.legal == {"fatigue", "hold"}
    assert played.wanted == "S is to tap `fatigue` or hold, with an empty deck."
    tired = when(played, "S fatigue")
    assert (tired.paths["aim straight"][-1], tired.players["S"].hand) == ("f9", (3,))


def test_a_fatigued_shot_is_flat_whatever_the_shot_card_shows():
    lob = when(singles(level="advanced", hands={"S": ""}), "S shot lob")
    after = when(lob, "S fatigue; S hold; S aim straight")
    assert (str(after.ball), after.rally, after.players["S"].shows_lob) == ("f9", None, True)


# Reach


def test_a_pawn_reaches_as_many_king_steps_as_the_total_and_moves_to_the_ball():
    before = singles(S="i7")
    assert when(before, "S finesse 2; S hold").rally == Rally("N", "missed")
    reached = when(before, "S finesse 3; S hold")
    assert (reached.rally, reached.pawn("S")) == (None, "f4")


def test_the_controller_picks_a_pawn_in_reach_and_its_owner_hits():
    picking = when(doubles(), "S1 finesse 5; S2 hold")
    assert (picking.next, picking.legal) == ("S2", {"pawn S1", "pawn S2"})
    picked = when(picking, "S2 pawn S1")
    assert (picked.next, picked.pawn("S1"), picked.pawn("S2")) == ("S1", "f4", "k4")


def test_the_controller_taps_the_pawn_even_when_only_one_can_reach():
    picking = when(doubles(S1="m4"), "S1 finesse 5; S2 hold")
    assert picking.legal == {"pawn S2"}
    assert refusal(picking, "S2 pawn S1") == "S1 is 7 from the ball and the total is 5."
    assert refusal(picking, "S2 pawn N1") == "The pawn must be S1 or S2."


def test_a_pawn_does_not_block_its_partners_way():
    picking = when(doubles(S1="g5", S2="h6"), "S1 finesse 2; S2 hold")
    assert picking.legal == {"pawn S1", "pawn S2"}


def test_only_a_pawn_that_stands_on_the_ball_can_hit_it():
    picking = when(doubles(), "S1 finesse 5; S2 bounce f5; S2 hold")
    assert picking.legal == {"pawn S1"}
    assert refusal(picking, "S2 pawn S2") == "S1 stands on the ball, so only S1 can hit it."


def test_a_total_below_0_reaches_nothing_and_a_total_of_0_does_not_move_the_ball():
    on_ball = when(singles(level="advanced"), "S bounce f5; S shot lob")
    assert when(on_ball, "S finesse 2; S hold").rally == Rally("N", "missed")
    assert when(on_ball, "S finesse 3; S hold; S aim left").rally == Rally("N", "net")


# Aim, dinks and faults


def test_the_ball_moves_the_total_straight_or_at_45_degrees():
    aiming = when(singles("f5", S="f6"), "S finesse 2; S draw; * power 3")
    assert aiming.paths == {
        "aim left": ("e6", "d7", "c8", "b9", "a10"),
        "aim straight": ("f6", "f7", "f8", "f9", "f10"),
        "aim right": ("g6", "h7", "i8", "j9", "k10"),
    }


def test_norths_left_is_east():
    aiming = when(singles("f9", N="f10"), "N finesse 3; N hold")
    assert aiming.paths["aim left"] == ("g8", "h7", "i6")
    assert aiming.paths["aim right"] == ("e8", "d7", "c6")


def test_a_total_of_4_or_less_may_be_placed_anywhere_in_the_other_kitchen():
    aiming = when(singles(), "S finesse A; S hold")
    assert aiming.legal == AIMS | {f"dink {file}8" for file in "bcdefghijk"}
    assert aiming.paths["dink k8"] == ("k8",)
    assert str(when(aiming, "S dink k8").ball) == "k8"
    for square in ("a8", "f9", "f7"):
        assert refusal(aiming, f"S dink {square}") == (
            "A dink is placed in the other kitchen, on b8 to k8."
        )


def test_a_total_of_5_is_no_dink():
    assert "dink f8" in when(singles(), "S finesse 4; S hold").legal
    assert refusal(when(singles(), "S finesse 5; S hold"), "S dink f8") == (
        "A dink needs a total of 4 or less, and the total is 5."
    )


def test_in_range_a_dink_goes_no_further_than_the_total():
    aiming = when(singles("f6", dink="in-range"), "S finesse 2; S hold")
    assert aiming.options("dink") == {"d8", "e8", "f8", "g8", "h8"}
    assert refusal(aiming, "S dink c8") == (
        "With `dink: in-range`, c8 is 3 from the ball and the total is 2."
    )


def test_a_lob_is_never_a_dink():
    aiming = when(singles(level="advanced"), "S shot lob; S finesse 4; S hold")
    assert refusal(aiming, "S dink f8") == "A lob is never a dink."


@pytest.mark.parametrize(
    ("ball", "card", "total", "aim", "fault"),
    [
        ("f4", "flat", 3, "straight", "net"),
        ("f4", "flat", 4, "straight", None),
        ("f4", "flat", 9, "straight", None),
        ("f4", "flat", 10, "straight", "out"),
        ("f4", "flat", 4, "left", None),
        ("f4", "flat", 5, "left", "out"),
        ("f4", "flat", 5, "right", None),
        ("f4", "flat", 6, "right", "out"),
        ("f4", "lob", 9, "straight", "smashed"),
        ("f4", "lob", 10, "straight", None),
        ("c4", "flat", 3, "left", "net"),  # Wide as well.
        ("f4", "lob", 8, "left", "out"),  # Short as well.
    ],
)
def test_the_first_fault_that_applies_loses_the_rally(ball, card, total, aim, fault):
    before = singles(ball, level="advanced", shot_cards={"S": card})
    after = when(before, f"S pass; S draw; * power {total}; S aim {aim}")
    assert after.rally == (Rally("N", fault) if fault else None)


@pytest.mark.parametrize("square", ["f10", "f14"])
def test_a_ball_that_ends_out_is_out_whoever_stands_in_the_way(square):
    after = when(singles(N=square), "S pass; S draw; * power 10; S aim straight")
    assert after.rally == Rally("N", "out")


# BOUNCE


def test_bounce_moves_the_ball_to_a_neighbour_and_puts_a_token_there():
    before = singles()
    assert before.options("bounce") == {"e3", "f3", "g3", "e4", "g4", "e5", "f5", "g5"}
    for square in ("f4", "f6"):
        assert refusal(before, f"S bounce {square}") == (
            "BOUNCE moves the ball exactly one square from f4."
        )
    after = when(before, "S bounce e3")
    assert (str(after.ball), list(map(str, after.tokens)), after.next) == ("e3", ["e3"], "S")


def test_bounce_stays_in_the_callers_half_apron_included():
    before = singles("b7")
    assert before.options("bounce") == {"a7", "a6", "b6", "c6", "c7"}
    assert refusal(before, "S bounce b8") == "b8 is not in S's half, ranks 1 to 7."


def test_bounce_may_land_on_a_pawn_or_a_token_and_is_never_a_hit():
    after = when(singles(tokens="f5"), "S bounce f5")
    assert (str(after.ball), after.rally, after.next) == ("f5", None, "S")


@pytest.mark.parametrize(("shots", "name"), [(1, "serve"), (2, "return")])
def test_no_bounce_on_the_first_two_shots(shots, name):
    sentence = f"BOUNCE cannot be called on the {name}."
    assert refusal(singles("g4", shots=shots, N="f13"), "S bounce f3") == sentence
    assert refusal(doubles("j5", shots=shots), "S1 bounce j4") == sentence


def test_the_third_shot_may_be_bounced():
    assert "bounce f3" in singles(shots=3).legal


def test_no_bounce_on_a_ball_that_lies_on_a_token():
    sentence = "BOUNCE cannot be called on a ball that lies on a token, as it does on f4."
    assert refusal(singles(tokens="f4"), "S bounce f3") == sentence
    assert refusal(when(singles("e4"), "S bounce f4"), "S bounce f3") == sentence


def test_in_singles_bounce_comes_before_the_finesse_card():
    assert refusal(when(singles(), "S finesse 2"), "S bounce f3") == (
        "In singles BOUNCE is called before the Finesse card."
    )


def test_in_doubles_the_controller_calls_bounce_even_after_fatigue():
    before = doubles(hands={"S1": ""})
    assert refusal(before, "S1 bounce f3") == (
        "In doubles the Controller calls BOUNCE, after the Starter's card."
    )
    assert when(before, "S1 fatigue; S2 bounce f3").legal == {"hold"}


# Earned Aces


def test_bounce_earns_the_last_hitter_an_ace_when_the_rally_ends():
    bounced = when(doubles(hitter="N2"), "S1 finesse A; S2 bounce f3")
    assert bounced.players["N2"].aces == 0
    ended = when(bounced, "S2 hold")
    aces = {seat: player.aces for seat, player in ended.players.items()}
    assert aces == {"S1": 0, "S2": 0, "N1": 0, "N2": 1}


def test_each_bounce_earns_an_ace_and_none_can_be_played_in_the_same_rally():
    back = when(singles(N="f9"), "S bounce f5; S finesse A; S hold; S dink e8; S move f5")
    assert refusal(back, "N ace") == (
        "An Ace earned from a BOUNCE is handed out only when the rally ends."
    )
    again = when(back, "N finesse A; N hold; N dink b7; N move e8; S bounce b6")
    assert when(again, "S finesse A; S hold").players["N"].aces == 2


def test_an_earned_ace_is_played_once_as_a_finesse_card_worth_1():
    assert refusal(singles(), "S ace") == "S has no earned Ace. An A in hand is `finesse A`."
    before = singles(aces={"S": 1}, hands={"S": "2"})
    assert refusal(before, "S finesse A") == (
        "S has no A in hand, only 2. An earned Ace is played with `ace`."
    )
    after = when(before, "S ace; S draw; * power 6")
    assert after.paths["aim straight"][-1] == "f11"
    assert (after.players["S"].aces, after.players["S"].hand) == (0, (2,))


def test_an_earned_ace_is_the_shots_one_finesse_card():
    played = when(singles(aces={"S": 2}), "S ace")
    assert played.legal == {"draw", "hold"}
    assert refusal(played, "S ace") == (
        "A shot takes at most one Finesse card, before any Power card. "
        "S is to draw a Power card or hold."
    )


def test_an_earned_ace_does_not_hold_up_fatigue():
    assert singles(shots=2, aces={"S": 1}, hands={"S": ""}).legal == {"fatigue", "ace", "pass"}


def test_an_earned_ace_may_be_served():
    side_out = when(singles(), "S bounce f3; S finesse A; S hold; N stand e14; S stand b2")
    assert str(when(side_out, "N ace; N draw; * power 7; N hold").ball) == "h6"
