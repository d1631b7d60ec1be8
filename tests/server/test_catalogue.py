"""Listings and rally searches give what the logs say, whatever state the catalogue is in."""

import asyncio
from random import Random

import pytest
from msgspec.structs import replace

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import MatchFilter, RallyFilter, Unavailable, rallies_of
from rallylog_replay import read_archive
from rallylog_server import backups, serving_in_background
from rallylog_server.catalogue import clerk, index, intents, rounds
from rallylog_server.tally import TALLY
from rallylog_wire import read_summary
from rallylog_wire.toolkit import rally_filter_message, read_rally_facts, write_match_filter
from tests.support.command import User
from tests.support.raw import RECORD, Raw, opponents, refused, request
from tests.support.records import SAMPLES
from tests.support.stores import as_release_1, change_cells, on_store
from tests.support.tampering import cut_log, edit_log
from tests.support.waiting import until

NAMES = ("Ann", "Bo", "Zoë", "Ann & Bo")


def pages(raw, message, method="ListMatches"):
    while True:
        yield (page := raw.send(method, message))
        if not page.next_page_token:
            return
        message.page_token = page.next_page_token


def listed(raw, size=0, **wanted):
    message = request("ListMatches", page_size=size)
    write_match_filter(MatchFilter(**wanted), message)
    return [summary.created.match_id for page in pages(raw, message) for summary in page.matches]


def found_rallies(raw, rallies=None, size=0, **wanted):
    asked = rally_filter_message(rallies or RallyFilter())
    message = request("SearchRallies", rallies=asked, page_size=size)
    write_match_filter(MatchFilter(**wanted), message.matches)
    found = []
    for page in pages(raw, message, "SearchRallies"):
        assert sum(len(match.rallies) for match in page.matches) <= (size or 100)
        for match in page.matches:
            found += [(match.summary.created.match_id, read_rally_facts(r)) for r in match.rallies]
    return found


def play(raw, view, rng, taps):
    for _ in range(taps):
        if view.legal:
            view = raw.tap(view, rng.choice(view.legal))
    return view


def make_a_club(ann, bob, rng):
    """Gives the ids of matches of every kind, newest first."""
    ids = []
    for _ in range(24):
        south, north = rng.sample(NAMES, 2)
        labels = {"south": south, "north": north, "round": rng.choice("12")}
        game, settings = rng.choice(
            [("dice-tennis", {"points": "2"}), ("pickleball", {"level": "advanced", "points": "2"})]
        )
        asked = {"labels": labels, "settings": settings, "seed": str(rng.random())}
        kind = rng.choice(["alone", "alone", "waiting", "resigned", "branch"])
        if kind == "waiting":
            view = bob.create(game, seating=pb.Seating(seats=["S"]), **asked)
        elif kind == "resigned":
            view = bob.Resign(match_id=opponents(ann, bob, game, **asked).match_id).view
        elif kind == "branch":
            data = (SAMPLES / "rare-singles.rally").read_bytes()
            ids.append(ann.upload(data, RECORD).view.match_id)
            view = bob.Branch(match_id=ids[-1], point={"rally": 2}, labels=labels).view
        else:
            view = play(ann, ann.create(game, **asked), rng, rng.choice([5, 40]))
        ids.append(view.match_id)
    return ids[::-1]


def random_filter(rng, summaries):
    some, other = rng.sample(summaries, 2)
    values = {
        "creator": some.creator,
        "holder": other.creator,
        "labels": {"round": rng.choice("12")},
        "status": some.status,
        "game": some.created.game,
        "settings": {"points": "2"},
        "player": rng.choice(NAMES).upper(),
        "origin": next(each.created.origin.match for each in summaries if each.created.origin),
        "since": min(some.time, other.time),
        "until": max(some.time, other.time),
    }
    return {name: values[name] for name in rng.sample(sorted(values), rng.randrange(4))}


def random_rally_filter(rng):
    return RallyFilter(
        side=rng.choice(["", "S", "north"]),
        ended=rng.choice(["", "", "missed", "hit", "Serve fault"]),
        min_shots=rng.choice([0, 0, 2]),
        max_shots=rng.choice([None, None, 3]),
        played=rng.choice([(), (), ("lob",), ("dink", "BOUNCE")]),
    )


