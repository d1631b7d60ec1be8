"""Comments and variations in records, and in the logs that are made from them."""

import pytest
from msgspec.structs import replace

from rallylog_engine import Annotations, Reason, Refusal, Variation
from rallylog_replay import (
    Archive,
    BadFile,
    audit,
    line_of,
    read_archive,
    read_record,
    write_archive,
    write_record,
)
from rallylog_replay.toolkit import MAX_DEPTH, MAX_NOTE, START, Tree
from tests.support.desk import Desk, rehashed
from tests.support.records import SAMPLES

HEADER = "game: dice-tennis\ndice: 3\npoints: 1\n"
BEGUN = HEADER + "* roll 2 4 4; S keep; * roll 1 3 6; N keep\n"  # The next line is line 5.
ANNOTATED = (
    BEGUN
    + """S stand 4  # central
(S stand 2; N stand 3 (N stand 4); S hit 2  # safer
)
N stand 5
S hit 4  # bold
"""
)


def notes(tree):
    return {node.step: node.note for node in tree if node.note}


def read(text):
    """The tree of a record, which must come back the same from its export."""
    record = read_record(text, "my.rally")
    exported = write_record(record.opening)
    assert read_record(exported).tree == record.tree
    assert write_record(read_record(exported).opening) == exported
    assert exported.startswith("version: 2\n") == record.tree.has_variations
    return record.tree


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (BEGUN + "S stand 4 # a", {"S stand 4": "a"}),
        (BEGUN + "S stand 4 #a\n\n# b\n#\n  # c\nN stand 5", {"S stand 4": "a\nb\n\nc"}),
        (BEGUN + "S stand 4; N stand 5  # a; (b) # c", {"N stand 5": "a; (b) # c"}),
        (BEGUN + "5. S stand 4\n6. # a\n7) #", {"S stand 4": "a"}),
        (BEGUN + "S stand 4\nresult: void # a\n# b", {"S stand 4": "a\nb"}),
        ("# a\nFinal #3\ngame: dice-tennis # b\nsouth: No #1 (B)\n# c", {"": "a\nb\nc"}),
        ("# a\ngame: pickleball\nsituation: erne # b\n# c", {"": "a\nb\nc"}),
        (BEGUN + "S stand 4 # a\x1b[2J\tb", {"S stand 4": "a\ufffd[2J b"}),
        (BEGUN + "S stand 4 (S stand 2) # a", {"S stand 4": "a"}),
        (BEGUN + "S stand 4\n(S stand 2; N stand 1) # a", {"N stand 1": "a"}),
        (BEGUN + "S stand 4 (S stand 2 # a\n# b\n)\n# c", {"S stand 2": "a\nb", "S stand 4": "c"}),
        (BEGUN + "S stand 4 ( # a\nS stand 2 # b\n)", {"S stand 2": "a\nb"}),
    ],
)
def test_a_comment_is_the_note_of_its_step(text, expected):
    assert notes(read(text)) == expected


SERVE = "game: pickleball\nS stand h1; N stand e12; S finesse 3 # a\n"


def test_a_step_that_is_filled_in_takes_no_note_and_can_be_varied():
    tree = read(SERVE + "* power 5 (* power 7) (S hold) # b")
    assert notes(tree) == {"S finesse 3": "a", "* power 5": "b"}
    assert [node.step for node in tree][4:] == ["S draw", "* power 5", "* power 7", "S hold"]


def test_the_comments_that_export_makes_are_no_notes():
    for sample in ("dice-tennis.rally", "basic-singles.rally"):
        assert read_record((SAMPLES / sample).read_bytes()).opening.annotations is None


def test_a_comment_too_long_for_a_note_is_cut_with_a_warning():
    record = read_record(BEGUN + "# word\n" * 1000, "my.rally")
    assert len(notes(record.tree)["N keep"]) == MAX_NOTE
    assert record.warnings[0].message.startswith("my.rally, line 5: A note has at most 4,000")


