"""Each release's folder here opens whole. `scripts/write_release_data.py` adds one."""

import sqlite3
from contextlib import closing

import pytest

from rallylog_replay import read_archive
from tests.promises.legal_taps import digests_of_legal_taps
from tests.promises.releases import RELEASES, archives, like
from tests.support.command import User
from tests.support.redis_processes import connect


@pytest.fixture
def ann(release, store):
    return User(release / "homes" / "ann", RALLYLOG_STORE=store)


@pytest.fixture
def bob(release, store):
    return User(release / "homes" / "bob", RALLYLOG_STORE=store)


def test_the_first_release_has_every_kind_of_event_that_it_knew():
    logs = [read_archive(path.read_bytes()) for path in archives(RELEASES[0])]
    assert len({type(match.event.body) for log in logs for match in log}) == 12


def test_every_match_is_listed_shown_and_exported_as_it_was(command, release, expected):
    assert like(expected["list"], command("list", "--json").lines) == expected["list"]
    for match, shown in expected["show"].items():
        assert like(shown, command.json("show", match)) == shown
        if shown["result"]:
            events = command("export", match, "-o", "-", "--format", "archive").out.splitlines()[1:]
            assert events == (release / "backup" / f"{match}.jsonl").read_text().splitlines()[1:]
            assert command.json("audit", match)["ok"]
    assert command.json("list", "--label", "south=Åsa 早")["match"] == expected["matches"]["undo"]


def test_the_same_taps_are_legal_at_every_step(release, expected):
    assert like(expected["legal"], digests_of_legal_taps(release)) == expected["legal"]


def test_live_matches_play_on_with_their_seats_invites_offers_and_seeds(ann, bob, expected):
    offered, waiting = (expected["matches"][name] for name in ("live with an offer", "waiting"))
    assert bob.json("undo", offered, "--accept")["step"] == 1
    assert bob.json("join", expected["invite"])["seats"] == ["N"]
    for match in (offered, waiting):
        ann("tap", match, "keep")
        bob("resign", match)
        assert ann.json("audit", match)["ok"]  # so the new draws came from the committed seed


def test_the_tournament_is_whole(ann, release, expected):
    for command in ("standings", "run"):
        standings = ann.json("tournament", command, release / "cup.toml")
        assert like(expected["standings"], standings) == expected["standings"]
    assert len(ann("list", "--json").lines) == len(expected["list"])
    ann("tournament", "audit", release / "cup.toml")


def test_files_open_without_a_store(release, expected):
    user = User(release / "homes" / "ann")
    assert all(line["ok"] for line in user("audit", *archives(release), "--json").lines)
    user("tournament", "audit", release / "site")
    assert user.json("new", "pickleball", "--situation", release / "card.toml")["legal"]
    assert user.json("show", release / "records" / "typed.rally")["tap"] == "power 7"
    for match, shown in expected["show"].items():
        if shown["result"]:
            read = user.json("show", release / "records" / f"{match}.rally")
            then = {name: shown[name] for name in ("step", "score", "position")}
            then["result"] = {name: shown["result"][name] for name in ("winner", "by")}
            assert like(then, read) == then


def newer(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return path


def test_a_newer_format_is_refused_as_such(release, redis_url):
    user, first, second = User(release / "homes" / "ann"), *archives(release)[:2]
    with closing(sqlite3.connect(release / "store.db")) as db:
        db.execute("PRAGMA user_version = 99")
    user("list", "--store", redis_url)
    with connect(redis_url) as redis:
        assert redis.set("rallylog:format", 99, get=True) == b"1"
    newer(release / "site" / "standings.json", '"site_format": ', '"site_format": 99')
    newer(second.with_suffix(".private.json"), '"format":1', '"format":99,"more":1')
    for arguments in [
        ("list", "--store", f"sqlite:///{release / 'store.db'}"),
        ("list", "--store", redis_url),
        ("restore", release / "backup"),
        ("show", newer(first, '{"format":1', '{"format":99')),
        ("show", newer(min((release / "records").iterdir()), "rules: ", "rules: 99")),
        ("show", newer(release / "records" / "typed.rally", "", "version: 99\nnew: 1\n")),
        ("new", "pickleball", "--situation", newer(release / "card.toml", "", "version = 99\n")),
        ("tournament", "standings", newer(release / "cup.toml", "", "version = 99\n")),
        ("tournament", "audit", release / "site"),
    ]:
        assert "Upgrade rallylog" in user(*arguments, status=1).err, arguments
