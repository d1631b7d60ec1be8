import pytest

from rallylog_engine import IllegalTap, Setup, UnreadableTap

SETUP = Setup.of("dice-tennis", {"dice": "2"})
read = SETUP.game.read


@pytest.mark.parametrize(
    "tap",
    [
        *("roll 1 4 4", "reroll 6", "keep", "stand 3"),
        *("hit 4", "hit 1 from 2 pay 3 5", "land 6", "miss"),
    ],
)
def test_canonical_notation_reads_as_itself(tap):
    assert read(tap) == tap


@pytest.mark.parametrize(
    ("typed", "tap"),
    [
        ("  KEEP ", "keep"),
        ("roll 4 1 4", "roll 1 4 4"),
        ("reroll 6,2, 2", "reroll 2 2 6"),
        ("roll 531", "roll 1 3 5"),
        ("stand3", "stand 3"),
        ("Hit 1 from 2, pay 5 3", "hit 1 from 2 pay 3 5"),
    ],
)
def test_reading_forgives_spelling_and_sorts_faces(typed, tap):
    assert read(typed) == tap


HIT = ": `hit` takes a face from 1 to 6, as in `hit 4` or `hit 1 from 2 pay 3 5`."


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("kepe", " of this game. Did you mean `keep`?"),
        ("keep 3", ": `keep` takes nothing more."),
        ("roll 1 7", ": `roll` takes faces from 1 to 6, as in `roll 1 4 4`."),
        ("roll ? ?", ": `roll` takes faces from 1 to 6, as in `roll 1 4 4`."),
        ("reroll", ": `reroll` takes faces from 1 to 6, as in `reroll 1 4 4`."),
        ("stand 0", ": `stand` takes a square from 1 to 6."),
        ("land 1 2", ": `land` takes a square from 1 to 6."),
        ("hit", HIT),
        ("hit 1 from 2", HIT),
        ("hit 1 pay 3", HIT),
    ],
)
def test_an_unreadable_tap_is_refused_with_what_would_be_read(typed, why):
    with pytest.raises(UnreadableTap) as refused:
        read(typed)
    assert refused.value.message == f"'{typed}' is not a tap{why}"


@pytest.mark.parametrize("step", ["roll 2 1", "roll 12", "roll 1 2 7", "land 1 2", ""])
def test_apply_takes_only_an_outcome_in_canonical_form(step):
    with pytest.raises(IllegalTap) as refused:
        SETUP.game.apply(SETUP.start().state, step)
    assert refused.value.legal == ()
