"""`StudyService`, mostly through the SDK: what a study keeps, who may touch it, and its limits."""

import json
from contextlib import closing

import pytest
from google.protobuf.json_format import MessageToDict

from rallylog.v1 import study_service_pb2 as pb
from rallylog_client import AsyncClient, Invite, Place, Unavailable
from rallylog_replay import read_record
from rallylog_replay.studies import limits, membership
from rallylog_replay.toolkit import tree_message
from rallylog_server.stores.sqlite_store import SqliteStore
from tests.support.raw import Raw, receipt, refused
from tests.support.studies import RECORD, at, chapter_of, refusal_of, send


@pytest.fixture
def study(ann):
    return ann.create_study(RECORD, title="The final", name="Ann")


@pytest.fixture
def shared(ann, bob, study):
    """Ann's study, which Bob edits too."""
    return bob.join_study(ann.invite_editor(study, "Bob"))


def said(client, study):
    return [f"{entry.name} {entry.words}" for entry in client.study_history(study)][::-1]


def test_a_chapter_keeps_its_line_notes_and_variations_and_the_history_says_who_did_what(
    ann, study
):
    chapter = chapter_of(ann, study)
    assert chapter.tree == read_record(RECORD).tree
    last = ann.add_steps(chapter, at(chapter, 4), ["s: Stand 2", "N stand 1"]).node
    ann.set_note(chapter, last, "Wide open.")
    ann.promote_variation(chapter, last)
    ann.rename_chapter(chapter, "Standing")
    ann.retitle_study(study, "Lessons")
    now = ann.study(study)
    tree = now.chapters[0].tree
    assert (now.title, now.chapters[0].name, now.role) == ("Lessons", "Standing", "owner")
    assert [(node.step, node.note) for node in tree.main_line()[5:]] == [
        ("S stand 2", ""),
        ("N stand 1", "Wide open."),
    ]
    assert said(ann, study) == [
        "Ann began the study “The final”",
        "Ann added the chapter “Dink Floyd against Net Gains”",
        "Ann added step 5 (S stand 2) and 1 more step to “Dink Floyd against Net Gains”",
        "Ann wrote a note on step 6 (N stand 1) of “Dink Floyd against Net Gains”",
        "Ann led the main line of “Dink Floyd against Net Gains” through step 6 (N stand 1)",
        "Ann renamed the chapter “Dink Floyd against Net Gains” to “Standing”",
        "Ann retitled the study “Lessons”",
    ]
    assert ann.study(study, seq=study.seq).chapters[0].tree == chapter.tree
    assert "from 2 to 8" in refusal_of("no_step", ann.study, study, seq=9)


def test_undo_takes_back_every_kind_of_edit_in_turn_but_not_the_beginning(ann, study):
    chapter = chapter_of(ann, study)
    edits = [
        lambda: ann.add_steps(chapter, at(chapter, 4), ["S stand 2", "N stand 1"]),
        lambda: ann.add_steps(chapter, at(chapter, 4), ["S stand 3"]),
        lambda: ann.set_note(chapter, at(chapter, 7), "Rewritten."),
        lambda: ann.promote_variation(chapter, list(chapter_of(ann, study).tree)[-1].id),
        lambda: ann.remove_variation(chapter, at(chapter, 5)),
        lambda: ann.add_chapter(study, b"game: pickleball", "Second"),
        lambda: ann.move_chapter(chapter, 2),
        lambda: ann.rename_chapter(chapter, "First"),
        lambda: ann.remove_chapter(chapter),
        lambda: ann.retitle_study(study, "Another"),
    ]
    texts = []
    for edit in edits:
        texts.append(ann.export_study(study))
        edit()
    assert len(set(texts)) == len(edits)
    for text in reversed(texts):
        assert ann.undo_edit(study).words.startswith("took back: ")
        assert ann.export_study(study) == text
    refusal_of("no_undo", ann.undo_edit, study)
    assert sum(entry.undone for entry in ann.study_history(study)) == len(edits)


