"""A tournament's standings, for people and for spreadsheets."""

from collections.abc import Iterator
from itertools import groupby

from rich.text import Text

from rallylog_arena.tournaments.core.toolkit import (
    MEANINGS,
    Meeting,
    Played,
    Row,
    SprtState,
    Standings,
)
from rallylog_cli import terminal
from rallylog_engine.toolkit import counted

_MOST_IN_A_CROSS_TABLE = 16
_SHORT = {
    "head_to_head": "h2h",
    "sonneborn_berger": "SB",
    "difference": "diff",
    "rounds_passed": "passed",
}


def standings_lines(event: Standings) -> Iterator[terminal.Line]:
    ended = sum(game.counts and game.by is not None for game in event.games)
    stage = "final" if event.finished else f"round {event.rounds}" if event.rounds else "not begun"
    format, games = event.format.replace("-", " "), counted(ended, "game")
    yield terminal.heading(f"{event.tournament}: {format}, {stage}, {games}")
    yield from _table(event)
    order = ", then ".join(f"{_SHORT.get(name, name)} ({MEANINGS[name]})" for name in event.order)
    yield from map(terminal.faint, terminal.wrapped(f"Ranked by {order}, then seed."))
    if _shows_seeds(event):
        yield terminal.faint("= marks entrants who are level on all of these: the seed decides.")
    if event.outdated_round:
        yield from terminal.wrapped(outdated_warning(event.outdated_round))
    if test := event.sprt:
        yield sprt_text(test)
        if event.finished and not test.accepted:
            yield "To play on, raise `games` in the file or take it out, and run it again."
    if event.format == "knockout":
        for round, meetings in groupby(event.pairings, lambda meeting: meeting.round):
            yield from ("", terminal.heading(f"Round {round}"))
            yield from terminal.columns(map(_meeting, meetings), indent=2)
    notable = [game for game in event.games if game.by is None or game.reason]
    if notable:
        yield from ("", terminal.heading("In play, or ruled on"))
        yield from (f"  {game_text(game)}" for game in notable)


def outdated_warning(round: int) -> str:
    return (
        f"Warning: round {round} was drawn with an entrant who has now not won the round before. "
        "It stands, unless you draw again from there: rallylog tournament run FILE --redraw"
    )


def _shows_seeds(event: Standings) -> bool:
    return bool(event.rounds) and any(row.by_seed for row in event.standings)


def game_text(game: Played) -> str:
    """Describes a game, starting with its id, which `rule`, `watch` and `review` take."""
    score = " {}-{}".format(*game.shown_score) if game.shown_score else ""
    players = f"{game.south} v {game.north}"
    text = f"{game.match}  {game.round}.{game.game}  {players}{score}, {game.outcome}"
    return f"{text}. {game.reason}" if game.reason else text


def _table(event: Standings) -> list[Text]:
    rows, wins = event.standings, event.wins_against()
    rivals = rows if event.format != "knockout" and len(rows) <= _MOST_IN_A_CROSS_TABLE else []

    def cells(row: Row) -> list[terminal.Line]:
        elo = (
            [f"{row.elo.rating:+}", f"{row.elo.low:+} to {row.elo.high:+}"] if row.elo else ["", ""]
        )
        return [
            f"={row.rank}" if row.by_seed and event.rounds else str(row.rank),
            row.name + " (withdrawn)" * row.withdrawn,
            Text(str(row.points), "bold"),
            f"{row.wins}-{row.losses}",
            *map(str, row.tiebreaks.values()),
            *elo,
            *(
                "x" if rival is row else str(wins.get((row.name, rival.name), "·"))
                for rival in rivals
            ),
        ]

    headings = ["", "entrant", "points", "W-L", *(_SHORT.get(n, n) for n in rows[0].tiebreaks)]
    headings += ["Elo", "95%", *(str(rival.rank) for rival in rivals)]
    table: list[list[terminal.Line]] = [[*map(terminal.faint, headings)], *map(cells, rows)]
    return terminal.columns(table, right=[0, *range(2, len(headings))])


def _meeting(meeting: Meeting) -> list[str]:
    if len(meeting.entrants) == 1:
        return [meeting.entrants[0], "bye", ""]
    wins = "-".join(map(str, meeting.wins)) if meeting.has_result else "v"
    return [meeting.entrants[0], wins, meeting.entrants[1] + ", in play" * meeting.in_play]


def csv_rows(event: Standings) -> Iterator[list[object]]:
    tiebreaks = [name for name in event.order if name != "points"]
    yield [
        "rank",
        "name",
        "points",
        "games",
        "wins",
        "losses",
        *tiebreaks,
        "elo",
        "elo_low",
        "elo_high",
        "withdrawn",
        "by_seed",
    ]
    for row in event.standings:
        elo = (row.elo.rating, row.elo.low, row.elo.high) if row.elo else (None,) * 3
        yield [
            row.rank,
            row.name,
            row.points,
            row.games,
            row.wins,
            row.losses,
            *row.tiebreaks.values(),
            *elo,
            row.withdrawn,
            row.by_seed,
        ]


def sprt_text(test: SprtState) -> str:
    verdict = f"{test.accepted} is accepted" if test.accepted else "no verdict"
    bounds = f"{test.lower:.2f} to {test.upper:.2f}"
    pairs = counted(test.pairs, "pair")
    return f"SPRT in {test.model} Elo: LLR {test.llr:.2f} ({bounds}) after {pairs}: {verdict}."
