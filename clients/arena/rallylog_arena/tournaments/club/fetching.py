"""Reads a tournament's journal from a server or a file, and gives its standings."""

from msgspec.structs import replace

from rallylog.v1.tournament_pb2 import Tournament
from rallylog_arena.tournaments.club.ledgers import club_ledger, slot_of
from rallylog_arena.tournaments.core.ledger import Ledger
from rallylog_arena.tournaments.core.standings import Standings, standings_of
from rallylog_client import Client, Reason, Refusal
from rallylog_engine import Score
from rallylog_replay.toolkit import Journal, JournalArchive
from rallylog_replay.tournaments.toolkit import TOURNAMENT, TournamentState


def read_journal(data: bytes, source: str) -> Journal[TournamentState]:
    journal, _ = JournalArchive(data, source).read()
    if journal.kind is not TOURNAMENT or journal.state.founded_terms is None:
        raise Refusal(Reason.BAD_FILE, f"{source} is not the journal of a tournament.")
    return journal


def club_standings(state: TournamentState, ledger: Ledger | None = None) -> Standings:
    """Only the journal says whether it is over, since an organiser can hold it or end it early."""
    return replace(standings_of(ledger or club_ledger(state).ledger), finished=state.is_over)


def live_standings(client: Client, shown: Tournament) -> Standings:
    """Gives the standings, with the scores of games in play."""
    journal = read_journal(client.export_tournament(shown), shown.tournament_id)
    state = journal.at(shown.seq).state
    ledger = club_ledger(state).ledger
    for game in (g for round in shown.rounds for each in round.pairings for g in each.games):
        if not game.HasField("result"):
            score = Score(game.score.south, game.score.north)
            ledger.record(slot_of(state.game(game.match_id)), game.match_id, None, score)
    return club_standings(state, ledger)
