"""The audit of a server's tournament, and the forgeries that it finds."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from rallylog_arena.tournaments.club.fetching import read_journal
from rallylog_arena.tournaments.club.proof import prove_journal
from rallylog_client import Client, new_key
from rallylog_engine import Refusal, Result
from rallylog_replay.toolkit import Journal, JournalCause, write_journal
from rallylog_replay.tournaments.toolkit import TOURNAMENT, events
from tests.support.club import (
    audited,
    evening,
    games_of,
    invite_for,
    is_over,
    live_games,
    play_on,
    south_wins_round,
)


@pytest.fixture(scope="module")
def eventful(host):
    """A Swiss with a moved seat, a game that goes on, and a ruling after the next draw."""
    with Client(host) as ann:
        names = ["Bob", "Cy", "Di", "Ed"]
        event, players = evening(ann, names, game="pickleball", settings={"points": 1})
        disputed = live_games(event)[0].match_id
        step = play_on(list(players.values()), disputed, lambda view: view.step > 4).step
        phone = ann.with_key(new_key())
        phone.sign_up(invite_for(ann.direct(event, entrant=1, move_seat=1), 1))
        event = ann.direct(event, match_id=disputed, go_on={"step": step - 1}, reason="A slip")
        event = south_wins_round(ann, event)
        ann.direct(event, match_id=games_of(event, 1)[-1].match_id, rule="N", reason="Misread")
        event = south_wins_round(ann, event)
        assert is_over(event)
        archives = {game.match_id: ann.export(game.match_id) for game in games_of(event)}
        yield ann, event, ann.export_tournament(event), archives


def failures_of(journal, archives):
    def read(match):
        return archives[match]

    with ThreadPoolExecutor(1) as executor:
        proof = prove_journal(journal, [], read, executor, lambda match: [])
    return " ".join(each.text for each in proof.failures)


def rewritten(data, change):
    """A journal with a whole new chain, as someone who can write to the store could make it."""
    first, *rest = (old := read_journal(data, "journal")).events
    cause = JournalCause(first.player, first.request, first.time)
    journal, entries = Journal.opened(TOURNAMENT, old.id, cause)
    for event in rest:
        cause = JournalCause(event.player, event.request, event.time)
        journal, more = journal.write(cause, [change(event.body)])
        entries += more
    return write_journal(old.id, entries)


def test_each_draw_is_judged_by_the_results_as_they_then_stood(eventful):
    ann, event, _, _ = eventful
    proof = audited(ann, event)
    assert (proof.failures, proof.matches, len(proof.rulings)) == ([], 5, 6)
    notes = " ".join(note.text for note in proof.notes)
    assert "go on from step" in notes
    assert "new invite for Bob" in notes


def other_pairs(body):
    if isinstance(body, events.RoundDrawn) and not body.newcomers:
        (a, b), (c, d) = body.pairings
        return replace(body, pairings=((a, d), (c, b)))
    return body


def other_winner(body):
    if isinstance(body, events.ResultKnown) and body.result.reason == "Misread":
        return replace(body, result=Result("S", "ruling", "Misread"))
    return body


def other_reason(body):
    return replace(body, reason="As agreed") if isinstance(body, events.RulingOrdered) else body


def other_step(body):
    return replace(body, step=1) if isinstance(body, events.ReplayOrdered) else body


def other_terms(body):
    is_founding = isinstance(body, events.Founded)
    return replace(body, terms=replace(body.terms, bank=1.0)) if is_founding else body


def other_game(body):
    is_last = isinstance(body, events.GameBegun) and (body.round, body.pairing) == (2, 2)
    return replace(body, game=3) if is_last else body


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (other_pairs, "Round 2 is not the draw that the results then gave"),
        (other_pairs, "seats were not those of the entrants"),
        (other_winner, "The journal misreports it"),
        (other_reason, "does not have its ruling"),
        (other_step, "does not start from where"),
        (other_terms, "not played under the tournament's terms"),
        (other_game, "no such game was due"),
        (other_game, "said to be over"),
    ],
)
def test_a_rewritten_journal_fails(eventful, change, words):
    _, _, journal, archives = eventful
    assert failures_of(rewritten(journal, lambda body: body), archives) == ""
    assert words in failures_of(rewritten(journal, change), archives)


def test_a_changed_byte_or_another_games_log_fails(eventful):
    _, _, journal, archives = eventful
    assert "The journal fails at event" in failures_of(
        journal.replace(b"Misread", b"Misled"), archives
    )
    one, two, *_ = archives
    assert "holds another match" in failures_of(journal, archives | {one: archives[two]})


@pytest.mark.parametrize("body", [events.Finished(), events.RoundDrawn(((1, 2),))])
def test_not_even_the_organiser_writes_what_the_director_does(eventful, body):
    ann, _, data, _ = eventful
    journal = read_journal(data, "journal")
    with pytest.raises(Refusal, match="Only the server"):
        journal.write(JournalCause(ann.player, "forged", journal.events[-1].time), [body])
