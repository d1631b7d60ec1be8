"""What each built-in card advises is there to be played, and the obvious alternative fails."""

import pytest

from rallylog_engine import Rally, Refusal, Score
from rallylog_replay import built_in_card, built_in_cards
from rallylog_replay.analysis.advice import first_answer
from tests.support.records import given, refusal, when


def card(name):
    return given(f"game: pickleball\nsituation: {name}")


def chances(position):
    return {seat: str(chance) for seat, chance in position.shot.chances}


def every_draw(position):
    """The position after each card that the pending draw can give."""
    cards = sorted(set(position.game.draw(position.state).pool))
    assert cards
    return [when(position, f"* power {card}") for card in cards]


def test_the_deck_has_twelve_cards_in_teaching_order():
    assert list(built_in_cards()) == [
        *("third-shot-drop", "dink-rally", "put-away", "lob", "atp", "erne", "hit-duel"),
        *("bounce", "fatigue", "momentum", "return-of-serve", "caught-in-the-kitchen"),
    ]


@pytest.mark.parametrize("name", built_in_cards())
def test_a_card_is_doubles_at_love_all_with_south_to_decide(name):
    start = card(name)
    assert start.rules.doubles
    assert start.score == Score(0, 0)
    assert start.next in ("S1", "S2")
    assert built_in_card(name).title
    assert 0 < len(built_in_card(name).advice) <= 110


def test_a_name_may_be_spelt_loosely_and_a_wrong_one_gets_a_suggestion():
    assert built_in_card("Third shot_drop").name == "third-shot-drop"
    with pytest.raises(Refusal, match="Did you mean `erne`"):
        built_in_card("ernie")


def test_third_shot_drop():
    start = card("third-shot-drop")
    assert start.shots == 2
    soft = when(start, "S1 finesse 2; S2 hold; S2 pawn S1")
    assert soft.colors["dink g8"] == "green"
    assert chances(when(soft, "S1 dink g8")) == {}
    drive = when(start, "S1 finesse 5; S2 hold; S2 pawn S1")
    assert drive.colors == {"aim left": "gray", "aim straight": "yellow", "aim right": "yellow"}


def test_dink_rally():
    start = card("dink-rally")
    soft = when(start, "S1 finesse A; S2 hold; S2 pawn S1")
    assert soft.colors["dink m8"] == "green"
    assert chances(when(soft, "S1 dink m8")) == {}
    for total in (2, 3, 4, 5):
        push = when(start, f"S1 finesse {total}; S2 hold; S2 pawn S1")
        for direction in ("left", "straight", "right"):
            assert "put_away" in chances(when(push, f"S1 aim {direction}")).values()


def test_put_away():
    start = card("put-away")
    assert chances(start) == {"S1": "put_away"}
    assert start.players["S1"].pawn not in start.shot.path
    aiming = when(start, "S2 volley S1; S1 finesse A; S2 hold")
    assert aiming.colors["dink i8"] == "purple"
    assert when(aiming, "S1 dink i8").rally == Rally("S", "hit")
    assert when(start, "S2 let; S1 finesse 2; S2 hold").rally == Rally("N", "missed")


def test_lob():
    start = card("lob")
    for drawn in every_draw(when(start, "S1 shot lob; S1 finesse 5; S2 draw")):
        aiming = when(drawn, "S2 pawn S1")
        assert aiming.colors["aim straight"] == "blue"
        assert chances(when(aiming, "S1 aim straight")) == {}
    for drawn in every_draw(when(start, "S1 finesse 5; S2 draw")):
        assert set(when(drawn, "S2 pawn S1").colors.values()) == {"gray"}
    drive = when(start, "S1 finesse 5; S2 hold; S2 pawn S1; S1 aim straight")
    assert chances(drive) == {"N1": "put_away"}


def test_atp():
    aiming = when(card("atp"), "S1 finesse 5; S2 hold; S2 pawn S2")
    assert aiming.colors == {"aim left": "purple", "aim straight": "red", "aim right": "gray"}
    assert "l9" in aiming.paths["aim straight"]  # beside N2, where any other shot is put away
    assert chances(when(aiming, "S2 aim straight")) == {}
    assert chances(when(aiming, "S2 aim left")) == {"N2": "put_away"}


def test_erne():
    start = card("erne")
    assert chances(start) == {"S2": "erne"}
    volleyed = when(start, "S2 volley S2; S1 finesse 5; S2 hold")
    assert volleyed.colors["aim left"] == "red"
    late = when(start, "S2 let; S1 finesse 5; S2 hold; S2 pawn S2")
    assert chances(when(late, "S2 aim left")) == {"N2": "put_away"}


