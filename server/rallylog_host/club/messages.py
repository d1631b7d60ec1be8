"""A tournament as messages, with what anyone may see."""

from typing import NamedTuple

import msgspec

from rallylog.v1 import tournament_pb2 as pb
from rallylog_arena.tournaments.club.toolkit import ClubLedger, club_ledger, terms_of
from rallylog_arena.tournaments.core.toolkit import (
    MEANINGS,
    Standings,
    TournamentGame,
    first_outdated_round,
    pairings_in_play,
    planned_minutes,
    planned_rounds,
    standings_of,
    winner_of,
    wins_in,
)
from rallylog_engine.toolkit import counted, listed
from rallylog_replay.toolkit import Journal
from rallylog_replay.tournaments.toolkit import Billing, TournamentState, events
from rallylog_server.toolkit import JournalRow
from rallylog_wire.toolkit import ENDINGS, Words

_ENTRANT_STATUSES = Words(pb.EntrantStatus, str)
_MOST_ENTRIES = 100


class Outlook(NamedTuple):
    """All that follows from a journal alone."""

    message: bytes  # a `Tournament`
    places_in_play: dict[str, tuple[int, int, int]]  # a match's round, pairing and game in it
    knocked_out: frozenset[int]
    ranks: dict[int, int]


def outlook_of(journal: Journal[TournamentState]) -> Outlook:
    """Call it off the event loop."""
    state, club = journal.state, club_ledger(journal.state)
    message = listed_message(JournalRow.of(journal))
    _write_entrants(state, message)
    places = _write_rounds(club, message)
    if state.rounds:
        _write_standings(club, standings_of(club.ledger), message)
        message.outdated_round = 0 if state.is_ended else first_outdated_round(club.ledger) or 0
    for happening in state.history[-_MOST_ENTRIES:]:
        message.entries.add(seq=happening.seq, words=happening.words).time.FromDatetime(
            happening.time
        )
    message.planned_rounds = _planned_rounds(state, club)
    message.minutes = planned_minutes(
        terms_of(state.terms), _field_size(state, club), message.planned_rounds
    )
    if state.rounds:
        message.words = _progress(state, club, message)
    ranks = {row.entrant: row.rank for row in message.standings}
    return Outlook(message.SerializeToString(), places, _knocked_out(club), ranks)


def listed_message(row: JournalRow) -> pb.Tournament:
    billing = msgspec.convert(row.summary, Billing)
    message = pb.Tournament(
        tournament_id=row.id,
        seq=row.seq,
        hash=row.hash,
        name=billing.name,
        organiser=row.creator,
        terms=terms_message(billing.terms),
        held=billing.is_held and not billing.is_over,
    )
    message.created.FromDatetime(row.created)
    entrants = counted(billing.entrants, "entrant")
    if billing.is_over:
        message.status, message.words = pb.TOURNAMENT_STATUS_OVER, "It is over."
    elif billing.is_started:
        message.status = pb.TOURNAMENT_STATUS_RUNNING
        message.words = f"It is in round {max(billing.rounds, 1)}, with {entrants}."
    else:
        message.status = pb.TOURNAMENT_STATUS_SIGNING_UP
        message.words = f"It has not started, and has {entrants} so far."
    return message


def terms_message(terms: events.ClubTerms) -> pb.TournamentTerms:
    return pb.TournamentTerms(
        game=terms.game,
        settings=terms.settings,
        format=terms.format,
        games=terms.games,
        rounds=terms.rounds or 0,
        bank=terms.bank or None,
        increment=terms.increment if terms.bank else None,
        clock=terms.clock or None,
        allowance=terms.allowance,
        check_in=terms.check_in,
        by_invite=terms.by_invite,
        rated=terms.rated,
        seed_by_rating=terms.seed_by_rating,
    )


def _write_entrants(state: TournamentState, message: pb.Tournament) -> None:
    seeds = {number: seed for seed, number in enumerate(state.seeds, 1)}
    for entrant in state.entrants:
        message.entrants.add(
            number=entrant.number,
            name=entrant.name,
            bot=entrant.bot,
            players=entrant.players,
            status=_ENTRANT_STATUSES.number[entrant.status],
            seed=seeds.get(entrant.number),
            rating=entrant.rating,
        )


