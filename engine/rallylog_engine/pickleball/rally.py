"""The end of a rally."""

from msgspec.structs import replace

from rallylog_engine.game import Rally, Score, other_side
from rallylog_engine.pickleball.settings import Settings
from rallylog_engine.pickleball.state import Phase, Pickleball, Player, partner, serving_side

WIN_BY = 2


def end_rally(state: Pickleball, winner: str | None, reason: str) -> Pickleball:
    rules, score, server = state.rules, state.score, state.server
    if winner == serving_side(state):
        score = score.with_point(winner)
    elif winner is not None:
        server = next_server(server, rules)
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


def next_server(server: str, rules: Settings) -> str:
    """Gives the seat that serves next: server 2 after server 1, and otherwise the other side."""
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
    """
    side = serving_side(state)
    call = f"{state.score.of(side)}-{state.score.of(other_side(side))}"
    return f"{call}-{state.server[1]}" if state.rules.doubles else call
