import pytest

from rallylog_engine import Rally, Score
from tests.support.records import given, mid_rally, refusal, when


def shot(start, total, stroke, north, **fields):
    """South strikes from `start` with one Power card."""
    before = mid_rally(start, S=f"{start[0]}{int(start[1]) - 1}", N=north, **fields)
    return when(before, f"S pass; S draw; * power {total}; S {stroke}")


def stays(position):
    return when(position, f"S move {position.pawn('S')}")


def chance(*args, level="advanced", **fields):
    chances = shot(*args, level=level, **fields).shot.chances
    return chances[0][1] if chances else None


def drive(north, **fields):
    """From f4 to f12."""
    return stays(shot("f4", 8, "aim straight", north, **fields))


def doubles_drive(**fields):
    """S1 hits from f4 to f12."""
    before = mid_rally("f4", **{"S1": "f3", "S2": "g5", "N1": "f10", "N2": "k12"} | fields)
    return when(before, "S1 pass; S2 draw; * power 8; S2 pawn S1; S1 aim straight")


STAY = "S1 move f4; S2 move g5"


# Volley chances


@pytest.mark.parametrize("north", ["f9", "f10", "f12"])
def test_a_pawn_on_the_path_may_volley_or_let(north):
    assert drive(north).legal == {"volley N", "let"}


@pytest.mark.parametrize("north", ["g10", "f13"])
def test_a_pawn_off_the_path_may_not(north):
    assert refusal(drive(north), "N volley N") == (
        "There is no volley chance to take. N is to play a Finesse card or pass."
    )


def test_no_volley_from_the_kitchen():
    assert refusal(drive("f8"), "N volley N") == "N is in the kitchen, where no pawn can volley."


def test_the_serve_and_the_return_cannot_be_volleyed_but_shot_3_can():
    served = given("""
        game: pickleball

        S stand g1; N stand f9; S pass; S draw; * power 10; S hold; S move f3
    """)
    sentence = "The serve and the return cannot be volleyed."
    assert refusal(served, "N volley N") == sentence
    returned = when(served, "N pass; N draw; * power 9; N aim straight; N move f9")
    assert refusal(returned, "S volley S") == sentence
    third = when(returned, "S pass; S draw; * power 9; S aim straight; S move f2")
    assert third.legal == {"volley N", "let"}


def test_a_lob_cannot_be_volleyed():
    lob = shot("f4", 10, "aim straight", "f9", level="advanced", shot_cards={"S": "lob"})
    assert refusal(stays(lob), "N volley N") == "A lob cannot be volleyed."


@pytest.mark.parametrize(
    ("north", "expected"),
    [
        ("e9", "put_away"),
        ("f9", "put_away"),
        ("g9", "put_away"),
        ("h9", None),
        ("g10", None),
        ("f10", "plain"),
    ],
)
def test_a_put_away_is_within_one_file_of_a_pawn_on_the_kitchen_line(north, expected):
    assert chance("f4", 8, "aim straight", north) == expected


def test_a_put_away_needs_the_ball_to_reach_the_kitchen_line():
    assert chance("f4", 4, "aim straight", "f9") is None


@pytest.mark.parametrize(("width", "files"), [(6, "bcfg"), (8, "bchi"), (10, "bcjk"), (12, "bclm")])
def test_an_erne_takes_the_kitchen_square_in_front_on_an_edge_file(width, files):
    court = "bcdefghijklm"[:width]
    chances = {file: chance("d4", 2, f"dink {file}8", f"{file}9", width=width) for file in court}
    assert chances == dict.fromkeys(court) | dict.fromkeys(files, "erne")


@pytest.mark.parametrize("north", ["b9", "c10"])
def test_an_erne_needs_the_pawn_right_behind_that_square(north):
    assert chance("f4", 2, "dink c8", north) is None


def test_a_put_away_comes_before_an_erne():
    assert chance("f5", 3, "aim left", "c9") == "erne"
    assert chance("f5", 4, "aim left", "c9") == "put_away"


@pytest.mark.parametrize("start", ["b6", "c7", "j7", "k6"])
def test_an_atp_cannot_be_volleyed(start):
    atp = shot(start, 5, "aim straight", f"{start[0]}9", level="advanced")
    assert refusal(stays(atp), "N volley N") == (
        "An ATP goes around the post and cannot be volleyed."
    )


@pytest.mark.parametrize(
    ("start", "stroke", "north"),
    [("c5", "aim straight", "c9"), ("d6", "aim straight", "d9"), ("c6", "aim right", "f9")],
)
def test_an_atp_starts_near_the_net_on_an_edge_file_and_ends_on_it(start, stroke, north):
    assert chance(start, 5, stroke, north) == "put_away"


