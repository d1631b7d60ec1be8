"""The calls that an analysis board needs: trees, files, cards, and branches with tried steps."""

import pytest

from rallylog_client import AsyncClient, Detail, Place, Reason
from rallylog_host.analysis import listing
from rallylog_replay import Archive, audit, read_card, read_record
from rallylog_replay.toolkit import tree_message
from tests.host.test_analysis import ACE, DICE, DOUBLES, refusal_of
from tests.support.analysis import ask
from tests.support.raw import Raw

TRIED = ("S finesse 3", "S draw", "* power 9")


@pytest.fixture
def raw(host):
    with Raw(host) as raw:
        yield raw


def test_a_match_and_its_files_have_one_tree_with_the_words_of_each_step(ann, raw):
    match = ann.import_file(DICE, "record").match
    views = list(ann.line(match, detail=Detail.PRESENTATION))
    got = ask(raw, "GetTree", place={"match_id": match, "step": 3})
    assert got.tree == tree_message(ann.tree(Place(file=ann.export(match, "record"))))
    assert [caption.told for caption in got.captions] == [view.presentation.told for view in views]
    ends = [view for view in views if view.rally]
    assert [
        (step, caption.rally, caption.ended.winner, caption.score.south, caption.score.north)
        for step, caption in enumerate(got.captions)
        if caption.HasField("ended")
    ] == [
        (view.step, rally, view.rally.winner, view.score.south, view.score.north)
        for rally, view in enumerate(ends, 1)
    ]
    assert (got.game, got.seq, got.record) == ("dice-tennis", views[0].seq, "")
    assert "wins the match" in got.result
    assert not got.has_cards

    for format in ("record", "archive"):
        text = ann.export(match, format).decode().replace("\n", "\r\n")
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            from_file = ask(raw, "GetTree", place={"file": text.encode(encoding)})
            assert (from_file.tree, from_file.captions) == (got.tree, got.captions)
            assert ann.try_steps(Place(record=from_file.record)).view.position == views[-1].position


@pytest.mark.parametrize("is_stored", [False, True])
def test_tried_steps_come_with_the_ids_and_words_that_a_tree_would_give_them(ann, raw, is_stored):
    source = {"match_id": ann.import_file(DICE, "record").match} if is_stored else {"record": DICE}
    whole = ask(raw, "GetTree", place=source)
    nodes = whole.tree.nodes[41:90]
    place = {**source, "step": 40, "tried": [node.step for node in nodes]}
    got = ask(raw, "TrySteps", place=place, detail="DETAIL_PRESENTATION")
    assert [(n.id, n.parent, n.step) for n in got.nodes] == [
        (n.id, n.parent, n.step) for n in nodes
    ]
    assert got.captions == whole.captions[41:90]
    assert len({caption.rally for caption in got.captions}) > 1


def test_the_tree_of_a_live_match_hides_the_bots_dice(ann, raw):
    view = ann.create("dice-tennis", {"dice": "2"}, bots={"N": "casual"}).view
    got = ask(raw, "GetTree", place={"match_id": view.match})
    assert ([node.step for node in got.tree.nodes], got.has_secrets) == (["", "* roll ? ?"], True)
    assert refusal_of(ann.tree, view).reason is Reason.SECRET
    assert refusal_of(ann.branch, view, tried=["keep"]).reason is Reason.SECRET


@pytest.mark.parametrize(
    ("file", "reason", "words"),
    [
        (b"game: pickleball\nS fly", Reason.BAD_FILE, "The file, line 2"),
        (b"\x89PNG\0\0\xff\x01\x81", Reason.BAD_FILE, "not plain text"),
        (b'{"rallylog": 1}\n{}', Reason.BAD_FILE, "The file"),
        (ACE.encode() + b"\n" * 300_000, Reason.LIMIT, "256 KiB"),
        (b" " * (2**21 + 1), Reason.LIMIT, "2 MiB"),
    ],
    ids=["a bad step", "a picture", "other JSON", "a long record", "a large file"],
)
def test_a_bad_file_is_refused_with_its_cause(ann, raw, file, reason, words):
    refusal = refusal_of(ann.tree, Place(file=file))
    assert (refusal.reason, words in refusal.message) == (reason, True), refusal.message


def test_a_tree_that_is_too_long_is_refused(ann, monkeypatch):
    monkeypatch.setattr(listing, "MOST_NODES", 5)
    assert "5 steps" in refusal_of(ann.tree, ann.import_file(ACE, "record").match).message


