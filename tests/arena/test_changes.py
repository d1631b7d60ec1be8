"""What an organiser can change once a file's event has begun, and what the audit makes of it."""

import pytest
from msgspec.structs import replace

from rallylog_arena.tournaments import file_ledger, labels
from rallylog_arena.tournaments.core.toolkit import first_outdated_round
from rallylog_client import Client, Invite
from rallylog_engine import Result
from tests.arena.events import Paper, write
from tests.support.command import finish

FOUR = dict.fromkeys(["P1", "P2", "P3", "P4"], "random")
ONE = ("--workers", 1)


def run(user, *options):
    return user.json("tournament", "run", "open.toml", *ONE, *options)


def audit(user, status=0):
    return user.json("tournament", "audit", "open.toml", *ONE, status=status)


def overrule(user, game):
    side = "N" if game["winner"] == game["south"] else "S"
    return user("rule", game["match"], "--winner", side, "--reason", "Marked dice.")


def test_overruling_a_knockout_warns_and_the_later_rounds_can_be_drawn_again(me):
    write(me, FOUR, format="knockout", games=1)
    first = run(me)["games"][0]
    assert "--redraw" in overrule(me, first).err
    assert "Warning: round 2" in me("tournament", "standings", "open.toml").out
    event = run(me, "--redraw")
    assert [game["counts"] for game in event["games"]] == [True, True, False, True]
    assert first["winner"] not in event["pairings"][-1]["entrants"]
    assert (event["finished"], event["outdated_round"]) == (True, None)
    assert run(me, "--redraw") == event
    assert "--redraw" not in overrule(me, event["games"][-1]).err
    assert audit(me)["ok"]


@pytest.mark.parametrize("games", [1, 2])
def test_a_new_draw_replays_only_the_pairings_that_differ(games):
    paper = Paper("ABCDEFGHIJKLMNOP", format="knockout", games=games).play()
    at = next(n for n, match in enumerate(paper.matches) if match.created.labels["south"] == "H")
    paper.matches[at] = replace(paper.matches[at], result=Result("N", "ruling", "Misdeal."))
    paper.winner = lambda south, north, slot: "I" if "H" in (south, north) else min(south, north)
    ledger, before = paper.ledger, len(paper.matches)
    ledger.take_back(first_outdated_round(ledger))
    paper.play(ledger=ledger)
    assert {*paper.pairs(2)[0]} == {"A", "I"}
    assert len(paper.matches) - before == games + (games == 2)  # A tie needs a decider first.
    assert (paper.standings.finished, paper.standings.rounds) == (True, 4)


def test_a_swiss_can_be_given_more_rounds_and_not_fewer(me):
    write(me, FOUR, format="swiss", games=1)
    overrule(me, run(me)["games"][0])
    write(me, FOUR, format="swiss", games=1, rounds=3)
    assert run(me)["rounds"] == 3
    assert audit(me)["ok"]  # Round 2 was drawn before the ruling, and round 3 after it.
    write(me, FOUR, format="swiss", games=1)
    assert "its `rounds` is 3" in me.refused("tournament", "run", "open.toml")


def test_the_audit_fails_a_round_that_was_drawn_otherwise(me, monkeypatch):
    write(me, FOUR, format="swiss", games=1, rounds=1)
    with monkeypatch.context() as patch:
        patch.setattr(file_ledger, "next_sheet", lambda ledger: ((0, 1), (2, 3)))
        run(me, "--round")
    assert "pairings of round 1 do not follow" in audit(me, status=1)["failures"][0]["text"]


def test_an_event_that_the_first_release_began_keeps_its_tie_breaks(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(labels, "FIDE", "")
        paper = Paper("ABC", format="swiss", games=1).play(1)
    with_a_bye = next(row for row in paper.standings.standings if row.name == "C")
    assert with_a_bye.tiebreaks["buchholz"] == 0
    assert paper.play().standings.finished


def test_an_sprt_without_a_verdict_can_be_extended(me):
    duel = {"New": "casual", "Old": "random"}
    write(me, duel, games=2, sprt={})
    said = me("tournament", "run", "open.toml", *ONE).out
    assert "SPRT in logistic Elo" in said
    assert "raise `games`" in said
    write(me, duel, games=4, sprt={})
    assert run(me)["sprt"]["pairs"] == 2
    assert audit(me)["ok"]
    write(me, duel, games=2, sprt={})
    assert "its `games` is 4" in me.refused("tournament", "run", "open.toml")


def test_two_people_each_hold_a_seat_and_a_game_in_play_has_no_score(me, server):
    at, settings = ("--server", server), {"points": 1, "format": "doubles"}
    entrants = {"Pair": {"people": ["Ann", "Bo"]}, "Bot": "random"}
    write(me, entrants, game="pickleball", settings=settings, format="knockout", games=1)
    invites = me.json("tournament", "invites", "open.toml", *at)["invites"]
    runner = me.start("tournament", "run", "open.toml", *ONE, *at)
    with Client(server) as ann, Client(server) as bo:
        view = ann.next_match(Invite.parse(invites["Pair: Ann"]))
        assert (view.seats, bo.next_match(invites["Pair: Bo"]).seats) == (("S1",), ("S2",))
        shown = me("tournament", "standings", "open.toml", *at).out
        assert "Pair v Bot, in play" in shown
        assert "0-0" not in shown.partition("Round 1")[2]
        me("rule", view.match, "--winner", "S", "--reason", "Late.", *at)
    assert finish(runner).status == 0
