import pytest

from rallylog_engine import Rally, Score
from tests.support.records import given, mid_rally, refusal, when


def new_game(**settings):
    return given("game: pickleball\n" + "\n".join(f"{k}: {v}" for k, v in settings.items()))


def ready(**settings):
    return when(new_game(**settings), "S stand h1; N stand f11")


def test_south_serves_first_from_the_right_corner_included():
    start = new_game()
    assert start.next == "S"
    assert start.options("stand") == {"g1", "h1", "i1", "j1", "k1", "l1"}
    assert refusal(start, "S stand f1") == (
        "S's score is even, so the server stands on their right: g1 to l1."
    )
    assert refusal(start, "S stand h2") == "The server stands behind the baseline, on g1 to l1."


def test_on_an_odd_score_the_server_stands_on_the_left():
    one_up = when(ready(), "S finesse 2; S draw; * power 10")
    assert one_up.options("stand") == {"a1", "b1", "c1", "d1", "e1", "f1"}
    assert refusal(one_up, "S stand g1") == (
        "S's score is odd, so the server stands on their left: a1 to f1."
    )


@pytest.mark.parametrize(
    ("score", "spots"),
    [({"S": 1, "N": 0}, "a14 b14 c14 d14"), ({"S": 0, "N": 1}, "e14 f14 g14 h14")],
)
def test_norths_right_is_west_and_only_the_servers_score_counts(score, spots):
    rally = mid_rally("e12", shots=3, S="e4", N="a8", width=6, score=score)
    side_out = when(rally, "N finesse 5; N hold; N aim straight; N move e12; S finesse A; S hold")
    assert side_out.options("stand") == set(spots.split())


def test_in_doubles_server_2_stands_then_the_partner_then_the_receivers():
    position = new_game(format="doubles")
    order = []
    for square in ("n1", "c7", "a8", "n14"):
        order.append(position.next)
        position = when(position, f"{position.next} stand {square}")
    assert order == ["S2", "S1", "N1", "N2"]
    assert position.next == "S2"


def test_the_others_stand_on_any_free_square_of_their_half():
    partner = when(new_game(format="doubles"), "S2 stand n1")
    half = {f"{file}{rank}" for file in "abcdefghijklmn" for rank in range(1, 8)}
    assert partner.options("stand") == half - {"n1"}
    assert refusal(partner, "S1 stand n1") == "S2 is standing on n1."
    assert refusal(partner, "S1 stand c8") == "c8 is not in S's half, ranks 1 to 7."
    receiver = when(partner, "S1 stand c7")
    assert refusal(receiver, "N1 stand c7") == "c7 is not in N's half, ranks 8 to 14."
    assert refusal(receiver, "N1 stand o9") == "o9 is off the board, which runs from a1 to n14."


def test_wind_is_drawn_only_in_the_advanced_game():
    assert ready().next == "S"
    windy = ready(level="advanced")
    assert windy.next == "*"
    assert windy.game.draw(windy.state).pool == ("-2", "-1", "-1", "0", "0", "+1", "+1", "+2")
    assert refusal(windy, "* wind +3") == (
        "There is no +3 left in the Wind deck, only -2 -1 -1 0 0 +1 +1 +2."
    )
    assert refusal(windy, "S pass") == "It is not the turn of S. A Wind card is drawn next."


def test_the_server_plays_one_finesse_card_or_passes():
    before = ready(finesse="A 3 3")
    assert before.legal == {"finesse A", "finesse 3", "pass"}
    assert refusal(before, "S finesse 4") == "S has no 4 in hand, only A 3 3."
    assert refusal(before, "S draw") == (
        "That cannot be played now. S is to play a Finesse card for the serve, or pass."
    )
    assert refusal(when(before, "S finesse 3"), "S finesse 3") == (
        "A shot takes at most one Finesse card, before any Power card. "
        "S is to draw a Power card for the serve, or hold."
    )


def test_in_doubles_the_server_alone_plays_and_draws():
    after = given("""
        game: pickleball
        format: doubles
        finesse: 2 3
        power: 6 7

        S2 stand n1; S1 stand c4; N1 stand c12; N2 stand k12
        S2 finesse 2; S2 draw; * power 6; S2 hold
    """)
    assert (after.players["S2"].hand, after.players["S2"].deck) == ((3,), (7,))
    assert (after.players["S1"].hand, after.players["S1"].deck) == ((2, 3), (6, 7))


def test_hold_needs_a_card_played_or_drawn():
    passed = when(ready(), "S pass")
    assert passed.legal == {"draw"}
    assert passed.wanted == "S is to draw a Power card, since no Finesse card was played."
    assert refusal(passed, "S hold") == "A shot needs at least one card, and none was played."
    assert when(passed, "S draw; * power 2").legal == {"draw", "hold"}
    assert when(ready(), "S finesse 2").legal == {"draw", "hold"}


