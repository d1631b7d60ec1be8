"""The standings: a fold over the ledger, as plain data."""

from collections import Counter

from msgspec import Struct

from rallylog_arena.tournaments.core.ledger import Ledger, TournamentGame
from rallylog_arena.tournaments.core.pairing import first_outdated_round, is_finished
from rallylog_arena.tournaments.core.ratings import Elo, SprtState, elos
from rallylog_arena.tournaments.core.schedule import pairings_in_play, sprt_of, wins_in
from rallylog_arena.tournaments.core.scores import ORDER, scores_of
from rallylog_arena.tournaments.core.terms import Format


class Row(Struct, frozen=True):
    rank: int
    name: str
    points: int
    games: int
    wins: int
    losses: int
    tiebreaks: dict[str, int | float]  # Some can end in a half.
    elo: Elo | None
    withdrawn: bool
    by_seed: bool = False  # Only the seed parts this entrant from the one above or below.


class Meeting(Struct, frozen=True):
    """A pairing. An entrant alone has a bye."""

    round: int
    entrants: tuple[str, ...]
    wins: tuple[int, ...]
    in_play: bool = False  # It has a game that has not ended, or not begun.

    @property
    def has_result(self) -> bool:
        return any(self.wins) or not self.in_play


class Played(Struct, frozen=True):
    """One attempt at a game. `by` is None while it is in play, and only the last one counts."""

    match: str
    hash: str
    round: int
    pairing: int
    game: int
    attempt: int
    south: str
    north: str
    score: tuple[int, int]
    winner: str | None
    by: str | None
    reason: str
    counts: bool

    @property
    def verdict(self) -> str:
        """Gives the words that follow the winner's name, or that stand alone without one."""
        if self.winner is None:
            return "void" if self.by else "in play"
        return "wins" if self.by == "score" else f"wins by {self.by}"

    @property
    def shown_score(self) -> tuple[int, int] | None:
        """A game in play has no score to show, and nor has one that ended before any point."""
        return self.score if self.by and any(self.score) else None

    @property
    def outcome(self) -> str:
        return f"{self.winner or ''} {self.verdict}".lstrip()


class Standings(Struct, frozen=True):
    tournament: str
    organiser: str
    format: Format
    finished: bool
    rounds: int  # drawn so far
    order: tuple[str, ...]  # what decides a rank
    standings: list[Row]
    pairings: list[Meeting]
    games: list[Played]
    sprt: SprtState | None
    outdated_round: int | None = None  # A ruling has put out someone who was drawn in it.

    def wins_against(self) -> dict[tuple[str, str], int]:
        """Gives the cross table. Two entrants who have no result yet have no entry."""
        table: Counter[tuple[str, str]] = Counter()
        for meeting in self.pairings:
            if len(meeting.entrants) == 2 and meeting.has_result:
                first, second = meeting.entrants
                table.update({(first, second): meeting.wins[0], (second, first): meeting.wins[1]})
        return dict(table)


def standings_of(ledger: Ledger) -> Standings:
    counting = {game.slot for game in ledger.games()}
    return Standings(
        tournament=ledger.name,
        organiser=ledger.organiser,
        format=ledger.terms.format,
        finished=is_finished(ledger),
        rounds=len(ledger.sheets),
        order=ORDER[ledger.terms.format],
        standings=_rows(ledger),
        pairings=_meetings(ledger),
        games=[played(ledger, g, g.slot in counting) for g in sorted(ledger.attempts.values())],
        sprt=sprt_of(ledger),
        outdated_round=first_outdated_round(ledger),
    )


def _rows(ledger: Ledger) -> list[Row]:
    entrants, order = ledger.entrants, ORDER[ledger.terms.format]
    scores, games = scores_of(ledger), [game for game in ledger.games() if game.is_settled]
    results = [(g, g.winner, g.opponent_of(g.winner)) for g in games if g.winner is not None]
    ratings = elos((winner, loser) for game, winner, loser in results if game.was_contested)
    wins = Counter(winner for _, winner, _ in results)
    losses = Counter(loser for _, _, loser in results)
    counts = Counter(each for game in games for each in (game.south, game.north))

    def place(each: int) -> list[float]:
        first, *rest = (-scores[name][each] for name in order)
        # A walkover in a final leaves no match behind to count a round by.
        gave_way = ledger.terms.format == "knockout" and each in ledger.withdrawn
        return [first, gave_way, *rest]

    ranked = sorted(range(len(entrants)), key=place)
    sharing = Counter(tuple(place(each)) for each in ranked)
    return [
        Row(
            rank=rank,
            name=entrants[each].name,
            points=int(scores["points"][each]),
            games=counts[each],
            wins=wins[each],
            losses=losses[each],
            tiebreaks={name: _plainly(scores[name][each]) for name in order if name != "points"},
            elo=ratings.get(each),
            withdrawn=each in ledger.withdrawn,
            by_seed=sharing[tuple(place(each))] > 1,
        )
        for rank, each in enumerate(ranked, 1)
    ]


def _plainly(figure: float) -> int | float:
    return int(figure) if figure == int(figure) else figure


def _meetings(ledger: Ledger) -> list[Meeting]:
    meetings, unfinished = [], pairings_in_play(ledger)
    for round, number, pairing in ledger.pairings():
        if present := [each for each in pairing if each is not None]:
            names, wins = (ledger.entrants[e].name for e in present), wins_in(ledger, round, number)
            in_play = (round, number) in unfinished
            meetings.append(Meeting(round, tuple(names), tuple(wins[e] for e in present), in_play))
    return meetings


def played(ledger: Ledger, game: TournamentGame, counts: bool = True) -> Played:
    result = game.result
    return Played(
        match=game.match,
        hash=game.hash,
        round=game.slot.round,
        pairing=game.slot.pairing,
        game=game.slot.game,
        attempt=game.slot.attempt,
        south=ledger.entrants[game.south].name,
        north=ledger.entrants[game.north].name,
        score=(game.score.south, game.score.north),
        winner=None if game.winner is None else ledger.entrants[game.winner].name,
        by=result.by if result else None,
        reason=result.reason if result else "",
        counts=counts and not game.is_to_be_played_again,
    )
