"""Journals in `rallylog backup`, `restore`, `audit` and `reindex`."""

import asyncio
import json
import subprocess
import sys

import pytest

from rallylog_engine import Entry
from rallylog_engine.toolkit import NO_HASH, chain_hash
from rallylog_replay.toolkit import JOURNAL_KINDS, write_journal
from tests.support.command import User
from tests.support.journals import (
    ANN,
    BOB,
    DIARY,
    Admitted,
    Wrote,
    append,
    create,
    falsify,
    server_on,
)
from tests.support.stores import on_store
from tests.support.tampering import cut_log, edit_log


@pytest.fixture(autouse=True)
def _diaries_are_known(monkeypatch):
    monkeypatch.setitem(JOURNAL_KINDS, "diary", DIARY)


@pytest.fixture
def ann(tmp_path, sqlite_url):
    return User(tmp_path / "ann", RALLYLOG_STORE=sqlite_url)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backup"


@pytest.fixture
def diary(sqlite_url):
    made = on_server(sqlite_url, create, "new", Wrote("true"), Wrote("é\u2028早"))
    on_server(sqlite_url, append, made, "r1", Wrote("more"))
    return made


@pytest.fixture
def file(ann, diary, folder):
    ann("backup", "-o", folder)
    return folder / "journals" / f"{diary}.jsonl"


def on_server(url, work, *arguments):
    async def run():
        async with server_on(url) as server:
            return await work(server, *arguments)

    return asyncio.run(run())


def stored(url, diary):
    return on_store(url, lambda store: store.read(diary, 1, 100))


def listed(url, member):
    return [row.id for row in on_server(url, lambda s: s.journals.page(DIARY, member.player)).rows]


def rehashed(texts):
    entries = []
    for data in texts:
        entries.append(Entry(data, chain_hash(entries[-1].hash if entries else NO_HASH, data)))
    return entries


def test_a_journal_comes_back_in_another_store_and_grows_there(
    ann, diary, file, folder, sqlite_url, redis_url
):
    assert ann("restore", folder, "--store", redis_url).out == "Restored 1 journal.\n"
    first = on_server(sqlite_url, append, diary, "r2", Admitted(BOB.player))
    ann("resign", ann.new("dice-tennis"))
    said = ann("backup", "-o", folder, "--prune").out
    assert "Saved 1 match and 1 journal" in said
    assert "Removed 1 finished" in said
    for outcome in ("restored", "present"):
        line = ann("restore", folder, "--store", redis_url, "--json").lines[-1]
        assert (line["match"], line["journal"], line["outcome"]) == (None, diary, outcome)
    assert stored(redis_url, diary) == stored(sqlite_url, diary)
    assert listed(redis_url, ANN) == listed(redis_url, BOB) == [diary]
    assert on_server(redis_url, append, diary, "r2", Admitted(BOB.player)) == first
    assert [line["ok"] for line in ann("audit", folder, "--json").lines] == [True, True]
    assert {path.stat().st_mode & 0o077 for path in (file, file.parent)} == {0}


def test_an_unchanged_journal_is_not_written_again(ann, file, folder):
    before = file.stat().st_ino
    assert ann.json("backup", "-o", folder)["outcome"] == "saved"
    assert file.stat().st_ino == before


@pytest.mark.parametrize(
    ("harm", "words"),
    [(falsify, "event 2: Its hash"), (lambda rows: rows[:3], "has events that the store lacks")],
)
def test_a_harmed_journal_is_named_and_its_file_is_kept(
    ann, diary, file, folder, sqlite_url, harm, words
):
    before = file.read_bytes()
    edit_log(sqlite_url, diary, harm)
    said = ann("backup", "-o", folder, status=1).err
    assert f"Journal {diary}: " in said
    assert words in said
    assert file.read_bytes() == before


def test_restore_mends_a_cut_journal_and_never_overwrites_another(
    ann, diary, file, folder, sqlite_url
):
    whole = stored(sqlite_url, diary)
    cut_log(sqlite_url, diary, keep=3)
    ann("restore", folder)
    assert stored(sqlite_url, diary) == whole
    cut_log(sqlite_url, diary, keep=3)
    on_server(sqlite_url, append, diary, "r2", Wrote("other"))
    assert "a different log" in ann("restore", folder, status=1).err