def test_the_server_draws_any_number_of_cards_and_an_a_counts_1():
    drawn = when(ready(), "S finesse A; S draw; * power A; S draw; * power 3; S draw; * power 4")
    assert str(when(drawn, "S hold").ball) == "e10"


def test_a_draw_takes_one_of_the_cards_that_are_left():
    drawing = when(ready(power="2 2 3 9"), "S pass; S draw; * power 3; S draw")
    assert drawing.game.draw(drawing.state).pool == ("2", "2", "9")
    assert refusal(drawing, "* power 3") == "There is no 3 left in S's deck, only 2 2 9."
    assert drawing.wanted == "A card is drawn next from S's deck."


def test_with_an_empty_deck_fatigue_serves_a_5_at_once():
    empty = when(
        ready(level="advanced", power="9", wind="+3"), "* wind +3; S finesse 4; S draw; * power 9"
    )
    assert empty.legal == {"fatigue", "hold"}
    assert refusal(empty, "S draw") == "S's deck is empty: `fatigue` replaces `draw`."
    served = when(empty, "S fatigue")
    assert (str(served.ball), served.rally) == ("e9", None)


def test_cards_that_total_12_are_an_ace_at_once():
    after = when(ready(), "S finesse 5; S draw; * power 7")
    assert (after.rally, after.score) == (Rally("S", "ace"), Score(1, 0))


def test_wind_does_not_count_toward_an_ace():
    windy = when(ready(level="advanced"), "* wind +2")
    assert when(windy, "S finesse 2; S draw; * power 10").rally == Rally("S", "ace")
    long = when(windy, "S pass; S draw; * power 10; S hold")
    assert (str(long.ball), long.rally) == ("e13", None)


def test_a_headwind_can_save_a_total_above_12():
    after = when(ready(level="advanced"), "* wind -2; S finesse 4; S draw; * power 10; S hold")
    assert (str(after.ball), after.rally) == ("e13", None)


@pytest.mark.parametrize(("finesse", "power"), [("A", "6"), ("3", "10")])
def test_a_serve_of_7_or_13_is_a_fault(finesse, power):
    after = when(ready(), f"S finesse {finesse}; S draw; * power {power}; S hold")
    assert (after.rally, after.score) == (Rally("N", "serve-fault"), Score(0, 0))


@pytest.mark.parametrize(
    ("serve", "width", "spot", "ball"),
    [
        ("mirror", 10, "g1", "f9"),
        ("mirror", 10, "k1", "b9"),
        ("mirror", 10, "l1", "b9"),
        ("mirror", 6, "f1", "c9"),
        ("mirror", 8, "j1", "b9"),
        ("mirror", 12, "i1", "f9"),
        ("diagonal", 12, "n1", "f9"),
        ("diagonal", 12, "j1", "b9"),
    ],
)
def test_where_a_serve_of_8_lands(serve, width, spot, ball):
    start = new_game(serve=serve, width=width)
    after = when(start, f"S stand {spot}; N stand a14; S pass; S draw; * power 8; S hold")
    assert (str(after.ball), after.rally) == (ball, None)


@pytest.mark.parametrize(("serve", "ball"), [("mirror", "m5"), ("diagonal", "j5")])
def test_north_serves_south_and_across(serve, ball):
    side_out = when(ready(serve=serve, width=12), "S finesse A; S hold")
    after = when(side_out, "N stand a14; S stand a1; N pass; N draw; * power 9; N hold")
    assert str(after.ball) == ball


@pytest.mark.parametrize("spot", ["h1", "i1"])
def test_a_diagonal_serve_that_lands_wide_is_a_fault(spot):
    start = new_game(serve="diagonal")
    after = when(start, f"S stand {spot}; N stand f11; S pass; S draw; * power 8; S hold")
    assert after.rally == Rally("N", "serve-fault")


def test_a_serve_that_lands_on_a_receiver_is_a_hit():
    after = when(new_game(), "S stand g1; N stand f11; S pass; S draw; * power 10; S hold")
    assert after.rally == Rally("S", "hit")


def test_a_shot_card_plays_no_part_in_a_serve():
    rally = mid_rally("f4", S="f5", N="a14", level="advanced", shot_cards={"S": "lob"})
    won = when(rally, "S finesse A; S draw; * power 10; S aim straight; S move f4")
    windy = when(won, "N finesse A; N hold; S stand e1; N stand f11; * wind 0")
    assert refusal(windy, "S shot flat") == (
        "Only the Starter turns the shot card, before their Finesse card, and not to serve."
    )
    assert str(when(windy, "S pass; S draw; * power 8; S hold").ball) == "h9"


def test_wind_plays_no_part_in_any_other_shot():
    served = when(ready(level="advanced"), "* wind +2; S pass; S draw; * power 8; S hold")
    returned = when(served, "S move h1; N pass; N draw; * power 7; N aim straight")
    assert (str(served.ball), str(returned.ball)) == ("e11", "e4")
