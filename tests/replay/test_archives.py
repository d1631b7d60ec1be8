"""Archives as they come back from editors, mail and other tools."""

import json
import tracemalloc
from datetime import UTC, datetime

import pytest

from rallylog_engine import DamagedLog, Log, Reason, Refusal
from rallylog_engine.commands import Cause
from rallylog_engine.limits import MAX_ARCHIVE_BYTES, MAX_EVENTS
from rallylog_engine.luck import Seed
from rallylog_engine.opening import open_match
from rallylog_replay import (
    Archive,
    BadFile,
    DamagedArchive,
    line_of,
    read_archive,
    read_record,
    write_archive,
    write_record,
)
from rallylog_replay.archives import check_chain
from tests.support.records import SAMPLES


def log_of(record, request="request"):
    cause = Cause("player", request, datetime(2026, 3, 4, tzinfo=UTC))
    opening, log = read_record(record).opening, Log()
    draft = open_match("abcdefgh2345", opening, cause, Seed("s", "t"), seats=[], undo="free")
    for match in draft.folded:
        log.add(match)
    return log


DATA = write_archive(log_of("game: pickleball\nsouth: Café #1\nS stand h1; N stand f11; S pass"))
TEXT = DATA.decode()
LINES = TEXT.splitlines(keepends=True)


def refused(data):
    with pytest.raises(BadFile) as fault:
        read_archive(data, "my.jsonl")
    return fault.value


@pytest.mark.parametrize(
    "record",
    [
        (SAMPLES / "dice-tennis.rally").read_text(),
        (SAMPLES / "rare-singles.rally").read_text(),
        "game: pickleball\nlabel.корт: 早起き; 👨\u200d🔬\nresult: S wins by resignation",
        "game: pickleball\nsituation: erne\nS2 let",
    ],
    ids=["dice", "pickleball", "labels", "situation"],
)
def test_a_record_survives_a_trip_through_an_archive(record):
    data = write_archive(log_of(record))
    log = read_archive(data)
    assert write_archive(log) == data
    assert write_record(line_of(log.now)) == write_record(read_record(record).opening)


def test_a_unicode_line_separator_in_a_string_ends_no_line():
    data = write_archive(log_of("game: pickleball", request="a\u2028b\x85c"))
    assert write_archive(read_archive(data)) == data


ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
FORGIVEN = {
    **{name: TEXT.encode(name) for name in ENCODINGS},
    **{repr(end): TEXT.replace("\n", end) for end in ("\r\n", "\r", "\r\r\n", " \n\t\n  ")},
    "blank first line": "\n" + TEXT,
    "a BOM on every line": TEXT.replace("\n", "\n\ufeff"),
    "comments": "# Club night\n// [final]\n```json\n" + TEXT + "```\n",
    "an array": json.dumps([json.loads(line) for line in LINES]),
    "an indented array": "# [1]\n" + json.dumps([json.loads(line) for line in LINES], indent=2),
    "no last newline": TEXT.rstrip(),
    "rewritten": "\n".join(json.dumps(json.loads(line), sort_keys=True) for line in LINES),
}


@pytest.mark.parametrize("name", FORGIVEN)
def test_an_archive_reads_the_same_however_it_was_saved(name):
    assert write_archive(read_archive(FORGIVEN[name])) == DATA


def test_an_archive_cut_anywhere_is_refused_as_cut():
    for size in range(1, len(DATA) - 1):
        cause = refused(DATA[:size]).cause
        assert "cut short" in cause or "the file ends before" in cause, size


