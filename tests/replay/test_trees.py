from random import Random

import pytest

from rallylog.v1 import tree_pb2
from rallylog_engine import Reason, Refusal, Result
from rallylog_replay import read_record, trees
from rallylog_replay.toolkit import (
    MAX_DEPTH,
    MAX_NOTE,
    START,
    Tree,
    node_id,
    tree_from_message,
    tree_message,
    write_tree,
)

RECORD = "game: dice-tennis\ndice: 3\n* roll 2 4 4; S keep; * roll 1 3 6; N keep; S stand 4\n"
NOTES = ["", "good", "two\n\nparagraphs", "(a; b) # c", "# x", "é 決勝", "south: Ann"]
NOTES += ["rally 1: S wins, missed, S 1 N 0", "a\n\\Rally 1: S wins, missed, S 1 N 0"]


@pytest.fixture
def tree():
    return read_record(RECORD).tree


def steps(nodes):
    return [node.step for node in nodes]


def reason_of(edit, *arguments):
    with pytest.raises(Refusal) as refusal:
        edit(*arguments)
    return refusal.value.reason


def test_an_id_is_the_fnv_hash_of_the_parent_and_the_step(tree):
    assert node_id("", "") == "af63a24c860189fe"  # FNV-1a of "/"
    first, second = tree.main_line()[1:3]
    assert (first.parent, second.id) == (START, node_id(first.id, "S keep"))


def test_steps_are_spelled_as_export_does_and_added_once(tree):
    fork = tree.main_line()[4].id
    varied, id = tree.with_steps(fork, ["s: STAND2", "N stand 3"])
    assert steps(varied.path(id)[-3:]) == ["N keep", "S stand 2", "N stand 3"]
    assert steps(varied.children(fork)) == ["S stand 4", "S stand 2"]
    assert varied[id].line.state.next == "S"
    assert varied.with_steps(fork, ["S stand 2", "N stand 3"]) == (varied, id)
    assert (len(tree), len(varied)) == (6, 8)


def test_promoting_and_removing(tree):
    old = tree.main_line()[-1]
    varied, id = tree.with_steps(old.parent, ["S stand 2", "N stand 3"])
    promoted = varied.promoted(id)
    assert promoted.main_line()[-1].id == id
    assert steps(promoted.children(old.parent)) == ["S stand 2", "S stand 4"]
    assert promoted.without(varied[id].parent) == tree
    assert promoted.promoted(old.id) == varied


def test_a_result_holds_only_while_the_main_line_ends_where_it_did():
    tree = read_record(RECORD + "result: N wins by resignation").tree
    longer, id = tree.with_steps(tree.main_line()[-1].id, ["N stand 3"])
    assert longer.result is None
    assert longer.without(id).result == Result("N", "resignation")
    assert tree_from_message(tree_message(tree)).result == tree.result


def test_bad_edits_are_refused(tree):
    assert reason_of(tree.with_steps, START, ["S keep"]) is Reason.ILLEGAL_TAP
    assert reason_of(tree.with_steps, START, ["S dance"]) is Reason.UNREADABLE_TAP
    assert reason_of(tree.with_note, "nowhere", "x") is Reason.NO_STEP
    assert reason_of(tree.without, START) is Reason.BAD_REQUEST
    assert reason_of(tree.with_note, START, "\x1b[2J") is Reason.BAD_REQUEST
    assert reason_of(tree.with_note, START, "x" * (MAX_NOTE + 1)) is Reason.LIMIT
    assert tree.with_note(START, " a\t1 \r\n b\u2028c\n")[START].note == "a 1\nb\nc"


def test_a_tree_has_a_limit_of_size(tree, monkeypatch):
    monkeypatch.setattr(trees, "MAX_NODES", 6)
    full, id = tree.with_steps(tree.main_line()[-1].id, ["N stand 3"])
    assert reason_of(full.with_steps, id, ["S hit 4"]) is Reason.LIMIT


def test_no_edit_makes_a_tree_too_deep_for_a_record():
    tree, id = read_record("game: dice-tennis\ndice: 1\npoints: 20").tree, START
    rally = ["* roll 1", "S keep", "* roll 1", "N keep", "S stand 1", "N stand 1"]
    tree, id = tree.with_steps(START, rally)
    game, depth = tree.setup.game, 0
    while True:
        state = tree[id].line.state
        draw = game.draw(state) if state.next == "*" else None
        taps = [draw.outcome(0), draw.outcome(1)] if draw else game.legal(state)
        first, last = (f"{state.next} {tap}" for tap in (taps[0], taps[-1]))
        tree = tree.with_steps(id, [first])[0]
        if first != last and (depth := depth + 1) > MAX_DEPTH:
            break
        tree, id = tree.with_steps(id, [last])
    assert reason_of(tree.with_steps, id, [last]) is Reason.LIMIT
    assert read_record(write_tree(tree)).tree == tree
    other, roll = tree.with_steps(START, ["* roll 2"])
    assert reason_of(other.promoted, roll) is Reason.LIMIT


def test_a_message_with_a_missing_parent_or_steps_in_its_header_is_refused():
    orphan = tree_pb2.Node(id="b", parent="a", step="* roll 1 1 1")
    for message in (
        tree_pb2.Tree(header="game: dice-tennis\ndice: 3", nodes=[orphan]),
        tree_pb2.Tree(header=RECORD),
    ):
        assert reason_of(tree_from_message, message) is Reason.BAD_REQUEST


def grown(tree, id, rng):
    game = tree.setup.game
    for _ in range(rng.randint(1, 12)):
        state = tree[id].line.state
        if state.next == "*":
            draw = game.draw(state)
            tap = draw.outcome(rng.randrange(draw.size))
        elif state.next:
            tap = rng.choice(game.legal(state))
        else:
            break
        tree, id = tree.with_steps(id, [f"{state.next} {tap}"])
    return tree


@pytest.mark.parametrize("header", ["game: dice-tennis\ndice: 2", "game: pickleball"])
@pytest.mark.parametrize("seed", range(4))
def test_any_edited_tree_comes_back_from_its_record_its_message_and_its_opening(header, seed):
    rng, tree = Random(seed), read_record(header).tree
    for _ in range(60):
        id = rng.choice(list(tree.nodes))
        edit = rng.choice(["grow", "grow", "note", "note", "promote", "remove"])
        if edit == "grow":
            tree = grown(tree, id, rng)
        elif edit == "note":
            tree = tree.with_note(id, rng.choice(NOTES))
        elif edit == "promote":
            tree = tree.promoted(id)
        elif tree[id].line.number > 8:
            tree = tree.without(id)
    assert tree.has_variations
    assert read_record(write_tree(tree)).tree == tree
    assert tree_from_message(tree_message(tree)) == tree
    assert Tree.of(tree.opening()) == tree