def test_a_card_starts_a_match_at_the_very_place_or_says_why_not(ann):
    place = Place(record=ACE, at=3, tried=TRIED)
    card = ann.make_card(place, title=" Serve #2; then? ")
    assert (card.step, card.why_earlier) == (6, "")
    assert read_card(card.text, "card", "card").title == "Serve #2; then?"
    started = ann.create("pickleball", situation_toml=card.text).view
    assert started.legal == ann.try_steps(place).view.legal
    assert ann.try_steps(Place(file=ann.export(started, "record"))).view.legal == started.legal

    last = ann.make_card(Place(record=DOUBLES))
    assert last.step == read_record(DOUBLES).opening.line.number - 1
    assert "game is over" in last.why_earlier
    assert "no Situation cards" in refusal_of(ann.make_card, Place(record=DICE)).message
    assert "`advice`" in refusal_of(ann.make_card, place, advice="x" * 801).message


@pytest.mark.parametrize("source", ["match", "record", "archive"])
def test_a_branch_begins_with_tried_steps_and_its_audit_tells_of_them(ann, source):
    parent = ann.import_file(ACE, "record").match
    if source == "match":
        view = ann.branch(parent, at=3, tried=TRIED).view
    else:
        view = ann.branch_file(ann.export(parent, source), source, at=3, tried=TRIED).view
    assert view.position == ann.try_steps(Place(parent, at=3, tried=TRIED)).view.position
    assert view.luck == "given"
    origin = ann.summary(view.match).created.origin
    assert origin is None if source == "record" else (origin.match, origin.step) == (parent, 3)
    verdict = audit(Archive(ann.export(ann.resign(view))))
    assert (verdict.ok, verdict.draws_checked) == (True, 0)
    assert "The creator may have chosen them." in " ".join(verdict.caveats)


def test_a_branch_keeps_its_parents_luck_unless_a_draw_was_chosen(ann):
    parent = ann.import_file(f"{ACE}; S draw; * power 9".replace("r 10", "r 2"), "record").match

    def given_luck(*tried):
        branch = ann.branch(parent, at=3, tried=tried)
        events = (event.body for event in ann.events(branch.match))
        return sorted(o for body in events for o in getattr(body, "outcomes", {}).values())

    assert given_luck("finesse 3") == ["power 2", "power 9", "wind -1"]
    assert given_luck("finesse 3", "draw", "* power 2") == ["power 2", "power 9", "wind -1"]
    assert given_luck("finesse 3", "draw", "* power 9") == ["power 9", "wind -1"]


@pytest.mark.parametrize(
    ("tried", "reason", "words"),
    [
        (["finesse 2", "fly"], Reason.UNREADABLE_TAP, "Tried step 2"),
        (["finesse 2", "draw", "draw"], Reason.ILLEGAL_TAP, "A draw comes first"),
        (["finesse 2", "draw", "* power 99"], Reason.UNREADABLE_TAP, "Tried step 3"),
        (["x" * 201], Reason.LIMIT, "200"),
        (["draw"] * 1_001, Reason.LIMIT, "1,000"),
    ],
    ids=lambda value: value if type(value) is str else "",
)
def test_a_branch_with_a_bad_tried_step_is_not_made(ann, tried, reason, words):
    parent = ann.import_file(ACE, "record").match
    before = list(ann.matches())
    refusal = refusal_of(ann.branch, parent, at=3, tried=tried)
    assert (refusal.reason, words in refusal.message) == (reason, True), refusal.message
    assert list(ann.matches()) == before


def test_a_chapter_is_reviewed_once_for_all_its_readers_until_its_line_changes(ann, raw):
    [chapter] = ann.study(ann.create_study(b"game: dice-tennis\ndice: 1\n* roll 4")).chapters
    place = {"chapter": {"study_id": chapter.study, "chapter": chapter.id}}
    first = ask(raw, "ReviewLine", place=place)
    ann.set_note(chapter, "", "A short game.")
    again = ask(raw, "ReviewLine", place=place)
    assert (first.cached, again.cached, again.review) == (False, True, first.review)
    ann.add_steps(chapter, chapter.tree.main_line()[-1].id, ["S keep"])
    assert len(ask(raw, "ReviewLine", place=place).review.steps) == len(first.review.steps) + 1


async def test_the_asyncio_client_gets_the_same(host, ann):
    place = Place(file=ACE.encode(), at=3)
    async with AsyncClient(host) as client:
        assert await client.tree(place) == ann.tree(place) == read_record(ACE).tree
        assert await client.make_card(place) == ann.make_card(place)
        branch = await client.branch_file(ACE, "record", at=3, tried=TRIED)
    assert branch.view.tap == "power 9"
