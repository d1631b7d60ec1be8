"""Rated games, and the ladders that come of them."""

import random
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from openskill.models import PlackettLuce

from rallylog_client import Client, Reason, Refusal, new_key
from rallylog_host import hosting_in_background
from rallylog_host.players import calls
from rallylog_host.players.ratings import Ladder
from rallylog_server.catalogue import results
from rallylog_server.toolkit import RatedResult
from tests.support.club import SHORT, evening, live_games, until
from tests.support.command import User
from tests.support.players import CLOCK, beats, rated_match, tap_until_all_have

NOON = datetime(2026, 3, 4, 12, tzinfo=UTC)


def result(minute, winners, losers):
    return RatedResult("pickleball", {}, NOON + timedelta(minutes=minute), winners, losers, "", "")


def ladder_of(games):
    ladder = Ladder()
    ladder.change(games)
    return ladder


def record_of(client):
    return [(each.wins, each.games) for each in client.profile().ratings]


def test_doubles_rates_each_person_as_openskill_does():
    ladder = ladder_of({"1": result(1, ["a"], ["c"]), "2": result(2, ["c", "d"], ["a", "b"])})
    model = PlackettLuce()
    [[a], [c]] = model.rate([[model.rating()], [model.rating()]])
    [[c, d], [a, b]] = model.rate([[c, model.rating()], [a, model.rating()]])
    for player, theirs in zip("abcd", (a, b, c, d), strict=True):
        ours = ladder.now(player)
        assert ours.rating == pytest.approx(1500 + 30 * (theirs.mu - 25))
        assert ours.uncertainty == pytest.approx(30 * theirs.sigma)


def test_one_who_plays_both_seats_against_a_pair_is_not_taken_for_half_a_side():
    ladder = ladder_of({"1": result(1, ["a"], ["b", "c"])})
    assert ladder.now("a").rating - 1500 == pytest.approx(1500 - ladder.now("b").rating)
    assert ladder.now("a").games == 1


def test_provisional_players_come_after_those_with_ten_games():
    games = {str(n): result(n, ["a"], ["b"]) for n in range(10)}
    ladder = ladder_of(games | {"x": result(20, ["c"], ["a"])})
    assert ladder.now("c").rating > ladder.now("b").rating
    assert ladder.ranks == {"a": 1, "b": 2, "c": 3}


def test_corrections_in_any_order_give_what_the_final_results_alone_do():
    generator, ladder, standing = random.Random(19), Ladder(), {}
    for _ in range(150):
        changes = {}
        for match in generator.sample(range(30), generator.randint(1, 3)):
            winner, loser = generator.sample("abcdef", 2)
            new = result(generator.randrange(20), [winner], [loser])
            changes[str(match)] = new if generator.random() < 0.7 else None
        ladder.change(changes)
        standing |= changes
        afresh = ladder_of(standing)
        assert (ladder.histories, ladder.ranks) == (afresh.histories, afresh.ranks)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": "1"}, "chosen seed"),
        ({"undo": "free"}, "no undo"),
        ({"clock": None}, "needs a clock"),
        ({"seats": []}, "must play in it"),
        ({"seats": None, "open_seats": ["S", "N"]}, "must play in it"),
        ({"seats": None}, "both sides"),
        ({"bots": {"N": "random"}}, "only in a tournament"),
        ({"situation": "lob"}, "Situation"),
    ],
)
def test_a_match_that_would_not_be_fair_cannot_be_rated(ann, options, cause):
    with pytest.raises(Refusal, match=cause):
        ann.create("pickleball", rated=True, **{"seats": ["S"], "clock": CLOCK} | options)


def test_only_a_contested_game_that_was_created_as_rated_counts(ann, bob, sqlite_url):
    own = ann.create("dice-tennis", seats=["S"], clock=CLOCK, rated=True)
    with pytest.raises(Refusal, match="both sides"):
        ann.join(own.invites["N"])
    bob.resign(rated_match(ann, bob))
    labelled = ann.create("dice-tennis", SHORT, seats=["S"], labels={"rated": "yes"})
    bob.join(labelled.invites["N"])
    tap_until_all_have([ann, bob], labelled.match)
    bob.resign(labelled.match)
    assert record_of(ann) == []

    match = beats(ann, bob, labels={"north": "Bob"})
    assert (record_of(ann), record_of(bob)) == ([(1, 1)], [(0, 1)])
    assert ann.summary(match).counts_for_ratings
    [rating] = bob.profile().ratings
    assert (rating.label, rating.provisional, rating.history[0].match_id) == ("Bob", True, match)
    assert rating.history[0].change == rating.rating - 1500 < 0

    branch = ann.branch(match, at=ann.view(match).step, seats=["S"])
    bob.join(branch.invites["N"])
    bob.resign(branch.match)
    ann.import_file(ann.export(match, "record"), "record")
    assert record_of(ann) == [(1, 1)]
    with hosting_in_background(sqlite_url) as elsewhere, Client(elsewhere) as client:
        client.import_file(ann.export(match, "archive"), "archive")
        assert not client.ladder().ladders


