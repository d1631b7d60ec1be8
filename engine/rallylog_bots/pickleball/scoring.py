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
    side_of,
)

# A game still level this far past `points` counts as even, which is off by less than 1e-6.
_LONGEST_DEUCE = 24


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
def _table(rules: Settings, serve: float) -> dict[Score, dict[str, float]]:
    """Gives South's chance by score and server, worked backward from the end of the game."""
    turns = {seat: _turns_to_serve(seat, rules) for seat in rules.seats}
    # The chance that the next point goes to the server who is so many turns away.
    rounds = 1 - (1 - serve) ** len(turns)
    shares = [serve * (1 - serve) ** turn / rounds for turn in range(len(turns))]
    last = rules.points + _LONGEST_DEUCE
    table: dict[Score, dict[str, float]] = {}
    for south in range(last, -1, -1):
        for north in range(last, -1, -1):
            score = Score(south, north)
            if has_won(score, "S", rules) or has_won(score, "N", rules):
                table[score] = dict.fromkeys(turns, float(south > north))
            elif last in (south, north):
                table[score] = dict.fromkeys(turns, 0.5)
            else:
                scored = {seat: table[score.with_point(side_of(seat))][seat] for seat in turns}
                table[score] = {
                    seat: sum(share * scored[s] for share, s in zip(shares, order, strict=True))
                    for seat, order in turns.items()
                }
    return table


def _turns_to_serve(server: str, rules: Settings) -> list[str]:
    order = [server]
    while len(order) < len(rules.seats):
        order.append(next_server(order[-1], rules))
    return order