def test_a_note_over_an_unseen_one_keeps_both_or_is_refused_with_the_other(ann, bob, shared):
    hers, his = chapter_of(ann, shared), chapter_of(bob, shared)
    node = at(hers, 7)
    ann.set_note(hers, node, "The 2 was safer. It lands short.")
    assert bob.set_note(his, node, "The 2 was safer. But slower.").words.startswith("added to")
    both = "The 2 was safer. It lands short.\n\nBut slower."
    assert chapter_of(ann, shared).tree[node].note == both
    assert both in refusal_of("stale", bob.set_note, his, node, "")
    assert both in refusal_of("stale", bob.set_note, his, node, "x" * 4_000)
    assert "only what no other" in ann.undo_edit(shared).words
    assert chapter_of(ann, shared).tree[node].note == both


def test_what_another_has_worked_on_is_removed_only_by_one_who_has_seen_it(ann, bob, shared):
    hers = chapter_of(ann, shared)
    last = bob.add_steps(hers, at(hers, 5), ["N stand 1", "S hit 2 from 3 pay 4"]).node
    bob.remove_variation(chapter_of(bob, shared), last)
    assert "Bob worked on" in refusal_of("stale", ann.remove_variation, hers, at(hers, 5))
    assert "Bob worked on" in refusal_of("stale", ann.remove_chapter, hers)
    ann.remove_variation(hers, at(hers, 6))
    ann.remove_variation(chapter_of(ann, shared), at(hers, 5))

    bob.set_note(hers, at(hers, 6), "Too far right.")
    assert [node.note for node in chapter_of(ann, shared).tree][5:] == ["", "Too far right."]
    ann.undo_edit(shared)
    ann.undo_edit(shared)
    notes = [node.note for node in chapter_of(ann, shared).tree.main_line()]
    assert notes[6:] == ["Too far right.", "The 2 was safer.", "", ""]


def test_an_invite_makes_one_editor_and_only_the_owner_shares(ann, bob, study):
    carl = bob.with_key("the-key-of-a-third-player")
    first, second = ann.invite_editor(study, "Bob"), ann.invite_editor(study)
    assert (list(ann.study(study).invites.values()), bob.study(study).invites) == (["Bob", ""], {})
    refusal_of("not_editor", bob.retitle_study, study, "Mine")
    refusal_of("not_editor", bob.add_chapter, study, b"not even a record")
    refusal_of("bad_invite", bob.join_study, Invite(study.id, "a-guess-at-the-code"))
    assert bob.join_study(str(first), "ann").editors == {ann.player: "Ann", bob.player: "ann 2"}
    assert bob.join_study(second).role == "editor"
    refusal_of("bad_invite", carl.join_study, first)
    [unused] = ann.study(study).invites
    for call, *arguments in [
        (bob.invite_editor,),
        (bob.withdraw_invite, unused),
        (bob.remove_editor, ann.player),
        (bob.withdraw_study,),
    ]:
        refusal_of("not_editor", call, study, *arguments)
    ann.withdraw_invite(study, unused)
    refusal_of("bad_invite", carl.join_study, second)
    assert [each.id for each in bob.studies()] == [study.id]
    bob.retitle_study(study, "Ours")
    ann.remove_editor(study, bob.player)
    refusal_of("not_editor", bob.undo_edit, study)
    assert (list(bob.studies()), [each.title for each in ann.studies()]) == ([], ["Ours"])
    refusal_of("bad_request", ann.remove_editor, study, ann.player)


def test_a_withdrawn_study_is_like_none_at_all_to_everyone_but_its_owner(ann, bob, shared):
    chapter, invite = chapter_of(bob, shared), ann.invite_editor(shared)
    with closing(bob.follow_study(shared)) as updates:
        next(updates)
        ann.withdraw_study(shared)
        refusal_of("no_study", next, updates)
    for id in (shared.id, "study-000000000000", "nonsense"):
        calls = [
            (bob.study, id),
            (bob.export_study, id),
            (bob.undo_edit, id),
            (bob.invite_editor, id),
            (bob.join_study, Invite(id, invite.code)),
            (bob.try_steps, Place(study=id, chapter=chapter.id)),
            (next, bob.study_history(id)),
            (next, bob.follow_study(id)),
        ]
        assert {refusal_of("no_study", *call) for call in calls} == {
            f"There is no study '{id}', or its owner has withdrawn it."
        }
    refusal_of("no_study", bob.study, shared, seq=shared.seq)
    assert (list(bob.studies()), [each.withdrawn for each in ann.studies()]) == ([], [True])
    ann.withdraw_study(shared, False)
    assert [each.role for each in bob.studies()] == ["editor"]


