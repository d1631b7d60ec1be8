"""The chance of winning the round and the game, if both players follow the plan from here."""

from functools import cache, lru_cache

from rallylog_bots.dice_tennis.clues import Clues, clues_about
from rallylog_bots.dice_tennis.opening import holding, planned_square, rolling, standing
from rallylog_bots.dice_tennis.screen import likely_hands
from rallylog_bots.dice_tennis.stamina import Stamina, blend, outlasts, stance, to_hit
from rallylog_engine.dice_tennis.toolkit import (
    HIDDEN,
    Chances,
    DiceTennis,
    Faces,
    Phase,
    Score,
    Settings,
    legal_taps,
    other_side,
    play,
)


def chances(state: DiceTennis) -> Chances:
    """Gives South's chances in this state. Raises ValueError if any dice are hidden."""
    if state.winner:
        return Chances(float(state.winner == "S"), float(state.winner == "S"))
    if any(HIDDEN in player.dice for player in state.players.values()):
        raise ValueError("Chances need both players' dice. For one seat's view, use options.")
    staminas = {seat: _stamina(state, seat) for seat in state.players}
    return _with_game(state, _souths_round(state, staminas))


def options(seen: DiceTennis) -> dict[str, Chances]:
    me, other = seen.turn, other_side(seen.turn)
    taps = legal_taps(seen)
    if taps in ((), ("miss",)):
        return {tap: _with_game(seen, float(other == "S")) for tap in taps}
    theirs = _presumed_stamina(clues_about(other, [seen]))
    values = {}
    for tap in taps:
        after = play(seen, tap)
        staminas = {me: _stamina(after, me), other: theirs}
        values[tap] = _with_game(seen, _souths_round(after, staminas))
    return values


def _stamina(state: DiceTennis, seat: str) -> Stamina:
    """Gives the seat's stamina, and reads no dice but its own."""
    player, first = state.players[seat], seat == state.first
    phase = state.phase if state.turn == seat else None
    if player.meeple is None and (to_throw := state.rules.dice - len(player.dice)):
        return rolling(player.dice, to_throw, player.rolls + 1, first).stamina
    if phase is Phase.KEEP:
        return holding(player.dice, player.rolls, first).stamina
    if phase is Phase.HIT and player.meeple:
        return to_hit(player.dice, player.meeple, state.ball)
    return _waiting(player.dice, player.meeple, player.hits, first)


def _waiting(dice: Faces, meeple: int | None, hits: int, first: bool) -> Stamina:
    """Gives the stamina of a player who has finished rolling and has no ball to answer."""
    if meeple is None:
        return standing(dice, planned_square(dice, first), first).stamina
    return (stance(dice, meeple) if hits else standing(dice, meeple, first)).stamina


@lru_cache(maxsize=4096)
def _presumed_stamina(clues: Clues) -> Stamina:
    if clues.held == 0 and clues.meeple is None:
        return rolling((), clues.dice, 1, clues.first).stamina
    return blend(
        (chance, _waiting(hand, clues.meeple, len(clues.hits), clues.first))
        for hand, chance in likely_hands(clues).items()
    )


def _souths_round(state: DiceTennis, staminas: dict[str, Stamina]) -> float:
    first, second = state.first, other_side(state.first)
    hitter = first if state.players[first].hits == state.players[second].hits else second
    chance = outlasts(staminas[hitter], staminas[other_side(hitter)])
    return chance if hitter == "S" else 1 - chance


def _with_game(state: DiceTennis, souths_round: float) -> Chances:
    return Chances(souths_round, _souths_game(state.rules, state.score, souths_round))


def _souths_game(rules: Settings, score: Score, souths_round: float) -> float:
    won = between_rounds(rules, score.with_point("S"), "S")
    lost = between_rounds(rules, score.with_point("N"), "N")
    return souths_round * won + (1 - souths_round) * lost


@lru_cache(maxsize=32768)  # A game to 99 has 19,602 of these.
def between_rounds(rules: Settings, score: Score, first: str) -> float:
    """Gives South's chance to win the game, from the score and who is first in the next round."""
    if rules.points in (score.south, score.north):
        return float(score.south == rules.points)
    chance = _first_players_round(rules.dice)
    return _souths_game(rules, score, chance if first == "S" else 1 - chance)


@cache
def _first_players_round(dice: int) -> float:
    return outlasts(rolling((), dice, 1, True).stamina, rolling((), dice, 1, False).stamina)