@pytest.mark.parametrize("state", ["kept up", "rebuilt", "behind"])
def test_any_mix_of_filters_finds_what_the_logs_have(ann, bob, store_url, monkeypatch, state):
    monkeypatch.setattr(index, "_BLOCK_MATCHES", 4)
    rng = Random(15)
    ids = make_a_club(ann, bob, rng)
    summaries = [read_summary(ann.GetMatch(match_id=match).summary) for match in ids]
    logs = [read_archive(on_store(store_url, backups.copy_of, m).archive).now for m in ids]
    if state == "rebuilt":
        on_store(store_url, rebuild)
    elif state == "behind":
        monkeypatch.setattr(clerk.Clerk, "settle", lambda self: asyncio.sleep(0, False))
    sizes = set()
    for _ in range(40):
        wanted, rallies = random_filter(rng, summaries), random_rally_filter(rng)
        if rallies.side or "player" in wanted:
            rallies = replace(rallies, won=rng.choice([None, True, False]))
        settled = MatchFilter(**wanted).settled()
        matches = [(s, log) for s, log in zip(summaries, logs, strict=True) if settled.passes(s)]
        assert listed(ann, rng.choice([0, 3]), **wanted) == [s.match for s, _ in matches], wanted
        expected = [
            (summary.match, rally)
            for summary, log in matches
            for rally in rallies_of(log.setup, log.line)
            if rallies.settled(settled.player).passes(rally, settled.player, summary.created.labels)
        ]
        assert found_rallies(ann, rallies, rng.choice([0, 7]), **wanted) == expected, rallies
        sizes.add(len(expected))
    assert len(sizes) > 10


async def rebuild(store):
    async with clerk.clerk_of(store) as own:
        await own.rebuild()


def test_a_name_is_found_on_either_side_however_it_is_typed(ann):
    one = ann.create(labels={"south": "Zoë  Müller", "north": "Ann & Bo"}).match_id
    two = ann.create(labels={"south": "Bo", "north": "Annie"}).match_id
    assert listed(ann, player=" ZOE\u0308 mu\u0308ller") == [one]
    assert listed(ann, player="ann") == [one]
    assert listed(ann, player="Bo") == [two, one]


def test_a_cold_server_folds_no_finished_log_to_list_or_search(store_url):
    with serving_in_background(store_url) as address, Raw(address, "ann") as ann:
        data = (SAMPLES / "dice-tennis.rally").read_bytes()
        ids = [ann.upload(data, RECORD).view.match_id for _ in range(5)]
    with serving_in_background(store_url) as address, Raw(address) as spectator:
        loads = TALLY.cache_loads
        assert listed(spectator, status="over") == ids[::-1]
        assert {match for match, _ in found_rallies(spectator)} == set(ids)
        assert TALLY.cache_loads == loads


def test_a_page_is_full_however_rare_its_matches_are(ann):
    wanted = ann.create(labels={"a": "1", "b": "1"}).match_id
    for number in range(20):
        ann.create(labels={"ab"[number % 2]: "1"})
    page = ann.ListMatches(labels={"a": "1", "b": "1"}, page_size=2)
    assert ([m.created.match_id for m in page.matches], page.next_page_token) == ([wanted], "")


def test_a_summary_has_the_time_of_the_end_which_a_ruling_does_not_move(ann, bob):
    made = ann.CreateMatch(game="dice-tennis", seating=pb.Seating(no_seat=True))
    match = made.view.match_id
    bob.JoinMatch(match_id=match, code=made.invites["S"])
    assert not ann.GetMatch(match_id=match).summary.HasField("ended")
    time = bob.Resign(match_id=match).events[0].time
    ann.Rule(match_id=match, no_winner=True, reason="It rained.")
    assert ann.GetMatch(match_id=match).summary.ended == time
    assert ann.ListMatches().matches[0].ended == time