def test_a_placed_dink_can_be_an_atp():
    assert chance("c6", 2, "dink c8", "c9") is None
    assert chance("b6", 2, "dink c8", "c9") == "erne"


def test_basic_has_no_put_away_erne_or_atp():
    assert chance("f4", 8, "aim straight", "g9", level="basic") is None
    assert chance("f4", 2, "dink c8", "c9", level="basic") is None
    assert chance("c6", 5, "aim straight", "c9", level="basic") == "plain"


# HIT


def test_a_ball_that_ends_on_a_pawn_with_no_chance_is_a_hit():
    hit = Rally("S", "hit")
    assert shot("f4", 2, "dink d8", "d8").rally == hit
    assert shot("g4", 8, "aim straight", "g12", shots=1).rally == hit
    assert shot("c6", 5, "aim straight", "c11", level="advanced").rally == hit
    lob = shot("f4", 10, "aim straight", "f11", level="advanced", shot_cards={"S": "lob"})
    assert lob.rally == hit


def test_a_partners_chance_puts_off_the_hit():
    before = mid_rally("f4", S1="f3", S2="g5", N1="c8", N2="c9", level="advanced")
    deciding = when(before, f"S1 finesse 2; S2 hold; S2 pawn S1; S1 dink c8; {STAY}")
    assert deciding.legal == {"volley N2", "let"}
    assert when(deciding, "N2 let").rally == Rally("S", "hit")


def test_after_let_a_ball_on_the_pawn_is_a_hit_and_any_other_is_played_where_it_lies():
    assert when(drive("f12"), "N let").rally == Rally("S", "hit")
    let = when(drive("f10"), "N let")
    assert (let.rally, str(let.ball), let.next) == (None, "f12", "N")
    assert refusal(let, "N volley N") == (
        "The choice to volley or let has been made. N is to play a Finesse card or pass."
    )


# Stalemate


def tired(north="g9", **fields):
    before = mid_rally("f4", S="f5", N=north, hands={"S": "", "N": ""}, **fields)
    return when(before, "S fatigue; S hold; S aim straight")


def test_both_sides_fatigued_shots_in_a_row_make_a_stalemate():
    second = when(tired(stall=3), "S move g4; N fatigue; N hold; N aim straight")
    assert second.rally is None
    third = when(second, "N move g9; S fatigue; S hold; S aim straight")
    assert (third.rally, third.score, third.next) == (Rally(None, "stalemate"), Score(0, 0), "S")


def test_a_shot_with_cards_starts_the_count_again():
    fresh = when(tired(stall=2), "S move g4; N pass; N draw; * power 5; N aim straight")
    assert when(fresh, "N move g9; S fatigue; S hold; S aim straight").rally is None


def test_a_fatigued_serve_counts_toward_a_stalemate():
    served = given("""
        game: pickleball
        level: advanced
        finesse: 2
        power: A
        wind: +3
        stall: 2

        S stand g1; N stand f10; * wind +3
        S pass; S draw; * power A; S fatigue
    """)
    # Piles are refilled before a serve, so a fatigued return can never follow: read the count.
    assert served.fatigued_shots == 1


def test_a_hit_or_a_fault_comes_before_a_stalemate():
    before = mid_rally("f3", S="f5", N="f8", hands={"S": ""}, stall=2, fatigued_shots=1)
    assert when(before, "S fatigue; S hold; S aim straight").rally == Rally("S", "hit")
    assert when(before, "S fatigue; S hold; S aim left").rally == Rally("N", "out")


def test_a_stalemate_comes_before_a_volley():
    assert tired("f9", stall=2, fatigued_shots=1).rally == Rally(None, "stalemate")


# The moves


def test_the_hitter_moves_up_to_2_within_their_half_or_stays():
    moving = shot("b6", 5, "aim straight", "k13")
    assert moving.options("move") == {f"{file}{rank}" for file in "abcd" for rank in (4, 5, 6, 7)}
    assert refusal(moving, "S move e6") == (
        "e6 is 3 squares from S on b6. Move at most 2, or tap `move b6` to stay."
    )
    assert refusal(moving, "S move b8") == "b8 is not in S's half, ranks 1 to 7."
    assert when(moving, "S move d7").pawn("S") == "d7"


def test_in_doubles_the_hitter_moves_and_then_the_partner_each_to_a_free_square():
    moving = doubles_drive()
    assert refusal(moving, "S1 move g5") == "S2 is standing on g5."
    partner = when(moving, "S1 move h4")
    assert refusal(partner, "S2 move h4") == "S1 is standing on h4."
    assert when(partner, "S2 move f4").pawn("S2") == "f4"


