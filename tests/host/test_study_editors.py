"""Editors on two servers, each working from a copy of the study that is often out of date."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from random import Random

import pytest

from rallylog_client import Client, Refusal
from rallylog_engine import CHANCE
from rallylog_host import hosting_in_background
from tests.support.studies import RECORD, at, chapter_of

EDITS = 150


@pytest.fixture
def editors(store_url):
    """Three editors of one study. The second has a server of their own."""
    with ExitStack() as stack:
        one, two = (stack.enter_context(hosting_in_background(store_url)) for _ in "12")
        clients = [stack.enter_context(Client(address)) for address in (one, two, one)]
        study = clients[0].create_study(RECORD)
        for client in clients[1:]:
            client.join_study(clients[0].invite_editor(study))
        yield study, clients


def work_in(tree):
    """Every step, and every text. Each text that an editor writes is one word of its own."""
    return {node.id for node in tree} | {w for n in tree for w in re.findall(r"w\d+", n.note)}


def some_steps(rng, tree, node):
    """They are drawn from few, so that editors often add the same ones."""
    game, line, steps = tree.setup.game, node.line, []
    while line.state.next and len(steps) < rng.randint(1, 3):
        if (by := line.state.next) == CHANCE:
            draw = game.draw(line.state)
            tap = " ".join([draw.verb, *[rng.choice(draw.pool[:2])] * draw.count])
        else:
            tap = rng.choice(game.legal(line.state)[:2])
        line = line.then(game, by, tap)
        steps.append(f"{by} {tap}")
    return steps


class Editor:
    def __init__(self, client, study):
        self.client, self.study = client, study
        self.known = set()  # all that they have ever seen or made
        self.undoable = []  # for each edit, its number and the work that it brought
        self.look()

    def look(self):
        self.chapter = chapter_of(self.client, self.study)
        self.known |= work_in(self.chapter.tree)

    def edit(self, rng, number):
        """Gives the kind of edit, and the work that must stand after it."""
        client, chapter, tree = self.client, self.chapter, self.chapter.tree
        node = rng.choice(list(tree)[1:] or [tree[""]])
        kind = rng.choice(["add"] * 4 + ["note"] * 3 + ["remove", "promote"] + ["undo"] * 3)
        if kind == "add" and (steps := some_steps(rng, tree, node)):
            return kind, {client.add_steps(chapter, node.id, steps).node}
        if kind in ("note", "add"):
            client.set_note(chapter, node.id, f"w{number}")
            return "note", {node.id, f"w{number}"}
        if kind == "remove":
            client.remove_variation(chapter, node.id)
        elif kind == "promote":
            client.promote_variation(chapter, node.id)
        else:
            client.undo_edit(self.study)
        return kind, set()


def check_editors_lose_nothing(study, clients, seed):
    rng, editors = Random(seed), [Editor(client, study) for client in clients]
    before, outcomes = work_in(editors[0].chapter.tree), set()
    claims = {}  # what each edit that has not been undone made sure of, by its number
    for number in range(EDITS):
        editor = rng.choice(editors)
        if rng.random() < 0.3:
            editor.look()
        try:
            kind, claimed = editor.edit(rng, number)
        except Refusal as refusal:
            if refusal.reason not in ("stale", "no_step", "no_undo", "bad_request"):
                raise
            kind, claimed = refusal.reason.value, set()
        after = work_in(chapter_of(rng.choice(clients), study).tree)
        lost, why = before - after, f"seed {seed}, edit {number}: {kind}"
        assert claimed <= after, why
        if kind == "undo":
            undone, brought = editor.undoable.pop()
            del claims[undone]
            assert lost <= brought, why
            assert not any(lost & claim for later, claim in claims.items() if later > undone), why
        elif kind in ("remove", "note"):
            assert lost <= editor.known, why
        else:
            assert not lost, why
        if kind in ("add", "note", "remove", "promote"):
            editor.undoable.append((number, after - before))
            claims[number] = claimed
        editor.known |= after - before
        before = after
        outcomes.add((kind, bool(lost)))
    assert {("stale", False), ("remove", True), ("undo", True), ("note", True)} <= outcomes


def test_editors_lose_nothing_and_a_follower_and_an_import_end_with_the_same(editors, store_url):
    study, clients = editors
    with closing(clients[1].follow_study(study)) as updates:
        next(updates)
        check_editors_lose_nothing(study, clients, seed=store_url.startswith("redis") + 1)
        now = clients[0].study(study)
        followed = next(update.study for update in updates if update.study.seq == now.seq)
    assert followed.chapters == now.chapters
    copy = clients[0].create_study(clients[1].export_study(study))
    assert chapter_of(clients[0], copy).tree == now.chapters[0].tree


def test_steps_and_notes_that_are_sent_at_the_same_moment_all_stay(editors):
    study, clients = editors
    chapter = chapter_of(clients[0], study)

    def work(number):
        client, squares = clients[number % 2], (number // 6 + 1, number % 6 + 1)
        steps = [f"{seat} stand {square}" for seat, square in zip("SN", squares, strict=True)]
        client.set_note(chapter, "", f"w{number}")
        return {client.add_steps(chapter, at(chapter, 4), steps).node, f"w{number}"}

    with ThreadPoolExecutor(6) as threads:
        made = set().union(*threads.map(work, range(18)))
    assert len(made) == 36
    assert made <= work_in(chapter_of(clients[1], study).tree)