def _write_rounds(club: ClubLedger, message: pb.Tournament) -> dict[str, tuple[int, int, int]]:
    ledger, places = club.ledger, {}
    for round, sheet in enumerate(ledger.sheets, 1):
        written = message.rounds.add(number=round)
        for number, pairing in enumerate(sheet, 1):
            seeds = [seed for seed in pairing if seed is not None]
            wins = wins_in(ledger, round, number)
            written.pairings.add(
                entrants=[club.numbers[seed] for seed in seeds], wins=[wins[seed] for seed in seeds]
            )
    counting = {game.match for game in ledger.games() if not game.is_to_be_played_again}
    for slot, game in sorted(ledger.attempts.items()):
        if ledger.sides(slot) != (game.south, game.north):
            continue  # Its round was drawn again.
        games = message.rounds[slot.round - 1].pairings[slot.pairing - 1].games
        if not game.result:
            places[game.match] = slot.round - 1, slot.pairing - 1, len(games)
        games.append(_game_message(club, game, game.match in counting))
    return places


def _game_message(club: ClubLedger, game: TournamentGame, counts: bool) -> pb.PairedGame:
    message = pb.PairedGame(
        match_id=game.match,
        game=game.slot.game,
        attempt=game.slot.attempt,
        south=club.numbers[game.south],
        north=club.numbers[game.north],
        winner=0 if game.winner is None else club.numbers[game.winner],
        counts=counts,
    )
    message.score.south, message.score.north = game.score.south, game.score.north
    if result := game.result:
        message.result.winner, message.result.reason = result.winner or "", result.reason
        message.result.by = ENDINGS.number[result.by]
    return message


def _write_standings(club: ClubLedger, standings: Standings, message: pb.Tournament) -> None:
    numbers = {entrant.name: club.numbers[s] for s, entrant in enumerate(club.ledger.entrants)}
    names = [name for name in standings.order if name != "points"]
    for name in names:
        message.tie_breaks.add(name=name, meaning=MEANINGS[name])
    for row in standings.standings:
        message.standings.add(
            rank=row.rank,
            entrant=numbers[row.name],
            name=row.name,
            points=row.points,
            games=row.games,
            wins=row.wins,
            losses=row.losses,
            tie_breaks=[row.tiebreaks[name] for name in names],
            by_seed=row.by_seed,
            withdrawn=row.withdrawn,
        )


def _planned_rounds(state: TournamentState, club: ClubLedger) -> int:
    drawn = len(state.rounds)
    if state.is_over:
        return drawn
    swiss_rounds = club.ledger.swiss_rounds if state.seeds else state.terms.rounds
    return max(planned_rounds(state.terms.format, swiss_rounds, _field_size(state, club)), drawn)


def _field_size(state: TournamentState, club: ClubLedger) -> int:
    if state.seeds:
        return len(club.numbers)
    return sum(not entrant.withdrawn_by for entrant in state.entrants)


def _progress(state: TournamentState, club: ClubLedger, message: pb.Tournament) -> str:
    if state.is_ended:
        return f"The organiser ended it in round {len(state.rounds)}."
    if state.is_finished:
        first = message.standings[0]
        return f"It is over. {first.name} has won{', by seed' if first.by_seed else ''}."
    rounds = sorted({round for round, _ in pairings_in_play(club.ledger)})
    held = " The next round is held." if state.is_held else ""
    if len(rounds) > 1:
        return f"Games of rounds {listed(map(str, rounds), 'and')} are being played.{held}"
    if rounds:
        return f"Round {rounds[0]} of {message.planned_rounds} is being played.{held}"
    return f"Round {len(state.rounds)} of {message.planned_rounds} is over.{held}"


def _knocked_out(club: ClubLedger) -> frozenset[int]:
    ledger, is_out = club.ledger, {}
    if ledger.terms.format == "knockout":
        in_play = pairings_in_play(ledger)
        for round, number, pairing in ledger.pairings():
            winner = winner_of(ledger, round, number, pairing)
            for seed in pairing:
                if seed is not None:
                    is_out[club.numbers[seed]] = seed != winner and (round, number) not in in_play
    return frozenset(number for number, out in is_out.items() if out)
