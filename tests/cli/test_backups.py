"""`rallylog backup` and `rallylog restore`."""

import pytest

from rallylog_cli.commands import backups as command
from rallylog_client import Client
from tests.support.command import User
from tests.support.processes import ServerProcess
from tests.support.redis_processes import connect
from tests.support.stores import on_store
from tests.support.tampering import cut_log, edit_log
from tests.support.waiting import free_port


@pytest.fixture
def ann(tmp_path, store_url):
    return User(tmp_path / "ann", RALLYLOG_STORE=store_url)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups" / "today"


def finished(user):
    user("resign", match := user.new("pickleball", "event=Club night"))
    return match


def outcomes(ran):
    return {line["match"]: line["outcome"] for line in ran.lines}


def listed(user, *options):
    return {line["match"] for line in user("list", *options, "--json").lines}


def test_live_matches_play_on_in_the_other_kind_of_store(
    ann, folder, tmp_path, store_url, redis_url, sqlite_url
):
    made, over = ann.json("new", "dice-tennis", "--seat", "S"), finished(ann)
    live, other = made["match"], sqlite_url if store_url == redis_url else redis_url
    ann("backup", "-o", folder)
    assert outcomes(ann("restore", folder, "--store", other, "--json")) == dict.fromkeys(
        (live, over), "restored"
    )
    assert listed(ann, "--store", other, "--mine") == {live, over}
    assert listed(ann, "--store", other, "--label", "event=Club night") == {over}
    bob = User(tmp_path / "bob")
    dice = []
    for url in (store_url, other):
        assert bob.json("join", made["invites"]["N"], "--store", url)["seats"] == ["N"]
        ann("tap", live, "keep", "--store", url)
        dice.append(bob.json("show", live, "--store", url)["position"])
    assert dice[0] == dice[1]
    assert {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())} == {0}
    assert ann.json("audit", folder / f"{over}.jsonl")["ok"]


def test_prune_frees_the_store_of_finished_matches_and_restore_undoes_that(ann, folder, store_url):
    live, over = ann.new("pickleball"), finished(ann)
    before = ann("log", over, "--json").out
    assert outcomes(ann("backup", "-o", folder, "--prune", "--json")) == {
        live: "saved",
        over: "pruned",
    }
    assert listed(ann) == {live, over}
    assert "rallylog restore" in ann.refused("show", over)
    assert on_store(store_url, lambda store: store.length(over)) == 0
    assert "Restored 1 match. The store already had 1." in ann("restore", folder).out
    assert ann("log", over, "--json").out == before


def test_a_match_that_changes_as_it_is_saved_is_not_pruned(ann, folder, store_url, monkeypatch):
    over, write = finished(ann), command._write

    def write_slowly(*arguments):
        write(*arguments)
        edit_log(store_url, over, lambda rows: [*rows, rows[-1]])

    monkeypatch.setattr(command, "_write", write_slowly)
    assert ann.json("backup", "-o", folder, "--prune")["outcome"] == "saved"


def test_a_file_that_does_not_read_back_keeps_its_match_in_the_store(ann, folder, monkeypatch):
    over = finished(ann)
    monkeypatch.setattr(command, "save", lambda path, data, mode: path.write_bytes(data[:-9]))
    assert "does not read back" in ann("backup", "-o", folder, "--prune", status=1).err
    assert listed(ann) == {over}


def test_a_damaged_log_is_named_and_costs_neither_its_earlier_backup_nor_the_others(
    ann, folder, store_url
):
    damaged = finished(ann)
    ann("backup", "-o", folder)
    good, sound = (folder / f"{damaged}.jsonl").read_bytes(), finished(ann)
    edit_log(store_url, damaged, lambda rows: [rows[0], (b"{}", rows[1][1]), *rows[2:]])
    ran = ann("backup", "-o", folder, "--prune", "--json", status=1)
    assert outcomes(ran) == {damaged: "failed", sound: "pruned"}
    assert (folder / f"{damaged}.jsonl").read_bytes() == good
    assert outcomes(ann("restore", folder, "--json", status=1))[damaged] == "failed"


def test_neither_side_is_ever_overwritten_with_less(ann, folder, store_url):
    match = ann.new("pickleball")
    ann("tap", match, "stand h1", "stand f11")
    ann("backup", "-o", folder)
    cut_log(store_url, match, keep=4)
    assert "has events that the store lacks" in ann("backup", "-o", folder, status=1).err
    assert ann.json("restore", folder)["outcome"] == "restored"
    ann("tap", match, "pass")
    assert ann.json("restore", folder)["outcome"] == "present"
    assert ann.json("show", match)["step"] == 3
    cut_log(store_url, match, keep=3)
    ann("tap", match, "stand g1")
    assert "a different log" in ann("restore", folder, status=1).err