def test_momentum_keeps_a_volleyer_out_of_the_kitchen_only_in_the_advanced_game():
    volley = "N pass; N draw; * power 6; N aim straight"
    advanced = when(drive("f9", level="advanced"), f"N volley N; {volley}")
    assert refusal(advanced, "N move f8") == (
        "Momentum: N volleyed, so cannot move into the kitchen."
    )
    assert "move f8" in when(drive("f9"), f"N volley N; {volley}").legal


def test_momentum_binds_neither_the_partner_nor_a_pawn_that_did_not_volley():
    assert "move f7" in shot("f5", 6, "aim straight", "k13", level="advanced").legal
    volleyed = when(doubles_drive(N1="f9", N2="k9", level="advanced"), f"{STAY}; N2 volley N1")
    assert "move k8" in when(volleyed, "N1 finesse 2; N2 hold; N1 dink h7; N1 move f9").legal


# The volley


def test_the_receiving_controller_chooses_among_the_pawns_with_a_chance():
    assert when(doubles_drive(N2="f11"), STAY).legal == {"volley N1", "volley N2", "let"}
    deciding = when(doubles_drive(), STAY)
    assert deciding.next == "N2"
    assert refusal(deciding, "N2 volley N2") == "N2 has no volley chance on this shot, only N1."


def test_a_volley_is_hit_by_that_pawn_from_its_own_square_with_no_pawn_tap():
    volleyed = when(doubles_drive(N1="g9", N2="h9", level="advanced"), f"{STAY}; N2 volley N1")
    aiming = when(volleyed, "N1 finesse 3; N2 hold")
    assert (aiming.next, aiming.paths["aim straight"]) == ("N1", ("g8", "g7", "g6"))


def test_no_bounce_in_a_volley():
    assert refusal(when(drive("f10"), "N volley N"), "N bounce f9") == (
        "BOUNCE cannot be called in a volley."
    )


# The HIT duel


def duel(**fields):
    return when(drive("f10", level="advanced", **fields), "N volley N")


def test_only_a_plain_volley_in_the_advanced_game_can_be_challenged():
    assert (duel().next, duel().legal) == ("S", {"hit", "allow"})
    basic, put_away = drive("f10"), drive("f9", level="advanced")
    erne = stays(shot("f4", 2, "dink c8", "c9", level="advanced"))
    for deciding in (basic, put_away, erne):
        assert when(deciding, "N volley N").wanted == "N is to play a Finesse card or pass."


@pytest.mark.parametrize("steps", ["S allow", "S hit; N flip; * power 2; S allow"])
def test_allow_lets_the_volley_go_on(steps):
    after = when(duel(), steps)
    assert (after.rally, str(after.ball)) == (None, "f10")
    assert after.wanted == "N is to play a Finesse card or pass."


def test_take_loses_the_rally():
    called = when(duel(), "S hit")
    assert called.legal == {"flip", "take"}
    assert when(called, "N take").rally == Rally("S", "hit")


@pytest.mark.parametrize(
    ("volleyer", "hitter", "wins"),
    [
        ("6", "7", True),
        ("7", "7", False),
        ("7", "6", False),
        ("10", "A", True),
        ("A", "10", False),
        ("A", "A", False),
    ],
)
def test_the_hitter_needs_a_strictly_higher_card_and_an_a_is_high(volleyer, hitter, wins):
    replying = when(duel(), f"S hit; N flip; * power {volleyer}")
    assert replying.wanted == f"S is to flip a card to beat {volleyer}, or allow the volley."
    after = when(replying, f"S flip; * power {hitter}")
    assert after.rally == (Rally("S", "hit") if wins else None)


def test_the_duellists_are_the_two_pawns_owners_and_discard_from_their_own_decks():
    deciding = when(doubles_drive(level="advanced", power="2 5 8"), STAY)
    after = when(deciding, "N2 volley N1; S1 hit; N1 flip; * power 5; S1 flip; * power 2")
    decks = {seat: player.deck for seat, player in after.players.items()}
    assert decks == {"S1": (5, 8), "S2": (2, 5), "N1": (2, 8), "N2": (2, 5, 8)}


def test_flip_needs_a_card_and_hit_does_not():
    answering = when(duel(decks={"N": ""}), "S hit")
    assert answering.legal == {"take"}
    assert refusal(answering, "N flip") == "A flip needs a card, and N's deck is empty."
    replying = when(duel(decks={"S": "8"}), "S hit; N flip; * power 2")
    assert replying.legal == {"allow"}
    assert refusal(replying, "S flip") == "A flip needs a card, and S's deck is empty."
