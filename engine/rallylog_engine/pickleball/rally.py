"""The end of a rally."""

from msgspec.structs import replace

from rallylog_engine.game import Rally, Score, other_side, side_of
from rallylog_engine.pickleball.settings import Settings
from rallylog_engine.pickleball.state import Phase, Pickleball, Player, partner, serving_side

WIN_BY = 2


def end_rally(state: Pickleball, winner: str | None, reason: str) -> Pickleball:
    rules = state.rules
    score, server = score_and_server(rules, state.score, state.server, winner)
    game_winner = winner if winner and has_won(score, winner, rules) else None
    return replace(
        state,
        phase=Phase.OVER if game_winner else Phase.SERVER_STAND,
        next=None if game_winner else server,
        players={seat: _refreshed(player, rules) for seat, player in state.players.items()},
        server=server,
        wind_deck=state.wind_deck or rules.wind,
        tokens=(),
        fatigued_shots=0,
        card_to_beat=None,
        score=score,
        rally=Rally(winner, reason),
        winner=game_winner,
    )


def score_and_server(
    rules: Settings, score: Score, server: str, winner: str | None
) -> tuple[Score, str]:
    """Gives the score and the server after a rally that this side won, or that nobody did."""
    if winner is None:
        return score, server
    if winner == side_of(server):
        return score.with_point(winner), server
    if not rules.rally_scoring:
        return score, next_server(server, rules)
    score, seats = score.with_point(winner), rules.seats_of(winner)
    return score, seats[0] if score.of(winner) % 2 == 0 else seats[-1]


def next_server(server: str, rules: Settings) -> str:
    """Gives the next server under side-out scoring: seat 2 after seat 1, then the other side."""
    return partner(server) if server.endswith("1") else rules.seats_of(other_side(server))[0]


def has_won(score: Score, side: str, rules: Settings) -> bool:
    return score.of(side) >= max(rules.points, score.of(other_side(side)) + WIN_BY)


def _refreshed(player: Player, rules: Settings) -> Player:
    return replace(
        player,
        hand=player.hand or rules.finesse,
        deck=player.deck or rules.power,
        aces=player.aces + player.aces_due,
        aces_due=0,
    )


def called_score(state: Pickleball) -> str:
    """Gives the score as it is called, such as `0-0-2`.

    That is the serving side's points, the receivers', and in doubles the server's number.
    Rally scoring has no second server, and so no such number.
    """
    side = serving_side(state)
    call = f"{state.score.of(side)}-{state.score.of(other_side(side))}"
    has_second_server = state.rules.doubles and not state.rules.rally_scoring
    return f"{call}-{state.server[1]}" if has_second_server else call
