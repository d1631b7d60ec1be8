from collections import Counter
from random import Random

import pytest

from rallylog_arena.tournaments.core.history import history_of, points_in
from rallylog_arena.tournaments.core.toolkit import Entrant, is_finished, next_sheet
from rallylog_engine import Refusal
from tests.arena.paper import better_seed, by_chance, new_ledger, play, rows_of, sides_of

TOKENS = {"played": "01", "walkover": "-+", "bye": " U", "absent": "Z"}


def by_py4swiss(ledger):
    """Gives the next sheet, or None if no pairing is legal. No round is said to be the last."""
    pytest.importorskip("py4swiss", reason="py4swiss has no build for this platform.")
    from py4swiss.engines import DutchEngine
    from py4swiss.engines.common import PairingError
    from py4swiss.trf import ParsedTrf
    from py4swiss.trf.codes import PlayerCode
    from py4swiss.trf.results import RoundResult
    from py4swiss.trf.sections import PlayerSection, XSection

    def result(outing):
        token = TOKENS[outing.kind][outing.points]
        if outing.opponent is None:
            return RoundResult(id=0, color="-", result=token)
        return RoundResult(id=outing.opponent + 1, color="bw"[outing.is_south], result=token)

    players = [
        PlayerSection(
            code=next(iter(PlayerCode)),
            starting_number=number,
            rank=number,
            points_times_ten=10 * points_in(outings),
            results=[*map(result, outings)],
        )
        for number, outings in enumerate(history_of(ledger), 1)
    ]
    options = XSection(number_of_rounds=99, zeroed_ids={each + 1 for each in ledger.withdrawn})
    try:
        pairs = DutchEngine.generate_pairings(ParsedTrf(player_sections=players, x_section=options))
    except PairingError:
        return None
    return tuple((pair.white - 1, pair.black - 1 if pair.black else None) for pair in pairs)


def rounds_of_a_troubled_event(count, seed, rounds):
    """Yields the ledger before each round. Some do not come, leave, return or enter late."""
    rng, ledger = Random(seed), new_ledger(count, "swiss", rounds=rounds)
    winner = by_chance(seed)
    for _ in range(rounds):
        yield ledger
        play(ledger, winner, 1, absent=[each for each in ledger.field if rng.random() < 0.04])
        match rng.randrange(8):
            case 0 if len(ledger.field) > 3:
                ledger.withdraw(rng.choice(ledger.field))
            case 1:
                ledger.enter(Entrant("Late"))
            case 2 if ledger.withdrawn:
                ledger.let_back_in(min(ledger.withdrawn))


@pytest.mark.parametrize("count", [*range(4, 16), 21])
def test_every_round_is_the_one_that_py4swiss_draws(count):
    compared = 0
    for ledger in rounds_of_a_troubled_event(count, seed=count, rounds=6):
        if expected := by_py4swiss(ledger):
            assert next_sheet(ledger) == expected
            compared += 1
    assert compared >= 3


def meetings(ledger):
    return Counter(frozenset(pairing) for _, _, pairing in ledger.pairings())


@pytest.mark.parametrize("games", [1, 2, 3])
@pytest.mark.parametrize("count", [*range(2, 12), 16])
def test_sides_are_shared_and_no_pairing_or_bye_is_repeated(count, games):
    for winner in (better_seed, by_chance(count)):
        ledger = play(new_ledger(count, "swiss", games), winner)
        assert set(meetings(ledger).values()) == {1}
        for sides in sides_of(ledger):
            assert "SSS" not in sides
            assert "NNN" not in sides
            assert abs(sides.count("S") - sides.count("N")) <= 2
        boards = (count + 1) // 2
        points = sum(row.points for row in rows_of(ledger).values())
        assert points == len(ledger.sheets) * games * boards


def test_boards_alternate_in_round_one_whoever_has_withdrawn():
    assert next_sheet(new_ledger(8, "swiss")) == ((0, 4), (5, 1), (2, 6), (7, 3))
    ledger = new_ledger(8, "swiss")
    ledger.withdraw(1)
    assert next_sheet(ledger) == ((0, 4), (5, 2), (3, 6), (7, None))


@pytest.mark.parametrize("games", [1, 2])
@pytest.mark.parametrize("count", range(2, 9))
def test_with_no_legal_pairing_left_every_round_is_still_played(count, games):
    ledger = play(new_ledger(count, "swiss", games, rounds=count + 3), by_chance(count))
    assert len(ledger.sheets) == count + 3
    for sheet in ledger.sheets:
        assert sorted(e for pairing in sheet for e in pairing if e is not None) == ledger.field


def test_four_entrants_all_meet_before_any_meet_again():
    for seed in range(8):
        ledger = play(new_ledger(4, "swiss", rounds=6), by_chance(seed), rounds=3)
        assert [*meetings(ledger).values()] == [1] * 6
        assert [*meetings(play(ledger, by_chance(seed))).values()] == [2] * 6


def test_only_a_swiss_can_be_given_another_round():
    ledger = play(new_ledger(8, "swiss"))
    assert is_finished(ledger)
    ledger.add_round()
    assert not is_finished(ledger)
    assert len(play(ledger).sheets) == 4
    with pytest.raises(Refusal, match="Only a Swiss"):
        new_ledger(8, "knockout").add_round()