def test_a_chapter_comes_only_from_a_match_that_hides_nothing_from_anyone(ann, bob, study):
    own = ann.create("dice-tennis").view
    assert "anyone with a study's link" in refusal_of("secret", ann.add_chapter, study, own)
    refusal_of("secret", ann.create_study, own)
    new = ann.create("pickleball", seats=["S"])
    bob.join(new.invites["N"])
    refusal_of("no_analysis", ann.add_chapter, study, new.match)
    refusal_of("no_match", ann.add_chapter, study, "000000000000")
    imported = ann.import_file(RECORD, "record").view
    bob.resign(new.match)
    for match in (new.match, imported):
        ann.add_chapter(study, match)
    first, resigned, copied = ann.study(study).chapters
    assert (resigned.match, str(resigned.tree.result)) == (new.match, "S wins by resignation")
    assert (copied.match, copied.tree) == (imported.match, first.tree)


def test_a_chapter_is_made_from_an_archive_or_a_boards_tree_with_any_ids(host, ann):
    tree, last = read_record(RECORD).tree.with_steps("", ["* roll 1 1 1", "S keep"])
    tree = tree.with_note(last, "Unlucky.")
    fields = MessageToDict(tree_message(tree), always_print_fields_with_no_presence=True)
    text = json.dumps(fields).replace(last, "my own id")
    with Raw(host, "board") as raw:
        made = send(raw, "CreateStudy", chapter={"tree_json": text.encode()}).study
        for bad in (b"[", b"[]", b'{"nodes": 1}', b"\xff"):
            asked = {"chapter": {"tree_json": bad}}
            refused("INVALID_ARGUMENT", "BAD_REQUEST", send, raw, "CreateStudy", **asked)
    assert chapter_of(ann, made.study_id).tree == tree
    archive = ann.export(ann.import_file(RECORD, "record").view)
    assert chapter_of(ann, ann.create_study(archive)).tree == read_record(RECORD).tree
    assert chapter_of(ann, ann.create_study(tree)).tree == tree


def test_a_reader_with_no_key_follows_and_is_sent_only_what_changed(host, ann, study):
    chapter, named = chapter_of(ann, study), {"study_id": study.id}
    last = ann.add_steps(chapter, at(chapter, 4), ["S stand 2"]).node
    with Raw(host) as reader:
        assert send(reader, "GetStudy", **named).study.role == pb.STUDY_ROLE_READER
        refused("UNAUTHENTICATED", "NO_KEY", send, reader, "EditStudy", undo=True, **named)
        refused("UNAUTHENTICATED", "NO_KEY", send, reader, "ListStudies")
        lost = send(reader, "WatchStudy", after={"seq": study.seq, "hash": "0" * 64}, **named)
        refused("ABORTED", "LOG_GONE", next, lost)
        updates = send(reader, "WatchStudy", after=receipt(study), **named)
        missed = next(updates)
        ann.promote_variation(chapter, last)
        live = next(updates)
        updates.cancel()
    assert not any(update.study.chapters[0].HasField("tree") for update in (missed, live))
    assert [node.step for node in missed.changes[0].nodes] == ["S stand 2"]
    assert [entry.node for entry in missed.entries] == [last]
    [fork] = live.changes[0].forks
    assert (fork.children, live.changes[0].nodes) == ([last, at(chapter, 5)], [])


def test_a_line_of_a_chapter_is_a_place_to_analyse(ann, bob, study):
    chapter = chapter_of(ann, study)
    last = ann.add_steps(chapter, at(chapter, 5), ["N stand 2", "S hit 4"]).node
    reached = bob.try_steps(chapter.place(last))
    assert (reached.view.step, reached.view.tap, reached.draw.came) == (7, "hit 4", "* land 2")
    assert bob.try_steps(chapter.place()).view.result.winner == "S"
    assert bob.tree(chapter.place(last)) == chapter_of(bob, study).tree
    then = Place(study=study.id, chapter=chapter.id, node=last, seq=study.seq)
    refusal_of("no_step", bob.try_steps, then)