@pytest.mark.parametrize(
    "steps",
    [
        "S stand 4\n(\nS stand 2\nN stand 3\n(\nN stand 4\n)\n)\n(\nS stand 1\n)\nN stand 5",
        "s stand4(s stand2;n stand3(n stand4))(s stand1)n stand5",
        "(5) S stand 4\n((5) S stand 2\n(6) N stand 3 (6. N stand 4))\n5) (S stand 1);N stand 5",
        "S stand 4 (S: stand 2; N stand 3) (S stand 1) (S stand 2; N stand 4); N stand 5",
        "S stand 4 (S stand 2 (S stand 1); N stand 3 (N stand 4)); N stand 5 (N stand 5)",
    ],
)
def test_variations_may_be_typed_in_many_ways(steps):
    tree = read(BEGUN + steps)
    assert [(node.line.number, node.step) for node in tree][5:] == [
        *((5, "S stand 4"), (6, "N stand 5")),
        *((5, "S stand 2"), (6, "N stand 3"), (6, "N stand 4")),
        (5, "S stand 1"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (BEGUN + "S stand 4 (S stand 2\nS hit 2)", 6, "variation that opens on line 5"),
        (BEGUN + "S stand 4 (N stand 2)", 5, "after the step that it replaces"),
        (BEGUN + "S stand 4 (well placed)", 5, "A note starts with #"),
        (BEGUN + "S stand 4\n(S stand 2\nN stand 5", 6, "never closed"),
        (BEGUN + "S stand 4\nN stand 5)", 6, "closes no variation"),
        (BEGUN + "S stand 4 ( # a\n)", 6, "has no steps"),
        (HEADER + "(* roll 1 1 1)", 4, "follows no step"),
        (BEGUN + "S stand 4 ((S stand 2))", 5, "follows no step"),
        (BEGUN + "S stand 4\n(S stand 4; N stand 5)", 6, "repeats the record's last step"),
        (BEGUN + "S stand 4" + "(S stand 2" * (MAX_DEPTH + 1), 5, "at most 32 deep"),
        (BEGUN + "S stand 4" + "(" * 300_000, 5, "at most 100,000"),
        ("version: 3\n" + BEGUN, 1, "Upgrade rallylog"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_fault_is_named_with_its_line(text, line, cause):
    with pytest.raises(BadFile) as fault:
        read_record(text, "my.rally")
    assert fault.value.message.startswith(f"my.rally, line {line}: ")
    assert cause in fault.value.cause


def test_a_partial_reading_loses_only_the_rest_of_a_bad_variation():
    text = BEGUN + "S stand 4 (S stand 2; N stand 9 # a\n(N stand 1) S hit 2)\nN stand 5 # b\n"
    record = read_record(text + "result: void", partial=True)
    kept = BEGUN + "S stand 4 (S stand 2)\nN stand 5 # b\nresult: void"
    assert (record.tree, record.stopped) == (read(kept), None)
    assert [warning.line for warning in record.warnings] == [5]

    record = read_record(text + "S hit 9 # c\n(S hit 4)", partial=True)
    assert (notes(record.tree), record.stopped.line) == ({"N stand 5": "b"}, 8)


def tree_of(desk):
    return Tree.of(line_of(read_archive(write_archive(desk.log)).now))


def test_only_a_log_with_notes_or_variations_is_in_format_2_and_its_events_are_the_same():
    plain, annotated = map(Desk.of_record, (BEGUN + "S stand 4; N stand 5; S hit 4", ANNOTATED))
    assert (plain.now.created.format, annotated.now.created.format) == (1, 2)
    assert b"annotations" not in write_archive(plain.log)
    assert [m.event for m in plain.log][1:] == [m.event for m in annotated.log][1:]
    assert audit(Archive(write_archive(annotated.log))).ok
    assert write_record(tree_of(annotated).opening()).startswith(
        write_record(read_record(ANNOTATED).opening)
    )


def test_a_note_stays_on_its_own_step_through_undos():
    desk = Desk.of_record(ANNOTATED)
    desk.do("ann", "undo", 3)
    assert (len(tree_of(desk)), notes(tree_of(desk))) == (5, {})
    desk.tap("stand 2")
    assert (len(tree_of(desk)), notes(tree_of(desk))) == (6, {})
    desk.tap("stand 3", "hit 2")
    assert notes(tree_of(desk)) == {"S hit 2": "safer"}
    desk.do("ann", "undo", 3)
    desk.tap("stand 4", "stand 6", "hit 4")
    assert notes(tree_of(desk)) == {"S stand 4": "central", "S hit 2": "safer"}


def test_a_branch_keeps_the_notes_up_to_its_fork():
    parent = Desk.of_record(ANNOTATED)
    branch = parent.branch("other", step=6)
    branch.tap("hit 4")
    assert notes(tree_of(branch)) == {"S stand 4": "central"}
    assert audit(Archive(write_archive(branch.log))).ok
    assert parent.branch("other", step=4).now.created.format == 1


def test_the_hash_covers_the_notes():
    archive = write_archive(Desk.of_record(ANNOTATED).log)
    verdict = audit(Archive(archive.replace(b"central", b"foolish")))
    assert (verdict.ok, verdict.seq) == (False, 1)


@pytest.mark.parametrize(
    "forged",
    [
        {"format": 1},
        {"annotations": None},
        {"annotations": Annotations()},
        {"annotations": Annotations({START: "\x1b[2J"})},
        {"annotations": Annotations({"0123456789abcdef": "on no step"})},
        {"annotations": Annotations(variations=(Variation(START, ("S keep",)),))},
    ],
)
def test_the_audit_fails_annotations_that_no_record_has(forged):
    first, *rest = (match.event for match in Desk.of_record(ANNOTATED).log)
    verdict = audit(Archive(rehashed([replace(first, body=replace(first.body, **forged)), *rest])))
    assert (verdict.ok, verdict.seq) == (False, 1)


def test_a_match_keeps_at_most_256_kib_of_them():
    tree = read_record((SAMPLES / "dice-tennis.rally").read_bytes()).tree
    for node in tree.main_line()[:25]:
        tree = tree.with_note(node.id, "語" * MAX_NOTE)
    with pytest.raises(Refusal, match="at most 256 KiB") as refusal:
        Desk(tree.opening())
    assert refusal.value.reason is Reason.LIMIT
