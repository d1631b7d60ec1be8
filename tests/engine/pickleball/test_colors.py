import pytest

from tests.support.records import mid_rally, when


def colors(north, total, card="flat", **fields):
    """Of South's shots from f4."""
    before = mid_rally("f4", S="f5", N=north, level="advanced", shot_cards={"S": card}, **fields)
    return when(before, f"S pass; S draw; * power {total}").colors


@pytest.mark.parametrize(
    ("north", "total", "card", "color"),
    [
        pytest.param("k13", 3, "flat", "gray", id="net"),
        pytest.param("f9", 10, "flat", "gray", id="out, past a put-away"),
        pytest.param("f10", 9, "lob", "gray", id="smashed, on a pawn"),
        pytest.param("g9", 8, "flat", "purple", id="put-away"),
        pytest.param("f10", 8, "flat", "yellow", id="plain volley"),
        pytest.param("f12", 8, "flat", "yellow", id="on a pawn that can volley"),
        pytest.param("f8", 4, "flat", "purple", id="dink on a pawn"),
        pytest.param("f11", 10, "lob", "purple", id="lob on a pawn"),
        pytest.param("f9", 10, "lob", "blue", id="lob over a pawn"),
        pytest.param("k13", 4, "flat", "green", id="aimed dink"),
        pytest.param("k13", 5, "flat", "red", id="drive"),
        pytest.param("f8", 8, "flat", "red", id="drive past a pawn in the kitchen"),
    ],
)
def test_a_shot_takes_the_first_color_that_applies(north, total, card, color):
    assert colors(north, total, card)["aim straight"] == color


def test_every_aim_and_dink_has_a_color_and_an_erne_is_yellow():
    assert colors("c9", 4, width=6) == {
        "aim left": "green",
        "aim straight": "green",
        "aim right": "gray",
        "dink b8": "green",
        "dink c8": "yellow",
        "dink d8": "green",
        "dink e8": "green",
        "dink f8": "green",
        "dink g8": "green",
    }


def test_a_return_offers_no_volley_so_is_never_yellow():
    drawing = when(mid_rally("g4", shots=1, S="g5", N="g12"), "S pass; S draw")
    assert when(drawing, "* power 9").colors["aim straight"] == "red"
    assert when(drawing, "* power 8").colors["aim straight"] == "purple"


@pytest.mark.parametrize(
    ("n1", "n2", "total", "color"),
    [
        pytest.param("f10", "g9", 8, "purple", id="a put-away before a plain volley"),
        pytest.param("b8", "b9", 4, "yellow", id="an Erne before a ball on the partner"),
    ],
)
def test_in_doubles_both_pawns_count(n1, n2, total, color):
    before = mid_rally("f4", S1="f5", S2="k4", N1=n1, N2=n2, level="advanced")
    aiming = when(before, f"S1 pass; S2 draw; * power {total}; S2 pawn S1")
    assert aiming.colors["aim straight" if total == 8 else "dink b8"] == color


def test_no_other_tap_has_a_color():
    assert mid_rally("f4", S="f5", N="f10").colors == {}