def test_each_limit_is_named_and_leaves_the_study_as_it_was(ann, study, monkeypatch):
    chapter = chapter_of(ann, study)

    def says(call, *arguments):
        return refusal_of("limit", call, *arguments)

    assert "4,000" in says(ann.set_note, chapter, "", "é" * 4_001)
    assert "4,000" in says(ann.set_note, chapter, "", "é" * 9_000)
    assert "1,000" in says(ann.add_steps, chapter, "", ["S keep"] * 1_001)
    assert "200" in says(ann.retitle_study, study, "x" * 201)
    assert "40" in says(ann.invite_editor, study, "x" * 41)
    assert "64 chapters" in says(ann.create_study, b"chapter: One\ngame: pickleball\n" * 65)
    assert "2 MiB" in says(ann.add_chapter, study, bytes(2**21 + 1))
    step = ann.add_steps, chapter, at(chapter, 4), ["S stand 2"]
    for module, name, most, words, call in [
        (limits, "MAX_CHAPTERS", 1, "1 chapters", (ann.add_chapter, study, RECORD)),
        (limits, "MAX_CHAPTER_STEPS", 9, "A chapter has", step),
        (limits, "MAX_STUDY_STEPS", 9, "all of its chapters", step),
        (limits, "MAX_STUDY_TEXT_BYTES", 1_024, "1 KiB", (ann.set_note, chapter, "", "é" * 512)),
        (limits, "MAX_ENTRIES", 2, "history is full", step),
        (limits, "MAX_STEPS_EVER", 9, "history is full", step),
        (limits, "MAX_STORED_BYTES", 100, "history is full", step),
        (membership, "MAX_EDITORS", 1, "1 editors", (ann.invite_editor, study)),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(module, name, most)
            assert words in says(*call)
    assert ann.study(study).seq == study.seq
    monkeypatch.setattr(limits, "MAX_ENTRIES", 2)
    assert ann.withdraw_study(study).words == "withdrew the study"


def test_a_chapter_too_long_for_one_event_comes_back_whole(ann):
    tree = read_record(RECORD).tree
    for face in range(1, 7):
        for square in range(1, 7):
            steps = [f"* roll {face} 6 6", "S keep", "* roll 1 1 1", "N keep", f"S stand {square}"]
            tree, last = tree.with_steps("", steps)
            tree = tree.with_note(last, "🎾" * 3_000)
    study = ann.create_study(tree)
    assert study.seq > 3
    assert chapter_of(ann, ann.create_study(ann.export_study(study))).tree == tree


def test_long_lists_and_histories_come_in_pages(ann, study, monkeypatch):
    monkeypatch.setattr("rallylog_host.studies.reading.MOST_ENTRIES", 2)
    monkeypatch.setattr("rallylog_host.studies.reading._MOST_LISTED", 2)
    for title in "abc":
        ann.retitle_study(study, title)
        ann.create_study(title=title)
    assert [entry.seq for entry in ann.study_history(study)] == [6, 5, 4, 3, 2]
    assert sorted(each.title for each in ann.studies()) == ["a", "b", "c", "c"]


async def test_with_asyncio_a_change_whose_answer_was_lost_takes_effect_once(host, monkeypatch):
    append = SqliteStore.append

    async def append_and_lose_the_answer(*arguments):
        await append(*arguments)
        raise Unavailable("The store did not confirm.")

    monkeypatch.setattr(SqliteStore, "append", append_and_lose_the_answer)
    async with AsyncClient(host) as owner:
        study = await owner.create_study(RECORD)
        guest = owner.with_key("the-key-of-an-invited-guest")
        await guest.join_study(await owner.invite_editor(study))
        updates = owner.follow_study(study)
        [chapter] = (await anext(updates)).study.chapters
        await guest.set_note(chapter, "", "Once.")
        await guest.set_note(chapter, at(chapter, 1), "Taken back.")
        await guest.undo_edit(study)
        while (update := await anext(updates)).study.seq < 8:
            pass
        await updates.aclose()
        assert [node.note for node in update.study.chapters[0].tree][:2] == ["Once.", ""]
        assert len([entry async for entry in guest.study_history(study)]) == 7
        assert [each.seq async for each in owner.studies()] == [8]
        assert b"# Once." in await guest.export_study(study)
