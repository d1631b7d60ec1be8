import pytest

from rallylog_engine import Reason, Refusal, Setup
from tests.support.records import given


def settled(**settings):
    return Setup.of("pickleball", {k.replace("_", "-"): v for k, v in settings.items()}).settings


def refused(**settings):
    with pytest.raises(Refusal) as caught:
        settled(**settings)
    assert caught.value.reason is Reason.BAD_SETTING
    return caught.value.message


def test_the_defaults():
    assert settled() == {
        "level": "basic",
        "format": "singles",
        "points": "11",
        "finesse": "A A 2 2 3 3 4 4 5 5",
        "power": "A A 2 2 3 3 4 4 5 5 6 6 7 7 8 8 9 9 10 10",
        "wind": "-2 -1 -1 0 0 +1 +1 +2",
        "width": "10",
        "serve": "mirror",
        "dink": "anywhere",
        "stall": "8",
        "south-paddle": "orange",
        "north-paddle": "teal",
    }


@pytest.mark.parametrize(
    ("form", "seats"), [("singles", ("S", "N")), ("doubles", ("S1", "S2", "N1", "N2"))]
)
def test_the_format_gives_the_seats(form, seats):
    start = given(f"game: pickleball\nformat: {form}")
    assert start.game.seats(start.state) == seats


@pytest.mark.parametrize(
    ("settings", "width", "serve"),
    [
        ({"format": "doubles"}, "12", "diagonal"),
        ({"format": "doubles", "width": "8"}, "8", "mirror"),
        ({"format": "doubles", "serve": "mirror"}, "12", "mirror"),
        ({"serve": "diagonal"}, "12", "diagonal"),
        ({"width": "12"}, "12", "mirror"),
    ],
)
def test_width_and_serve_default_to_suit_each_other(settings, width, serve):
    full = settled(**settings)
    assert (full["width"], full["serve"]) == (width, serve)
    assert settled(**full) == full


def test_a_diagonal_serve_needs_width_12():
    assert refused(serve="diagonal", width="10") == (
        "The setting `serve` can be diagonal only at width 12, not 10."
    )


@pytest.mark.parametrize(
    ("settings", "south", "north"),
    [
        ({"south_paddle": "teal"}, "teal", "orange"),
        ({"north_paddle": "orange"}, "teal", "orange"),
        ({"south_paddle": "pink"}, "pink", "teal"),
        ({"south_paddle": "white", "north_paddle": "black"}, "white", "black"),
        ({"north_paddle": "navy"}, "orange", "navy"),
    ],
)
def test_paddles_swap_only_if_a_side_takes_the_others_default(settings, south, north):
    full = settled(**settings)
    assert (full["south-paddle"], full["north-paddle"]) == (south, north)


def test_paddles_differ():
    assert refused(south_paddle="pink", north_paddle="pink") == (
        "The setting `north-paddle` must differ from `south-paddle`: both are pink."
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [("points", "1"), ("points", "99"), ("stall", "2"), ("stall", "99"), ("width", "6")],
)
def test_the_ends_of_a_range_are_allowed(name, value):
    assert settled(**{name: value})[name] == value


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("level", "expert", "basic or advanced"),
        ("format", "triples", "singles or doubles"),
        ("points", "0", "a whole number from 1 to 99"),
        ("points", "100", "a whole number from 1 to 99"),
        ("stall", "1", "a whole number from 2 to 99"),
        ("stall", "100", "a whole number from 2 to 99"),
        ("width", "7", "6, 8, 10 or 12"),
        ("serve", "lob", "diagonal or mirror"),
        ("dink", "never", "anywhere or in-range"),
        ("south-paddle", "red", "orange, teal, pink, navy, white or black"),
        ("finesse", "", "1 to 60 cards with spaces between"),
        ("power", "2 J", "1 to 60 cards with spaces between, each a card, A or 2 to 10"),
        ("wind", "+6", "1 to 60 cards with spaces between, each a Wind card, -5 to +5"),
    ],
)
def test_a_bad_value_is_refused_with_what_is_allowed(name, value, allowed):
    assert refused(**{name: value}) == f"The setting `{name}` must be {allowed}, not '{value}'."


@pytest.mark.parametrize("name", ["finesse", "power"])
def test_a_pile_has_at_most_60_cards(name):
    assert settled(**{name: "2 " * 60})[name].split() == ["2"] * 60
    assert refused(**{name: "2 " * 61}).startswith(f"The setting `{name}` must be 1 to 60 cards")


def test_piles_are_stored_in_order_and_in_canonical_spelling():
    full = settled(finesse="10, ace, 3, 1", wind="5 \N{MINUS SIGN}5 0")
    assert (full["finesse"], full["wind"]) == ("A A 3 10", "-5 0 +5")


def test_a_misspelt_setting_is_refused():
    assert refused(widht="8") == "There is no setting 'widht'. Did you mean `width`?"


@pytest.mark.parametrize(
    "settings",
    [
        {"finesse": "3", "power": "4"},
        {"finesse": "7", "power": "7"},
        {"finesse": "4 4", "power": "A"},  # A serve takes one Finesse card only.
        {"finesse": "A", "power": "A", "wind": "+5"},  # Basic has no Wind.
        {"finesse": "5", "power": "5", "wind": "-5", "level": "advanced"},
    ],
)
def test_cards_with_which_no_serve_can_succeed_are_refused(settings):
    assert refused(**settings) == (
        "With these `finesse`, `power` and `wind` cards no serve could ever be good "
        "(8 to 12 with the Wind) or an Ace (exactly 12)."
    )


@pytest.mark.parametrize(
    ("finesse", "power", "wind"),
    [
        pytest.param("4", "4", "0", id="a total of 8"),
        pytest.param("7", "8", "-3", id="a total that the Wind shortens"),
        pytest.param("6", "6", "-5", id="only an Ace"),
        pytest.param("A", "A", "+3", id="only a fatigued 5 with the Wind"),
    ],
)
def test_one_way_to_serve_is_enough(finesse, power, wind):
    assert settled(level="advanced", finesse=finesse, power=power, wind=wind)["power"] == power
