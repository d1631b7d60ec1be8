"""What holds of every log, over seeded random play in every mode of both games."""

from random import Random

import pytest

from rallylog_engine import CHANCE, Log
from rallylog_engine.events import Drawn, LuckGiven, Origin
from rallylog_replay import Archive, audit, line_of, read_archive, write_archive, write_record
from tests.support.desk import MODES, Desk, random_tap

pytestmark = [pytest.mark.parametrize("seed", range(4)), pytest.mark.parametrize("mode", MODES)]


def played(mode, seed, undo_rate=0.1):
    desk = Desk.of_mode(mode, seed=seed).play(Random(seed), undo_rate=undo_rate)
    assert desk.now.result
    return desk


def waiting_steps(desk):
    """The steps after which a seat is to tap."""
    return [s.number for s in desk.now.line.since(0) if s.state.next not in (CHANCE, None)]


def taps_after(desk, step):
    return [tap for by, tap in desk.steps[step:] if by != CHANCE]


def outcomes(desk):
    return [match.event.body for match in desk.log if type(match.event.body) is Drawn]


def test_undo_restores_the_exact_position_and_the_same_draw_repeats(mode, seed):
    desk, rng = Desk.of_mode(mode, seed=seed), Random(seed)
    history = []
    while not desk.now.result:
        before, step = desk.state, desk.now.line.number
        tap = random_tap(rng, desk.legal, desk.now.setup.game.aims(before))
        desk.tap(tap)
        history.append((before, step, tap))
        after, steps = desk.state, desk.steps

        count = rng.randint(1, min(3, len(history)))
        desk.do("ann", "undo", count)
        assert (desk.state, desk.now.line.number) == history[-count][:2]
        desk.tap(*[tap for _, _, tap in history[-count:]])
        assert (desk.state, desk.steps) == (after, steps)


def test_a_key_has_one_outcome_whatever_is_played_after_an_undo(mode, seed):
    desk, rng = played(mode, seed), Random(seed)
    for _ in range(4):
        desk.do("ann", "undo", rng.randint(1, len(taps_after(desk, 0))))
        desk.play(rng)
    keys = {drawn.key for drawn in outcomes(desk)}
    assert len(set(outcomes(desk))) == len(keys) < len(outcomes(desk))


def test_the_stored_bytes_fold_to_the_same_positions(mode, seed):
    desk = played(mode, seed)
    again = Log(desk.log.entries())
    assert [(m.event, m.hash, m.line.state) for m in again] == [
        (m.event, m.hash, m.line.state) for m in desk.log
    ]


def test_an_archive_exported_and_imported_is_the_same(mode, seed):
    desk = played(mode, seed)
    data = write_archive(desk.log)
    assert list(read_archive(data).entries()) == list(desk.log.entries())
    verdict = audit(Archive(data))
    assert (verdict.ok, verdict.draws_checked) == (True, len(outcomes(desk)))


def test_a_record_exported_and_imported_is_the_same(mode, seed):
    for desk in (played(mode, seed), Desk.of_mode(mode, seed=seed).play(Random(seed), taps=9)):
        if not desk.now.result:
            desk.do("ann", "resign")
        record = write_record(line_of(desk.now))
        again = Desk.of_record(record, seed="another")
        assert (again.steps, again.state) == (desk.steps, desk.state)
        assert again.now.result == desk.now.result
        assert write_record(line_of(again.now)) == record


def test_a_same_branch_with_the_same_taps_repeats_its_parent(mode, seed):
    parent = played(mode, seed)
    step = Random(seed).randrange(len(parent.steps))
    for _generation in range(2):
        branch = parent.branch(f"child of {parent.seed.text}", step=step)
        assert branch.now.created.origin == Origin(
            parent.now.id, parent.now.seq, parent.now.hash, step
        )
        for tap in taps_after(parent, step):
            branch.tap(tap)
        assert (branch.steps, branch.state) == (parent.steps, parent.state)
        parent, step = branch, step // 2


def test_a_same_branch_gets_the_parents_cards_on_any_other_line(mode, seed):
    parent, rng = played(mode, seed), Random(seed)
    known = {drawn.key: drawn.outcome for drawn in outcomes(parent)}
    branch = parent.branch("another", step=0).play(rng)
    shared = [drawn for drawn in outcomes(branch) if drawn.key in known]
    assert shared
    assert all(drawn.outcome == known[drawn.key] for drawn in shared)
    assert audit(Archive(write_archive(branch.log))).ok


def test_a_fresh_branch_is_given_no_later_luck_and_draws_from_its_own_seed(mode, seed):
    parent = played(mode, seed)
    step = waiting_steps(parent)[3]
    branch = parent.branch("another", step=step, luck="fresh")
    assert branch.steps == parent.steps[:step]
    given = [m.event.body.outcomes for m in branch.log if type(m.event.body) is LuckGiven]
    assert sorted(o for each in given for o in each.values()) == sorted(
        tap for by, tap in parent.steps[:step] if by == CHANCE
    )
    branch.play(Random(seed))
    game = branch.now.setup.game
    later = [s for s in branch.now.line.since(step + 1) if s.by == CHANCE]
    assert later
    assert all(s.tap == branch.seed.outcome(game.draw(s.previous.state)) for s in later)


def test_a_branch_at_a_seq_reaches_what_was_undone(mode, seed):
    desk = played(mode, seed)
    seq, steps, state = desk.now.seq, desk.steps, desk.state
    desk.do("ann", "undo", len(taps_after(desk, 0)))
    assert len(desk.branch("now").steps) < len(steps)
    branch = desk.branch("then", seq=seq)
    assert (branch.steps, branch.state) == (steps, state)
    assert branch.now.created.origin.hash == desk.log.at(seq).hash

    # The undone draws are still the parent's luck.
    replayed = desk.branch("again")
    replayed.tap(*[tap for by, tap in steps if by != CHANCE])
    assert replayed.steps == steps
