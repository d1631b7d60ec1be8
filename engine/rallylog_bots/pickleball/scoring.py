"""From a rally's worth and the score to the game's.

Rallies after this one are taken to be independent, each won by the server with one chance.
"""

from functools import lru_cache

from rallylog_engine.pickleball.toolkit import (
    SIDES,
    Pickleball,
    Score,
    Settings,
    end_rally,
    has_won,
    next_server,
    other_side,
    score_and_server,
    side_of,
)

# A game still level this far past `points` counts as even, which is off by less than 1e-6.
_LONGEST_DEUCE = 24
# Under rally scoring the leader must serve for the game, and mostly loses, so a deuce lasts longer.
_LONGEST_RALLY_DEUCE = 48

_Table = dict[Score, dict[str, float]]


def game_chance(state: Pickleball, rally: float, serve: float) -> float:
    """Gives South's chance to win the game, if it wins this rally with the chance `rally`.

    Each later rally is won by its server with the chance `serve`.
    """
    won, lost = (between_rallies(end_rally(state, side, ""), serve) for side in SIDES)
    return rally * won + (1 - rally) * lost


def between_rallies(state: Pickleball, serve: float) -> float:
    """Gives South's chance to win the game, from the score and the server alone."""
    if state.winner:
        return float(state.winner == "S")
    south, north = state.score.south, state.score.north
    # More points for each change nothing once both sides have enough.
    extra = max(0, min(south, north) - state.rules.points)
    return _table(state.rules, serve)[Score(south - extra, north - extra)][state.server]


@lru_cache(maxsize=16)
def _table(rules: Settings, serve: float) -> _Table:
    """Gives South's chance by score and server, worked backward from the end of the game."""
    if rules.rally_scoring:
        last, by_server = rules.points + _LONGEST_RALLY_DEUCE, _by_rally_scoring
    else:
        last, by_server = rules.points + _LONGEST_DEUCE, _by_side_out_scoring
    table: _Table = {}
    for south in range(last, -1, -1):
        for north in range(last, -1, -1):
            score = Score(south, north)
            if has_won(score, "S", rules) or has_won(score, "N", rules):
                table[score] = dict.fromkeys(rules.seats, float(south > north))
            elif last in (south, north):
                table[score] = dict.fromkeys(rules.seats, 0.5)
            else:
                table[score] = by_server(table, score, rules, serve)
    return table


def _by_rally_scoring(
    table: _Table, score: Score, rules: Settings, serve: float
) -> dict[str, float]:
    def after(server: str, winner: str) -> float:
        new_score, new_server = score_and_server(rules, score, server, winner)
        return table[new_score][new_server]

    return {
        seat: serve * after(seat, side_of(seat)) + (1 - serve) * after(seat, other_side(seat))
        for seat in rules.seats
    }


def _by_side_out_scoring(
    table: _Table, score: Score, rules: Settings, serve: float
) -> dict[str, float]:
    seats = rules.seats
    # The chance that the next point goes to the server who is so many turns away.
    rounds = 1 - (1 - serve) ** len(seats)
    shares = [serve * (1 - serve) ** turn / rounds for turn in range(len(seats))]
    scored = {seat: table[score.with_point(side_of(seat))][seat] for seat in seats}
    return {
        seat: sum(
            share * scored[server]
            for share, server in zip(shares, _turns_to_serve(seat, rules), strict=True)
        )
        for seat in seats
    }


def _turns_to_serve(server: str, rules: Settings) -> list[str]:
    order = [server]
    while len(order) < len(rules.seats):
        order.append(next_server(order[-1], rules))
    return order