@pytest.mark.parametrize(
    ("data", "line", "seq", "cause"),
    [
        (TEXT[:-20], 5, 4, "cut short"),
        (TEXT.replace("\n", "\n\n")[:-20], 9, 4, "cut short"),
        ("".join(LINES[:-1]), 5, 4, "missing"),
        ("".join(LINES[:2] + LINES[3:]), 3, 2, "missing or out of order"),
        (TEXT.replace("h1", "i1"), 3, 2, "hash does not match"),
        (TEXT.replace('"seq":2', '"note":1,"seq":2'), 3, 2, "note"),
        (TEXT.replace('"events":4', '"events":3'), 5, 4, "promises only 3"),
        (TEXT.replace("abcd", "dcba", 1), 2, 1, "another match"),
        (TEXT.replace('"hash":"', '"hash":"0', 1), 5, 4, "last hash"),
        (TEXT.replace("basic", "\u0301\u0316" * 500), 2, 1, "800 characters"),
        (TEXT + TEXT, 6, 5, "not an event"),
    ],
    ids=range(11),
)
def test_damage_is_refused_with_its_line_and_event(data, line, seq, cause):
    fault = refused(data)
    assert isinstance(fault, DamagedArchive)
    assert (fault.line, fault.seq) == (line, seq)
    assert cause in fault.cause


def test_the_events_before_the_damage_are_kept():
    log = Log()
    with pytest.raises(DamagedArchive):
        Archive(TEXT[:-20]).fold_into(log)
    assert len(log) == 3


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (" \n", "empty"),
        ("My match\n" + TEXT, "starts with 'My match'"),
        (json.dumps(json.loads(LINES[0]), indent=2), "several lines"),
        (TEXT.replace('"events":4', '"events":"4"'), "$.events"),
        ("".join(LINES[1:]), "missing required field `format`"),
        (TEXT.replace('"format":1', '"format":0', 1), "no format 0"),
    ],
    ids=range(6),
)
def test_a_bad_first_line_is_explained(data, cause):
    fault = refused(data)
    assert fault.line == 1
    assert cause in fault.cause


def test_a_newer_format_asks_for_an_upgrade():
    fault = refused('{"format":2,"something":"new"}\n')
    assert fault.reason is Reason.NEWER_FORMAT
    assert "Upgrade" in fault.cause


def test_an_archive_has_at_most_64_mib():
    full = DATA.ljust(MAX_ARCHIVE_BYTES)
    assert write_archive(read_archive(full)) == DATA
    with pytest.raises(Refusal, match="limit is 64 MiB") as fault:
        read_archive(full + b" ")
    assert fault.value.reason is Reason.LIMIT


def test_an_archive_has_at_most_the_events_of_a_full_match_and_its_ending():
    assert isinstance(refused(LINES[0] + "{}\n" * (MAX_EVENTS + 2)), DamagedArchive)
    fault = refused(LINES[0] + "{}\n" * (MAX_EVENTS + 3))
    assert fault.reason is Reason.LIMIT
    assert "100,000 events" in fault.cause


def test_a_fault_in_an_array_is_refused_with_its_line():
    array = "[\n" + ",\n".join(line.strip() for line in LINES) + "\n]"
    fault = refused(array.replace("h1", "i1"))
    assert (fault.line, fault.seq) == (4, 2)
    assert "one JSON array, which is cut short" in refused(array[:-9]).cause


@pytest.mark.parametrize("name", ["comments", "an array", "an indented array", "utf-16"])
def test_an_archive_that_is_read_as_a_record_is_called_an_archive(name):
    with pytest.raises(BadFile, match="This is an archive"):
        read_record(FORGIVEN[name])


@pytest.mark.parametrize("before", ["", LINES[0], "[" + LINES[0] + ","], ids=range(3))
def test_a_huge_line_is_refused_before_it_is_decoded(before):
    data = (before + '{"body":[' + "{}," * 3_000_000 + "{}]}" + "]" * ("[" in before)).encode()
    tracemalloc.start()
    try:
        cause = refused(data).cause
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert "at most 1,048,576 characters" in cause or "more in it than any match" in cause
    assert peak < 3 * len(data)


def test_a_chain_is_checked_without_its_events_being_read():
    check_chain(DATA, "abcdefgh2345")
    for lost in range(1, len(LINES)):
        with pytest.raises(DamagedLog) as damage:
            check_chain("".join(LINES[:lost] + LINES[lost + 1 :]).encode(), "abcdefgh2345")
        assert damage.value.seq == lost
