"""How long an event takes."""

import pytest
from msgspec.structs import replace

from rallylog_arena.tournaments.core.toolkit import Terms, planned_minutes, planned_rounds
from rallylog_engine import Bank, Setup

# One game takes 11 points of 90 taps, at 3 seconds each, which is 50 minutes.
SINGLES = Terms("pickleball", 1, Setup.of("pickleball").settings, "swiss", 1, None, 60, 600)


def minutes(entrants=2, **changes):
    return planned_minutes(replace(SINGLES, **changes), entrants)


@pytest.mark.parametrize(
    ("format", "asked", "entrants", "rounds"),
    [
        ("round-robin", None, 7, 7),
        ("knockout", None, 9, 4),
        ("swiss", None, 8, 3),
        ("swiss", 5, 8, 5),
    ],
)
def test_the_format_and_the_field_decide_the_rounds(format, asked, entrants, rounds):
    assert planned_rounds(format, asked, entrants) == rounds


def test_it_follows_the_rounds_the_games_and_the_settings():
    assert (minutes(), minutes(rounds=3), minutes(games=2)) == (50, 150, 100)
    assert minutes(settings=Setup.of("pickleball", {"scoring": "rally"}).settings) == 15


def test_a_round_waits_for_its_slowest_pairing():
    assert minutes(2, rounds=1) < minutes(8, rounds=1) < minutes(64, rounds=1) < 100
    assert minutes(8, format="knockout") < minutes(8) < minutes(8, format="round-robin")
    assert minutes(3, format="knockout") == 100


def test_half_of_a_knockouts_pairings_of_two_games_need_a_third():
    assert minutes(format="knockout", games=2) == 125


def test_a_clock_shortens_a_game_but_never_lengthens_it():
    assert minutes(clock=Bank(600, 0)) == 20
    assert minutes(clock=Bank(600, 2)) == 30
    assert minutes(clock=1) == 15
    assert minutes(clock=Bank(3600, 30)) == minutes(clock=86_400) == 50