def test_a_ruling_corrects_later_ratings_and_a_second_event_is_seeded_by_them(ann):
    event, players = evening(ann, ["Cy", "Di"], "round-robin", rated=True)
    cy, di = players.values()
    [game] = live_games(event)
    tap_until_all_have([cy, di], game.match_id)
    di.resign(game.match_id)
    eve = ann.with_key(new_key())
    beats(eve, cy)

    def after_ruling(winner):
        ann.direct(event, match_id=game.match_id, rule=winner, reason="Seen again", confirmed=True)
        return eve.profile().ratings[0].rating

    until(ann, event, lambda now: not live_games(now))
    cys, dis = ("S", "N") if game.south == 1 else ("N", "S")
    as_played = eve.profile().ratings[0].rating
    assert after_ruling(dis) < after_ruling("void") < as_played
    assert record_of(di) == []
    assert after_ruling(cys) == as_played

    second = ann.create_tournament("Next", "dice-tennis", SHORT, seed_by_rating=True)
    for name, player in {"New": ann.with_key(new_key()), "Di": di, "Eve": eve}.items():
        player.sign_up(second, name)
    entrants = ann.direct(second, start=True).entrants
    assert [each.seed for each in entrants] == [3, 2, 1]
    assert entrants[2].rating == round(as_played, 1)


def test_a_built_in_level_is_rated_and_a_disputed_game_counts_once(ann, bob):
    event = ann.create_tournament("Bots", "pickleball", bots={"Robot": "random"}, rated=True)
    bob.sign_up(event, "Bob")
    [game] = live_games(ann.direct(event, start=True))
    own = bob.view(game.match_id)
    with closing(bob.watch(own.match)) as updates:
        for view in (update.view for update in updates):
            if view.step > 3:
                break
            if view.my_turn:
                bob.tap(view, view.legal[0])
    bob.resign(own.match)
    assert record_of(bob) == [(0, 1)]

    asked = {"match_id": own.match, "reason": "A slip", "confirmed": True}
    [going_on] = live_games(ann.direct(event, go_on={"step": 3}, **asked))
    assert record_of(bob) == []
    bob.resign(going_on.match_id)
    ratings = bob.ladder("pickleball", "Singles").ratings
    assert [(each.name, each.label, each.games) for each in ratings] == [
        ("Random bot", "Robot", 1),
        ("", "Bob", 1),
    ]


def test_every_server_has_the_same_ladder_through_a_prune_and_a_reindex(
    store_url, tmp_path, monkeypatch
):
    monkeypatch.setattr(results, "_PAGE", 2)
    monkeypatch.setattr(results, "_PAGES_AT_ONCE", 1)
    monkeypatch.setattr(calls, "MOST_RANKS", 2)
    user = User(tmp_path / "home")
    with (
        hosting_in_background(store_url) as first,
        hosting_in_background(store_url) as second,
        Client(first) as ann,
        Client(second) as bob,
    ):
        cy = bob.with_key(new_key())
        ann.take_name("Ann")
        for winner, loser in [(ann, bob), (ann, cy), (bob, cy), (ann, bob)]:
            beats(winner, loser, labels={"north": "Ann"})
            assert ann.ladder() == bob.ladder()
        match = beats(ann, cy)
        ladder = bob.ladder("Dice Tennis")
        assert [each.player for each in ladder.ratings] == [ann.player, bob.player, cy.player]

        user("backup", "-o", tmp_path / "backup", "--store", store_url, "--prune")
        assert next(iter(ann.matches())).pruned
        assert ann.ladder() == ladder
        user("reindex", "--store", store_url)
        assert ann.ladder() == bob.ladder() == ladder
        assert ann.profile().ratings[0].history[-1].match_id == match
        with pytest.raises(Refusal, match="basic singles") as raised:
            ann.ladder(mode="triples")
        assert raised.value.reason is Reason.BAD_REQUEST
    lines = user("ladder", "--store", store_url, "--json").lines
    assert [line["rating"] for line in lines] == [each.rating for each in ladder.ratings]
    text = user("ladder", "--store", store_url).out
    assert "Dice tennis: 5 rated games" in text
    assert "Ann (guest)" in text
    assert "No rated game" in user("ladder", "pickleball", "doubles", "--store", store_url).err
