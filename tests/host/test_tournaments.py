"""Tournaments that the server runs, as an organiser and the entrants meet them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

from rallylog.v1 import tournament_pb2 as pb
from rallylog_client import AsyncClient, Invite, Reason, Refusal, new_key
from rallylog_engine import Bank, TimeAdded
from tests.support.club import (
    SHORT,
    evening,
    first_legal,
    games_of,
    invite_for,
    is_over,
    live_games,
    name_of,
    own_game,
    play_on,
    south_wins_round,
    until,
)


def refusal_of(call, *args, **kwargs):
    with pytest.raises(Refusal) as raised:
        call(*args, **kwargs)
    return raised.value


def has_a_point(view):
    return view.score.south or view.score.north


def test_programs_and_built_in_bots_play_a_swiss_to_its_end(host, ann, bob):
    bots = {"Casual": "casual", "Random": "random"}
    event = ann.create_tournament(
        "Open", "dice-tennis", SHORT, format="swiss", bots=bots, check_in=True
    )
    assert event.terms.bank > 0
    assert event.terms.increment > 0
    assert bob.sign_up(event, "Bob").you.errand == pb.ERRAND_CHECK_IN
    key = new_key()
    ann.with_key(key).sign_up(event, "Cy")

    def blocking():
        return [bob.play(view, first_legal) for view in bob.tournament_games(event)]

    async def with_asyncio():
        async with AsyncClient(host, key) as cy:
            return [await cy.play(view, first_legal) async for view in cy.tournament_games(event)]

    with ThreadPoolExecutor() as threads:
        playing = [threads.submit(blocking), threads.submit(asyncio.run, with_asyncio())]
        until(
            ann, event, lambda now: all(e.status == pb.ENTRANT_STATUS_PRESENT for e in now.entrants)
        )
        assert ann.direct(event, start=True).planned_rounds == 2
        assert [len(each.result()) for each in playing] == [2, 2]

    end = bob.tournament(event)
    assert is_over(end)
    assert end.you.errand == pb.ERRAND_OVER
    assert [row.points for row in end.standings] == [2, 1, 1, 0]
    assert f"{end.standings[0].name} has won" in end.words
    assert [each.tournament_id for each in bob.tournaments(bob.player)] == [event.tournament_id]
    assert len(list(ann.matches(labels={"tournament.id": event.tournament_id}))) == 4
    assert ann.tree(games_of(end)[0].match_id).setup.settings["points"] == "1"


def test_last_weeks_invite_says_that_it_is_over(ann, bob):
    event = ann.create_tournament("Old", "dice-tennis", entrants=["Bob", "Cy"])
    invite = Invite.parse(str(invite_for(event, 1)))
    assert bob.tournament(invite).you.invited_as == "Bob"
    ann.direct(event, end=True)
    assert bob.tournament(invite).you.errand == pb.ERRAND_OVER
    assert refusal_of(bob.sign_up, invite).reason is Reason.TOURNAMENT_OVER
    assert list(bob.tournament_games(invite)) == []


def test_only_the_organiser_directs_and_sees_the_invites(ann, bob):
    event = ann.create_tournament("Closed", "dice-tennis", entrants=["Bob"], by_invite=True)
    assert not bob.tournament(event).you.invites
    assert invite_for(event, 1).code.encode() not in bob.export_tournament(event)
    assert refusal_of(bob.direct, event, end=True).reason is Reason.NOT_ARBITER
    assert refusal_of(bob.sign_up, event, "Bobby").reason is Reason.BAD_INVITE
    assert bob.sign_up(invite_for(event, 1)).you.entrant == 1
    used = refusal_of(bob.with_key(new_key()).sign_up, invite_for(event, 1))
    assert used.reason is Reason.BAD_INVITE
    assert refusal_of(bob.tournament, "tournament-000000000000").reason is Reason.NO_TOURNAMENT


def test_the_organiser_is_a_spectator_of_a_live_game(ann):
    event, players = evening(ann, ["Bob", "Cy"])
    match = own_game(players["Bob"], event).match
    assert ann.view(match).legal == ()
    assert ann.view(match).luck == "secret"
    assert refusal_of(ann.export, match).reason is Reason.SECRET
    assert refusal_of(ann.rule, match, "S", "Mine").reason is Reason.NOT_ARBITER
    assert refusal_of(players["Bob"].review, match).reason is Reason.NO_ANALYSIS
    for key in (event.tournament_id, ann.summary(match).creator):
        assert refusal_of(ann.with_key(key).rule, match, "S", "Mine").reason is Reason.NOT_ARBITER


def test_a_game_in_play_shows_its_score(ann):
    event, players = evening(ann, ["Bob", "Cy"], settings={"points": 2, "dice": 3})
    [game] = live_games(event)
    score = play_on(list(players.values()), game.match_id, has_a_point).score
    shown = until(ann, event, lambda now: games_of(now)[0].score.ByteSize())
    assert (games_of(shown)[0].score.south, games_of(shown)[0].score.north) == (
        score.south,
        score.north,
    )


def test_two_people_each_hold_one_seat_in_doubles(ann, bob):
    doubles = {"format": "doubles", "points": 1}
    event = ann.create_tournament("Pairs", "pickleball", doubles, entrants=["Solo"])
    solo, partner = ann.with_key(new_key()), ann.with_key(new_key())
    solo.sign_up(invite_for(event, 1))
    signed = bob.sign_up(event, "Bob & Di", two_people=True)
    assert "partner" in signed.you.words
    assert refusal_of(ann.direct, event, start=True).reason is Reason.BAD_REQUEST
    partner.sign_up(invite_for(signed, 2, person=2))
    ann.direct(event, start=True)
    seats = [own_game(each, event).seats for each in (solo, bob, partner)]
    assert [len(each) for each in seats] == [2, 1, 1]
    assert len({seat for each in seats for seat in each}) == 4


def test_the_organiser_holds_adds_and_mends(ann):
    event, players = evening(ann, ["Bob", "Cy", "Di", "Ed"], rounds=1)
    ann.direct(event, hold=True)
    event = south_wins_round(ann, event)
    assert not is_over(event)
    assert "held" in event.words
    ann.direct(event, add_round=True)
    ann.direct(event, entrant=1, rename="Bobby")
    assert refusal_of(ann.direct, event, entrant=2, rename="bobby").reason is Reason.SEAT_TAKEN
    ann.direct(event, entrant=2, withdrawn=True)
    assert players["Cy"].tournament(event).you.errand == pb.ERRAND_OUT
    assert refusal_of(players["Cy"].check_in, event).reason is Reason.NOT_ARBITER
    ann.direct(event, entrant=2, withdrawn=False)
    players["Di"].withdraw(event)
    event = ann.direct(event, add_entrant={"name": "Late"})
    ann.with_key(new_key()).sign_up(invite_for(event, 5))
    assert len(ann.tournament(event).rounds) == 1
    event = ann.direct(event, hold=False)
    paired = {name_of(event, n) for pairing in event.rounds[1].pairings for n in pairing.entrants}
    assert paired == {"Bobby", "Cy", "Ed", "Late"}
    event = south_wins_round(ann, event)
    assert is_over(event)
    assert "The organiser let Cy back in." in [entry.words for entry in event.entries]
    assert len(ann.direct(event, add_round=True).rounds) == 3


def test_starting_without_someone_warns(ann):
    bots = {"One": "random", "Two": "random"}
    event = ann.create_tournament(
        "Cup", "dice-tennis", SHORT, format="knockout", entrants=["Bob"], bots=bots
    )
    warning = refusal_of(ann.direct, event, start=True)
    assert warning.reason is Reason.UNCONFIRMED
    assert "Bob" in warning.message
    ann.direct(event, start=True, confirmed=True)
    assert [row.name for row in until(ann, event, is_over).standings if row.name == "Bob"] == []


def test_a_seat_moves_to_another_device_in_the_middle_of_a_game(ann):
    event, players = evening(ann, ["Bob", "Cy"])
    before = own_game(players["Bob"], event)
    phone = ann.with_key(new_key())
    moved = phone.sign_up(invite_for(ann.direct(event, entrant=1, move_seat=1), 1))
    assert moved.you.match_id == before.match
    assert phone.view(before.match).position == before.position
    assert players["Bob"].view(before.match).seats == ()
    assert players["Bob"].tournament(event).you.entrant == 0


def test_the_organiser_pauses_and_adds_time(ann):
    event, _ = evening(ann, ["Bob", "Cy"], clock=Bank(600, 5))
    [game] = live_games(ann.direct(event, pause=True))
    assert game.paused
    assert ann.view(game.match_id).deadline is None
    ann.direct(event, match_id=game.match_id, add_time={"side": "N", "seconds": 60})
    assert not live_games(ann.direct(event, match_id=game.match_id, pause=False))[0].paused
    assert ann.view(game.match_id).clock.north == 660


def test_one_who_does_not_come_or_has_withdrawn_forfeits(ann):
    event, _ = evening(ann, ["Bob", "Cy"], allowance=0.05)
    [game] = games_of(until(ann, event, is_over))
    assert game.result.reason == f"No show: {name_of(event, game.south)}, after 0.05 s."
    assert game.winner == game.north

    event, players = evening(ann, ["Bob", "Cy"], games=2)
    players["Cy"].withdraw(event)
    games = games_of(until(ann, event, is_over))
    assert [game.result.reason for game in games] == ["No show: Cy, withdrawn."] * 2


def test_a_flag_falls_only_once_its_player_has_come(ann):
    event, players = evening(ann, ["Bob", "Cy"], clock=Bank(0.001, 0))
    [game] = live_games(event)
    south = players[name_of(event, game.south)]
    view = south.view(game.match_id)
    assert not view.result
    south.tap(view, view.legal[1])  # After a reroll it is still South's turn.
    assert games_of(until(ann, event, is_over))[0].winner == game.north
    assert ann.view(game.match_id).result.by == "timeout"
    assert any(type(each.body) is TimeAdded for each in ann.events(game.match_id))


def test_a_disputed_game_goes_on_from_a_rally_with_new_dice(ann):
    event, players = evening(ann, ["Bob", "Cy"], settings={"points": 2, "dice": 3})
    [old] = live_games(event)
    clients = list(players.values())
    ended = play_on(clients, old.match_id, has_a_point)
    disputed = play_on(clients, old.match_id, lambda view: view.step > ended.step + 1)
    dispute = {"match_id": old.match_id, "reason": "A slip of the thumb"}
    warning = refusal_of(ann.direct, event, go_on={"step": disputed.step}, **dispute)
    assert warning.reason is Reason.UNCONFIRMED
    assert "hidden" in warning.message

    event = ann.direct(event, go_on={"rally": 2}, **dispute)
    first, second = games_of(event)
    assert (first.counts, second.counts, second.attempt) == (False, True, 2)
    assert second.score == first.score
    origin = ann.summary(second.match_id).created.origin
    assert origin.match == old.match_id
    assert ann.view(old.match_id, origin.step).rally
    assert refusal_of(ann.direct, event, replay=True, **dispute).reason is Reason.BAD_REQUEST
    play_on(clients, second.match_id, lambda view: view.result)
    assert sum(row.points for row in until(ann, event, is_over).standings) == 1


def test_overruling_a_knockout_warns_and_offers_to_draw_again(ann):
    event, _ = evening(ann, ["Bob", "Cy", "Di", "Ed"], format="knockout")
    event = south_wins_round(ann, event)
    semi, [final] = games_of(event, 1)[0], games_of(event, 2)
    overrule = {"match_id": semi.match_id, "rule": "N", "reason": "The score was misread"}
    warning = refusal_of(ann.direct, event, **overrule)
    assert warning.reason is Reason.UNCONFIRMED
    assert "Round 2" in warning.message
    assert ann.direct(event, confirmed=True, **overrule).outdated_round == 2
    ann.direct(event, draw_again=2, confirmed=True)
    event = until(ann, event, live_games)
    assert semi.north in event.rounds[1].pairings[0].entrants
    assert not event.outdated_round
    assert until(ann, event, lambda now: ann.view(final.match_id).result)
    assert ann.view(final.match_id).result.winner is None


def test_ending_makes_the_games_in_play_void(ann):
    event, _ = evening(ann, ["Bob", "Cy"])
    assert refusal_of(ann.direct, event, end=True).reason is Reason.UNCONFIRMED
    [game] = games_of(event := ann.direct(event, end=True, confirmed=True))
    assert is_over(event)
    assert game.HasField("result")
    assert not game.winner
    assert refusal_of(ann.direct, event, add_round=True).reason is Reason.TOURNAMENT_OVER


@pytest.mark.parametrize(
    ("asked", "words"),
    [
        ({"format": "ladder"}, "`format` is"),
        ({"rounds": 3}, "Only a Swiss"),
        ({"allowance": float("nan")}, "`allowance` is"),
        ({"entrants": ["Zoé", "zoe\N{COMBINING ACUTE ACCENT}"]}, "already an entrant"),
        ({"entrants": [("Bob", "Di")]}, "Only in doubles"),
        ({"entrants": ["A\nB"]}, "one line"),
        ({"bots": {"Mine": "os:system"}}, "os:system"),
        ({"entrants": [f"P{n}" for n in range(201)]}, "200"),
        ({"entrants": [f"P{n}" for n in range(70)]}, "2,415 games"),
        ({"bots": {"A": "random", "B": "random"}, "games": 501}, "between built-in bots"),
    ],
)
def test_bad_terms_and_entrants_are_refused(ann, asked, words):
    assert words in refusal_of(ann.create_tournament, "Bad", "dice-tennis", **asked).message
    assert list(ann.tournaments(ann.player)) == []


def test_an_organiser_has_only_so_many_open_tournaments(ann):
    events = [ann.create_tournament(f"Week {n}", "dice-tennis") for n in range(20)]
    assert refusal_of(ann.create_tournament, "More", "dice-tennis").reason is Reason.LIMIT
    ann.direct(events[0], end=True)
    assert ann.create_tournament("More", "dice-tennis").name == "More"


def test_the_organiser_learns_how_long_it_takes(ann):
    preview = ann.preview_tournament("pickleball", entrants=8, format="swiss", games=2)
    assert preview.planned_rounds == 3
    assert preview.minutes >= 6 * ann.preview("pickleball").minutes
    terms = {"format": "swiss", "games": 2}
    shorter = ann.preview_tournament("pickleball", {"scoring": "rally"}, entrants=8, **terms)
    assert shorter.minutes < preview.minutes / 2
    assert ann.preview_tournament("pickleball", entrants=8, clock=1, **terms).minutes < 150


def test_a_sheet_gives_the_entrants_of_a_large_swiss(ann):
    rows = ["Name;Bot", "Zoé;", *(f"Bot {number};random" for number in range(16))]
    sheet = "\r\n".join(rows).encode("cp1252")
    event = ann.create_tournament("Big", "dice-tennis", SHORT, format="swiss", sheet=sheet)
    assert [(each.name, each.bot) for each in event.entrants[:2]] == [
        ("Zoé", ""),
        ("Bot 0", "random"),
    ]
    ann.direct(event, start=True, confirmed=True)
    first = until(ann, event, lambda now: now.rounds).rounds[0]
    ann.direct(event, end=True, confirmed=True)
    assert [sorted(each.entrants) for each in first.pairings] == [[n, n + 8] for n in range(2, 10)]
    bad = refusal_of(ann.create_tournament, "Bad", "dice-tennis", sheet=b"name,bot\nAl,wizard\n")
    assert (bad.reason, "line 2" in bad.message) == (Reason.BAD_FILE, True)