def test_a_bad_file_fails_alone(ann, folder, tmp_path):
    lone, swapped, cut, sound = (ann.new("pickleball") for _ in range(4))
    ann("backup", "-o", folder)
    (folder / f"{lone}.private.json").replace(folder / f"{swapped}.private.json")
    (folder / f"{cut}.jsonl").write_bytes((folder / f"{cut}.jsonl").read_bytes()[:-30])
    (folder / "notes.txt").write_text("Not a match.")
    ran = ann("restore", folder, "--store", f"sqlite:///{tmp_path}/new.db", "--json", status=1)
    reasons = {line["match"]: line["reason"] for line in ran.lines}
    assert reasons.pop(sound) is None
    assert "No such file" in reasons[lone]
    assert "another match's" in reasons[swapped]
    assert "cut short" in reasons[cut]


def test_an_imported_archive_comes_back_as_one(ann, folder, tmp_path):
    other = User(tmp_path / "other")
    other("export", match := finished(other), "-o", tmp_path / "a.jsonl")
    ann("import", tmp_path / "a.jsonl")
    other("backup", "-o", tmp_path / "others")
    assert "as an imported archive" in ann("restore", tmp_path / "others", status=1).err
    ann("backup", "-o", folder, "--prune")
    ann("restore", folder)
    assert (ann.json("list")["match"], ann.json("list")["imported"]) == (match, True)


def test_wrong_usage(tmp_path):
    remote = User(tmp_path, RALLYLOG_SERVER=f"127.0.0.1:{free_port()}")
    assert "never through a server" in remote.refused("backup", "-o", tmp_path, status=2)
    assert "Restored 0 matches" in User(tmp_path)("restore", tmp_path).out
    assert "has no match" in User(tmp_path).refused("restore", tmp_path)
    assert "No such file" in User(tmp_path).refused("restore", tmp_path / "none")


def test_importing_a_backups_archive_does_not_cost_the_backup_its_seed(ann, folder):
    match = finished(ann)
    ann("backup", "-o", folder, "--prune")
    private = (folder / f"{match}.private.json").read_bytes()
    ann("import", folder / f"{match}.jsonl")
    assert ann.json("backup", "-o", folder, "--prune")["outcome"] == "pruned"
    assert (folder / f"{match}.private.json").read_bytes() == private
    ann("restore", folder)
    assert listed(ann, "--mine") == {match}


def test_a_mistyped_store_is_not_backed_up_as_an_empty_one(tmp_path):
    arguments = "backup", "-o", tmp_path / "b", "--store", f"sqlite:///{tmp_path}/typo.db"
    assert "does not exist" in User(tmp_path).refused(*arguments, status=3)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "loss",
    [("XDEL", "2-0"), ("XDEL", "5-0"), ("XTRIM", "MAXLEN", 2)],
    ids=["middle", "end", "start"],
)
def test_entries_lost_from_a_stream_cost_neither_a_backup_nor_an_export(
    me, redis_url, folder, loss
):
    with ServerProcess(redis_url) as server:
        at = "--server", server.address
        match = me.new("pickleball", *at)
        me("tap", match, "stand h1", "stand f11", *at)
        me("backup", "-o", folder, "--store", redis_url)
        me("export", match, "-o", folder / "export.jsonl", *at)
        before = {path: path.read_bytes() for path in folder.iterdir()}
        with connect(redis_url) as redis:
            assert redis.execute_command(loss[0], f"rallylog:{{{match}}}:log", *loss[1:])
        me("backup", "-o", folder, "--store", redis_url, status=1)
        if loss[1] != "5-0":  # Without its last entry, a log is a sound shorter one.
            assert "damaged" in me.refused("export", match, "-o", folder / "export.jsonl", *at)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_export_checks_what_a_server_sends(me, tmp_path, monkeypatch):
    match, path = me.new("pickleball"), tmp_path / "game.jsonl"
    me("export", match, "-o", path)
    good = path.read_bytes()
    lines = good.splitlines(keepends=True)
    monkeypatch.setattr(Client, "export", lambda *_: b"".join(lines[:2] + lines[3:]))
    assert "damaged at event 2" in me.refused("export", match, "-o", path)
    assert path.read_bytes() == good