def test_old_matches_that_are_restored_take_their_places_by_time(
    ann, store_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(index, "_BLOCK_MATCHES", 2)
    other, ids = f"sqlite:///{tmp_path / 'other.db'}", []
    with serving_in_background(other) as address, Raw(address, "bob") as elsewhere:
        for _ in range(5):
            ids += ann.create().match_id, elsewhere.create().match_id
    user = User(tmp_path / "home")
    user("backup", "--store", other, "-o", tmp_path / "backup")
    user("restore", "--store", store_url, tmp_path / "backup")
    assert listed(ann) == listed(ann, size=3) == ids[::-1]


def test_rallies_of_a_live_match_are_found_and_an_undo_takes_them_back(ann):
    view = ann.create("dice-tennis", seed="1")
    while not view.HasField("rally") and not (view.score.south or view.score.north):
        view = ann.tap(view, view.legal[0])
    assert [(match, rally.number) for match, rally in found_rallies(ann)] == [(view.match_id, 1)]
    ann.Undo(match_id=view.match_id)
    assert found_rallies(ann) == []


def test_a_quiet_live_match_is_filed_for_other_servers(ann, store_url, monkeypatch):
    monkeypatch.setattr(rounds, "_QUIET_SECONDS", 0)
    view = play(ann, ann.create("dice-tennis", seed="1"), Random(1), 30)
    with serving_in_background(store_url) as address, Raw(address) as spectator:
        until(lambda: len(found_rallies(spectator)) == view.score.south + view.score.north > 0)


def test_no_cell_has_a_secret_of_a_live_match(ann, bob, store_url):
    made = ann.CreateMatch(game="dice-tennis", seed="the-seed", seating=pb.Seating(seats=["S"]))
    bob.JoinMatch(match_id=made.view.match_id, code=made.invites["N"])
    listed(ann)
    cells = b" ".join(change_cells(store_url, dict).values())
    assert made.view.match_id.encode() in cells
    for secret in ("the-seed", made.invites["N"], ann.key, "roll"):
        assert secret.encode() not in cells


@pytest.mark.parametrize("count", [5, 130])
def test_a_store_of_release_1_is_caught_up_with_right_answers_meanwhile(store_url, count):
    with serving_in_background(store_url) as address, Raw(address, "ann") as ann:
        ids = [ann.create("dice-tennis").match_id for _ in range(count)]
        ann.Resign(match_id=ids[1])
    as_release_1(store_url)
    with serving_in_background(store_url) as address, Raw(address, "ann") as ann:
        assert listed(ann, status="over") == [ids[1]]
        changes = [change for response in ann.Feed() for change in response.changes]
        assert sorted(c.summary.created.match_id for c in changes if c.kind == 1) == sorted(ids)
        loads = TALLY.cache_loads
        assert (listed(ann), listed(ann, status="over")) == (ids[::-1], [ids[1]])
        assert TALLY.cache_loads == loads


def test_what_a_server_with_no_catalogue_writes_is_found(store_url, monkeypatch):
    with serving_in_background(store_url) as address, Raw(address, "ann") as ann:
        ended = ann.create().match_id
    with monkeypatch.context() as old:
        old.setattr(intents, "TERM", "unread")
        old.setattr(clerk.Clerk, "finish", lambda *_: None)
        old.setattr(rounds, "_ROUND_SECONDS", 600)
        with serving_in_background(store_url) as address, Raw(address, "ann") as ann:
            ann.Resign(match_id=ended)
            new = ann.create().match_id
    with serving_in_background(store_url) as address, Raw(address) as spectator:
        assert listed(spectator, status="over") == [ended]
        assert listed(spectator, status="playing") == [new]


def test_a_log_that_has_lost_its_end_is_listed_as_it_is_now(ann, store_url):
    view = ann.create()
    ann.Resign(match_id=view.match_id)
    assert listed(ann, status="over") == [view.match_id]
    cut_log(store_url, view.match_id, view.seq)
    assert listed(ann, status="over") == []
    cut_log(store_url, view.match_id, 0)
    assert listed(ann) == []


def test_a_damaged_catalogue_loses_nothing_and_reindex_mends_it(ann, store_url, tmp_path):
    good, bad = (ann.create(labels={"event": name}).match_id for name in ("good", "bad"))
    listed(ann)
    cursor = ann.ListMatches().cursor
    change_cells(store_url, lambda cells: dict.fromkeys(cells, b"{oops"))
    assert listed(ann) == [bad, good]
    edit_log(store_url, bad, lambda rows: [*rows[:-1], (b"{}", "0" * 64)])
    user = User(tmp_path / "home", RALLYLOG_STORE=store_url)
    assert user.json("reindex") == {"matches": 1, "unreadable": [bad]}
    assert ann.ListMatches().unreadable == [bad]
    assert not ann.ListMatches(labels={"event": "good"}).unreadable
    assert [list(response.changes) for response in ann.Feed(after=cursor)] == [[]]


def test_taps_and_listings_go_on_while_the_catalogue_cannot_be_written(ann, monkeypatch):
    async def refuse(*arguments, **options):
        raise Unavailable("No.")

    monkeypatch.setattr(clerk.Committer, "_commit", refuse)
    view = ann.tap(ann.create(), "stand h1")
    ann.Resign(match_id=view.match_id)
    assert listed(ann, status="over") == [view.match_id]


@pytest.mark.parametrize(
    ("fields", "reason", "cause"),
    [
        ({"matches": {"game": "chess"}}, "BAD_SETTING", "no game"),
        ({"matches": {"settings": {"levle": "basic"}}}, "BAD_SETTING", "level"),
        ({"matches": {"settings": {"level": "hard"}}}, "BAD_SETTING", "advanced"),
        ({"matches": {"since": {"seconds": 2**62}}}, "BAD_REQUEST", "`since`"),
        ({"rallies": {"ended": "smash"}}, "BAD_REQUEST", "smashed"),
        ({"rallies": {"played": ["drop"]}}, "BAD_REQUEST", "dink"),
        ({"rallies": {"won": True}}, "BAD_REQUEST", "by whom"),
        ({"rallies": {"min_shots": 3, "max_shots": 2}}, "BAD_REQUEST", "at least 3"),
        ({"page_token": "a b"}, "BAD_REQUEST", "token"),
    ],
)
@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
def test_a_filter_that_nothing_could_pass_is_refused(ann, fields, reason, cause):
    assert cause in refused("INVALID_ARGUMENT", reason, ann.SearchRallies, **fields).message
