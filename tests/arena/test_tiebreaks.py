from tests.arena.paper import new_ledger, play, rows_of


def buchholz(ledger):
    return {name: row.tiebreaks["buchholz"] for name, row in rows_of(ledger).items()}


def test_a_bye_counts_as_ones_own_points_up_to_half_of_all_that_can_be_won():
    ledger = play(new_ledger(5, "swiss"))
    assert ledger.sheets[0] == ((0, 2), (3, 1), (4, None))
    points = [rows_of(ledger)[f"P{number}"].points for number in range(1, 6)]
    for each, own in enumerate(points):
        rivals = [a if b == each else b for _, _, (a, b) in ledger.pairings() if each in (a, b)]
        worths = [min(own, 1.5) if rival is None else points[rival] for rival in rivals]
        assert buchholz(ledger)[f"P{each + 1}"] == sum(worths)


def test_with_several_games_a_bye_is_worth_them_all():
    rows = rows_of(play(new_ledger(3, "swiss", games=2), rounds=1))
    assert (rows["P3"].points, *rows["P3"].tiebreaks.values()) == (2, 1, 2, 0)


def test_the_rounds_after_a_withdrawal_are_draws_for_the_opponents_tie_breaks():
    ledger = play(new_ledger(4, "swiss"), rounds=1)  # P1 beats P3, and P2 beats P4.
    ledger.withdraw(2)
    play(ledger)  # P1 beats P2, and P4 has a bye.
    assert buchholz(ledger) == {"P1": 0.5 + 1, "P2": 1 + 2, "P3": 2 + 0, "P4": 1 + 1}
    ledger.has_fide_tiebreaks = False
    assert buchholz(ledger) == {"P1": 0 + 1, "P2": 1 + 2, "P3": 2, "P4": 1}


def test_a_walkover_counts_as_ones_own_points_up_to_the_opponents():
    ledger = play(new_ledger(4, "swiss"), rounds=1, absent=[0])  # P3 is given the game.
    play(ledger)  # P2 beats P3, and P1 beats P4.
    assert buchholz(ledger) == {"P1": 1 + 0, "P2": 0 + 1, "P3": 1 + 2, "P4": 2 + 1}


def test_only_those_whom_the_seed_parts_are_marked():
    ledger = play(new_ledger(4, "knockout"))
    assert [row.by_seed for row in rows_of(ledger).values()] == [False, False, True, True]
