"""`examples/second_auditor.py` agrees on what each release stored, and catches a change to it."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.promises.releases import RELEASES, archives, expected_of, journals

AUDITOR = Path(__file__).parents[2] / "examples" / "second_auditor.py"
WITH_JOURNALS = RELEASES[1]


def second_audit(path):
    # -S leaves out site-packages, and -I the environment, so that it cannot import rallylog.
    ran = subprocess.run(
        [sys.executable, "-S", "-I", AUDITOR, path], capture_output=True, text=True
    )
    assert (ran.returncode == 0) == ran.stdout.startswith("ok ")
    return (ran.stdout + ran.stderr).strip()


def read(path):
    header, *events = map(json.loads, path.read_bytes().splitlines())
    return header, events


def compact(value):
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def write(path, header, events):
    path.write_bytes(b"".join(compact(line) + b"\n" for line in (header, *events)))
    return path


def chain_anew(header, events):
    """Does what a forger would, after which only the sense of the events can give them away."""
    header["hash"] = "0" * 64
    for event in events:
        del event["hash"]
        data = header["hash"].encode() + compact(event)
        header["hash"] = event["hash"] = hashlib.sha256(data).hexdigest()


def test_it_is_short():
    assert len(AUDITOR.read_text().splitlines()) < 150


@pytest.mark.parametrize("folder", RELEASES, ids=lambda path: path.name)
def test_it_agrees_on_every_match_and_journal(folder):
    shown = expected_of(folder)["show"]
    for path in archives(folder):
        hash, result = shown[path.stem]["hash"], shown[path.stem]["result"]
        caveat = "" if result else ", but its luck cannot be checked until the match ends"
        assert second_audit(path) == f"ok {hash}{caveat}"
    for path in journals(folder):
        assert second_audit(path) == f"ok {read(path)[0]['hash']}"


@pytest.mark.parametrize("kind", ["name", "study", "tournament"])
def test_it_catches_a_changed_or_shortened_journal(kind, tmp_path):
    header, events = read(next(p for p in journals(WITH_JOURNALS) if p.name.startswith(kind)))
    short = write(tmp_path / "short.jsonl", header, events[:-1])
    assert second_audit(short) == f"event {len(events) - 1}: wrong last hash"
    events[1]["player"] = "0" * 64
    changed = write(tmp_path / "changed.jsonl", header, events)
    assert second_audit(changed) == "event 2: wrong seq or hash"


@pytest.mark.parametrize(
    ("kind", "member", "more", "fails_at"),
    [
        ("created", "bank_ms", 1_000, "timeout"),
        ("created", "increment_ms", 1_000, "timeout"),
        ("time-added", "ms", 1_000, "timeout"),
        ("outage", "ms", 1_000, "timeout"),
        ("outage", "ms", 60_000, "outage"),
    ],
)
def test_it_catches_a_forged_clock(kind, member, more, fails_at, tmp_path):
    match = expected_of(WITH_JOURNALS)["club"]["lost on time"]
    header, events = read(WITH_JOURNALS / "backup" / f"{match}.jsonl")
    by_kind = {event["body"]["type"]: event for event in events}
    by_kind[kind]["body"][member] += more
    chain_anew(header, events)
    said = second_audit(write(tmp_path / "forged.jsonl", header, events))
    assert said == f"event {by_kind[fails_at]['seq']}: wrong {fails_at}"
