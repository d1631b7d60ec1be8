import pytest

from rallylog_engine import IllegalTap, Setup, UnreadableTap

SETUP = Setup.of("pickleball")
read = SETUP.game.read


@pytest.mark.parametrize(
    "tap",
    [
        *("stand h1", "move n14", "bounce a7", "dink c8", "finesse A", "finesse 10", "power 2"),
        *("wind -5", "wind 0", "wind +2", "shot lob", "shot flat", "pawn S1", "volley N"),
        *("aim left", "aim straight", "aim right", "ace", "pass", "draw", "hold", "fatigue"),
        *("let", "hit", "allow", "flip", "take"),
    ],
)
def test_canonical_notation_reads_as_itself(tap):
    assert read(tap) == tap


@pytest.mark.parametrize(
    ("typed", "tap"),
    [
        ("  STAND \t H1 ", "stand h1"),
        ("move h 7", "move h7"),
        ("finesse4", "finesse 4"),
        ("finesse a", "finesse A"),
        ("finesse 1", "finesse A"),
        ("power ace", "power A"),
        ("wind 1", "wind +1"),
        ("wind -0", "wind 0"),
        ("wind \N{MINUS SIGN}2", "wind -2"),
        ("pawn s 2", "pawn S2"),
    ],
)
def test_reading_forgives_spelling(typed, tap):
    assert read(typed) == tap


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("", " of this game."),
        ("fineese 4", " of this game. Did you mean `finesse`?"),
        ("draw 2", ": nothing follows `draw`."),
        ("stand", ": `stand` takes a square such as h7."),
        ("move 7h", ": `move` takes a square such as h7."),
        ("finesse 11", ": `finesse` takes a card, A or 2 to 10."),
        ("wind +6", ": `wind` takes a Wind card, -5 to +5."),
        ("shot high", ": `shot` takes lob or flat."),
        ("aim up", ": `aim` takes left, straight or right."),
        ("pawn S3", ": `pawn` takes S, N, S1, S2, N1 or N2."),
    ],
)
def test_an_unreadable_tap_is_refused_with_what_would_be_read(typed, why):
    with pytest.raises(UnreadableTap) as refused:
        read(typed)
    assert refused.value.message == f"'{typed}' is not a tap{why}"


@pytest.mark.parametrize("step", ["stand z99", "stand H1", "stand", "hold", ""])
def test_apply_takes_only_a_legal_tap_in_canonical_form_and_lists_those(step):
    with pytest.raises(IllegalTap) as refused:
        SETUP.game.apply(SETUP.start().state, step)
    assert set(refused.value.legal) == {f"stand {file}1" for file in "ghijkl"}