def test_a_damaged_cut_or_forged_file_fails_at_its_event_and_is_not_restored(
    ann, diary, file, folder, sqlite_url, tmp_path
):
    sound, texts = file.read_bytes(), [data for data, _ in stored(sqlite_url, diary)]
    lines, empty = sound.splitlines(keepends=True), f"sqlite:///{tmp_path}/empty.db"
    by_bob = texts[3].replace(ANN.player.encode(), BOB.player.encode())
    for data, seq, words in [
        (sound.replace(b'"true"', b'"fake"'), 2, "Its hash does not match"),
        (sound.replace(b'"true"', b'"true","more":1'), 2, "Its hash does not match"),
        (b"".join(lines[:2] + lines[3:]), 2, "It is missing"),
        (b"".join(lines[:-1]), 4, "the file ends before"),
        (lines[0], 1, "It is missing"),
        (sound[:-20], 4, "cut short"),
        (write_journal(diary, rehashed([*texts[:3], by_bob])), 4, "Only its writers"),
        (write_journal(diary, rehashed([texts[0].replace(b"diary-", b"diary-x")])), 1, "not open"),
    ]:
        file.write_bytes(data)
        verdict = ann.json("audit", file, status=1)
        assert (verdict["seq"], words in verdict["reason"]) == (seq, True), verdict
        assert f"Event {seq} fails" in ann("restore", folder, "--store", empty, status=1).err
    assert stored(empty, diary) == []


def test_the_audit_finds_a_doubled_command_and_a_dropped_end(ann, diary, file, sqlite_url):
    entries = stored(sqlite_url, diary)
    audit = "audit", file, "--receipt", entries[3].hash
    assert "ok. Checked 4 events, 1 receipt." in ann(*audit).out
    file.write_bytes(write_journal(diary, entries[:3]))
    assert "cut short" in ann(*audit, status=1).out
    again = entries[1].data.replace(b'"seq":2', b'"seq":5')
    file.write_bytes(write_journal(diary, rehashed([*(data for data, _ in entries), again])))
    assert "at event 5. Its command had already" in ann("audit", file, status=1).out


def test_a_file_that_a_tool_has_saved_again_gets_the_same_verdict(ann, file):
    verdict = ann.json("audit", file)
    objects = [dict(reversed(json.loads(line).items())) for line in file.read_bytes().splitlines()]
    for data in [
        "\r\n".join(map(json.dumps, objects)).encode("utf-16"),
        json.dumps(objects, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    ]:
        file.write_bytes(data)
        assert ann.json("audit", file) == verdict


@pytest.mark.parametrize("novelty", ["kind", "format"])
def test_a_later_releases_journal_is_saved_and_otherwise_refused(
    ann, diary, folder, sqlite_url, monkeypatch, novelty
):
    if novelty == "kind":
        monkeypatch.delitem(JOURNAL_KINDS, "diary")
    else:
        texts = [data for data, _ in stored(sqlite_url, diary)]
        newer = [data.replace(b'"format":1', b'"format":2') for data in texts]
        newer = [data.replace(b'"request"', b'"asked"') for data in newer]
        edit_log(sqlite_url, diary, lambda _: rehashed(newer))
    ann("backup", "-o", folder)
    saved = (folder / "journals" / f"{diary}.jsonl").read_bytes()
    assert saved == write_journal(diary, stored(sqlite_url, diary))
    verdict = ann.json("audit", folder, status=1)
    assert not verdict["checked"]
    for said in (verdict["reason"], ann("restore", folder, status=1).err, ann("reindex").err):
        assert "Upgrade rallylog" in said


def test_reindex_builds_the_listings_again(ann, diary, sqlite_url):
    async def forget(store):
        for term in ("journals:diary:", f"journals:diary:{ANN.player}"):
            await store.unindex((await store.find(term, None, 1))[0], [term])

    on_store(sqlite_url, forget)
    assert listed(sqlite_url, ANN) == []
    assert ann("reindex").out == "The catalogue has 1 journal.\n"
    assert listed(sqlite_url, ANN) == [diary]


def test_commands_on_matches_pass_journals_by_or_refuse_them_clearly(ann, diary, file):
    assert ann("list", "--json").lines == ann("feed", "--json").lines == []
    for words in (["show", diary], ["resign", diary]):
        assert "is a diary's id, and this needs a match's" in ann.refused(*words)
    for command in ("show", "import"):
        assert "the journal of a diary, and not a match" in ann(command, file, status=1).err
    assert "audited from its file" in ann("audit", diary, status=1).out


def test_the_second_auditor_checks_a_journals_chain(ann, file, pytestconfig):
    def second_audit():
        command = [sys.executable, "-S", pytestconfig.rootpath / "examples/second_auditor.py", file]
        ran = subprocess.run(command, capture_output=True, text=True, check=False)
        return (ran.stdout + ran.stderr).strip()

    assert second_audit() == f"ok {ann.json('audit', file)['hash']}"
    file.write_bytes(file.read_bytes().replace(b'"true"', b'"fake"'))
    assert second_audit() == "event 2: wrong seq or hash"