def test_hit_duel():
    start = card("hit-duel")
    called = when(start, "S2 volley S1; N1 hit")
    for flipped in every_draw(when(called, "S1 flip")):
        for answered in every_draw(when(flipped, "N1 flip")):
            assert (answered.rally, answered.next) == (None, "S1")
    assert when(called, "S1 take").rally == Rally("N", "hit")
    assert when(start, "S2 let").rally == Rally("N", "hit")


def test_bounce():
    five = when(card("bounce"), "S1 finesse 5")
    aiming = when(five, "S2 bounce d3; S2 hold; S2 pawn S1")
    assert aiming.colors["aim straight"] == "red"
    assert aiming.players["N1"].aces_due == 1
    for tap in ("hold", "fatigue"):
        assert when(five, f"S2 {tap}").rally == Rally("N", "missed")


def test_fatigue():
    start = card("fatigue")
    assert when(start, "S1 fatigue; S2 hold; S2 pawn S1").colors["aim straight"] == "red"
    for drawn in every_draw(when(start, "S1 pass; S2 draw")):
        assert drawn.rally == Rally("N", "missed")


def test_momentum():
    start = card("momentum")
    aiming = when(start, "S2 volley S2; S1 finesse 2; S2 hold")
    assert aiming.colors["dink h8"] == "green"
    dinked = when(aiming, "S2 dink h8")
    assert "kitchen" in refusal(dinked, "S2 move i7")
    stayed = when(dinked, "S2 move i6")
    assert "move f7" in stayed.legal  # the partner is free to go in
    drive = "N1 finesse 5; N2 hold; N2 pawn N2; N2 aim straight"
    assert chances(when(stayed, f"S1 move f6; {drive}")) == {"S2": "put_away"}


def test_return_of_serve():
    start = card("return-of-serve")
    aiming = when(start, "S1 finesse 5; S2 hold; S2 pawn S2")
    assert aiming.colors["aim straight"] == "purple"
    assert when(aiming, "S2 aim straight").rally == Rally("S", "hit")
    short = when(start, "S1 finesse 3; S2 hold; S2 pawn S2; S2 aim straight")
    assert short.rally == Rally("N", "net")


def test_caught_in_the_kitchen():
    aiming = when(card("caught-in-the-kitchen"), "S1 finesse A; S2 hold; S2 pawn S2")
    assert [tap for tap, color in aiming.colors.items() if color == "purple"] == ["dink e8"]
    assert when(aiming, "S2 dink e8").rally == Rally("S", "hit")
    assert when(aiming, "S2 aim straight").rally is None


ADVISED = {
    "third-shot-drop": "S1 finesse 2; S2 hold; S2 pawn S1; S1 dink g8",
    "dink-rally": "S1 finesse A; S2 hold; S2 pawn S1; S1 dink m8",
    "put-away": "S2 volley S1; S1 finesse A; S2 hold; S1 dink i8",
    "lob": "S1 shot lob; S1 finesse 5; S2 draw",
    "atp": "S1 finesse 5; S2 hold; S2 pawn S2; S2 aim straight",
    "erne": "S2 volley S2; S1 finesse 5; S2 hold; S2 aim left",
    "hit-duel": "S2 volley S1",
    "bounce": "S1 finesse 5; S2 bounce d3",
    "fatigue": "S1 fatigue",
    "momentum": "S2 volley S2; S1 finesse 2; S2 hold; S2 dink h8; S2 move i6",
    "return-of-serve": "S1 finesse 5; S2 hold; S2 pawn S2; S2 aim straight",
    "caught-in-the-kitchen": "S1 finesse A; S2 hold; S2 pawn S2; S2 dink e8",
}


def verdicts(name):
    """For each advised tap, whether the hint is that tap, is as good as it, or is better."""
    position, found = card(name), {}
    for step in ADVISED[name].split("; "):
        best, *others = first_answer(position.game, position.state).options
        tap = step.partition(" ")[2]
        is_close = any(option.tap == tap and option.close for option in others)
        found[step] = "same" if tap == best.tap else "as good" if is_close else f"not {best.tap}"
        position = when(position, step)
    return found


@pytest.mark.parametrize("name", built_in_cards())
def test_no_hint_is_better_than_a_cards_advice(name):
    assert set(verdicts(name).values()) <= {"same", "as good"}, verdicts(name)


@pytest.mark.parametrize(
    ("name", "named_taps"),
    [
        ("put-away", {"volley S1", "dink i8"}),
        ("return-of-serve", {"finesse 5", "aim straight"}),
        ("caught-in-the-kitchen", {"dink e8"}),
    ],
)
def test_the_hints_win_a_card_that_has_a_sure_win_with_the_taps_that_it_names(name, named_taps):
    position, hinted = card(name), set()
    while not position.rally:
        tap = first_answer(position.game, position.state).options[0].tap
        hinted.add(tap)
        position = when(position, f"{position.next} {tap}")
    assert position.rally == Rally("S", "hit")
    assert named_taps <= hinted
