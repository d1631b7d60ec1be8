"""The standings: a fold over the record, as plain data."""

from collections import Counter

from msgspec import Struct

from rallylog_arena.tournaments.pairing import is_finished
from rallylog_arena.tournaments.plan import Format, Plan
from rallylog_arena.tournaments.ratings import Elo, SprtState, elos
from rallylog_arena.tournaments.record import Game, Record
from rallylog_arena.tournaments.schedule import sprt_of, wins_in
from rallylog_arena.tournaments.scores import ORDER, scores_of


class Row(Struct, frozen=True):
    rank: int
    name: str
    points: int
    games: int
    wins: int
    losses: int
    tiebreaks: dict[str, int]
    elo: Elo | None
    withdrawn: bool


class Meeting(Struct, frozen=True):
    """A pairing. An entrant alone has a bye."""

    round: int
    entrants: tuple[str, ...]
    wins: tuple[int, ...]


class Played(Struct, frozen=True):
    """`by` is None while it is in play. A game that was played again does not count."""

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
        """It follows the winner's name, if there is one."""
        if self.winner is None:
            return "void" if self.by else "in play"
        return "wins" if self.by == "score" else f"wins by {self.by}"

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

    def wins_against(self) -> dict[tuple[str, str], int]:
        """The cross table. Two who have not been paired have no entry."""
        table: Counter[tuple[str, str]] = Counter()
        for meeting in self.pairings:
            if len(meeting.entrants) == 2:
                first, second = meeting.entrants
                table.update({(first, second): meeting.wins[0], (second, first): meeting.wins[1]})
        return dict(table)


def standings_of(record: Record, plan: Plan) -> Standings:
    """`plan` adds only what the next round will bring: who enters, who leaves, and if it comes."""
    counting = {game.slot for game in record.games()}
    return Standings(
        tournament=record.name,
        organiser=record.organiser,
        format=plan.terms.format,
        finished=is_finished(record, plan),
        rounds=len(record.sheets),
        order=ORDER[plan.terms.format],
        standings=_rows(record, plan),
        pairings=_meetings(record),
        games=[played(record, g, g.slot in counting) for g in sorted(record.attempts.values())],
        sprt=sprt_of(record),
    )


def _rows(record: Record, plan: Plan) -> list[Row]:
    entrants, order = record.entrants or plan.entrants, ORDER[plan.terms.format]
    scores, games = scores_of(record), [game for game in record.games() if game.is_settled]
    results = [(g, g.winner, g.south + g.north - g.winner) for g in games if g.winner is not None]
    ratings = elos((winner, loser) for game, winner, loser in results if game.was_contested)
    wins, losses = (Counter(result[at] for result in results) for at in (1, 2))
    counts = Counter(each for game in games for each in (game.south, game.north))

    def place(each: int) -> list[int]:
        first, *rest = (-scores[name][each] for name in order)
        # A walkover in a final leaves no match behind to count a round by.
        gave_way = plan.terms.format == "knockout" and entrants[each].name in plan.withdrawn
        return [first, gave_way, *rest]

    ranked = sorted(range(len(entrants)), key=place)
    return [
        Row(
            rank=rank,
            name=entrants[each].name,
            points=scores["points"][each],
            games=counts[each],
            wins=wins[each],
            losses=losses[each],
            tiebreaks={name: scores[name][each] for name in order if name != "points"},
            elo=ratings.get(each),
            withdrawn=entrants[each].name in plan.withdrawn,
        )
        for rank, each in enumerate(ranked, 1)
    ]


def _meetings(record: Record) -> list[Meeting]:
    meetings = []
    for round, number, pairing in record.pairings():
        if present := [each for each in pairing if each is not None]:
            names, wins = (record.entrants[e].name for e in present), wins_in(record, round, number)
            meetings.append(Meeting(round, tuple(names), tuple(wins[each] for each in present)))
    return meetings


def played(record: Record, game: Game, counts: bool = True) -> Played:
    match, result = game.match, game.match.result
    return Played(
        match=match.match,
        hash=match.hash,
        round=game.slot.round,
        pairing=game.slot.pairing,
        game=game.slot.game,
        attempt=game.slot.attempt,
        south=record.entrants[game.south].name,
        north=record.entrants[game.north].name,
        score=(match.score.south, match.score.north),
        winner=None if game.winner is None else record.entrants[game.winner].name,
        by=result.by if result else None,
        reason=result.reason if result else "",
        counts=counts and not game.is_to_be_played_again,
    )
