"""The evaluator's figures, always for one side. Hints, reviews and what-ifs all start from them."""

from random import Random
from typing import Any

from msgspec import Struct

from rallylog_engine import Chances, Game, State
from rallylog_engine.toolkit import side_of

# The least share of a rally by which the evaluator tells two taps apart. Less is not graded.
EVALUATOR_GAP = 0.05


class Worth(Struct, frozen=True):
    """A chance, or a change in one, to win the rally and the game."""

    rally: float
    game: float


def rally_share(end: State, side: str) -> float:
    """Gives 1 if the side won the rally, 0 if it lost, and a half for a stalemate."""
    assert end.rally
    return 0.5 if end.rally.winner is None else float(end.rally.winner == side)


def chances_after_step(game: Game[Any], state: State, side: str) -> Chances:
    """Gives the side's chances. If the last step ended a rally, `rally` is that one's result."""
    chances = game.strategy().chances(state).of(side)
    return Chances(rally_share(state, side), chances.game) if state.rally else chances


def is_certain(game: Game[Any], chances: Chances) -> bool:
    """Where there are secrets, the evaluator's 0 or 1 rests on a guess, and proves nothing."""
    return not game.has_secrets and chances.rally in (0, 1)


def quick_tap(game: Game[Any], state: State) -> str:
    return game.strategy().quick(game.seen_by(state, (state.next or "",)), Random(0))


def ranked_taps(game: Game[Any], state: State) -> dict[str, Chances]:
    """Gives each legal tap's worth to the side that taps, on what its seat knows, best first."""
    seat = state.next or ""
    options = game.strategy().options(game.seen_by(state, (seat,)))
    worths = {tap: chances.of(side_of(seat)) for tap, chances in options.items()}
    # Among equals, as in a rally that is lost anyway, a bot's tap is the one that looks natural.
    natural = quick_tap(game, state) if game.has_secrets else best_tap(game, state)
    order = sorted(worths, key=lambda tap: (game_first(worths[tap]), tap == natural), reverse=True)
    return {tap: worths[tap] for tap in order}


def best_tap(game: Game[Any], state: State) -> str:
    legal = game.legal(state)
    if len(legal) == 1:
        return legal[0]
    if game.has_secrets:
        return next(iter(ranked_taps(game, state)))
    return game.strategy().expert(state, Random(0))  # It finds the best without valuing them all.


def best_and_played(game: Game[Any], state: State, tap: str) -> tuple[str, Chances, Chances]:
    """Gives the best tap, its worth to the side that taps, and the worth of `tap`.

    Without secrets both are valued by the state that they lead to. That looks further than
    `options` does, and it is the figure from which the next step starts.
    """
    if game.has_secrets:
        ranked = ranked_taps(game, state)
        best = next(iter(ranked))
        return best, ranked[best], ranked[tap]
    best, side = best_tap(game, state), side_of(state.next or "")
    better = chances_after_step(game, game.apply(state, best), side)
    played = better if tap == best else chances_after_step(game, game.apply(state, tap), side)
    if game_first(played) <= game_first(better):
        return best, better, played
    # Better cards for later make up neither for missing a certain win nor for a certain loss.
    is_thrown_away = better.rally == 1 or played.rally == 0
    return best, better, Chances(played.rally, better.game) if is_thrown_away else better


def game_first(chances: Chances) -> tuple[float, float]:
    return chances.game, chances.rally


def rest_of_turn(game: Game[Any], state: State, taps: tuple[str, ...]) -> tuple[list[str], State]:
    """Plays `taps` and then the side's best taps, up to a draw or the other side's turn."""
    side = side_of(state.next or "")
    played: list[str] = []
    while state.next and side_of(state.next) == side:
        played.append(taps[len(played)] if len(played) < len(taps) else best_tap(game, state))
        state = game.apply(state, played[-1])
        if state.rally:
            break
    return played, state


def steady_taps(game: Game[Any], state: State, played: str | None = None) -> dict[str, Chances]:
    """Gives `ranked_taps`, with figures that stay the same through a turn of best taps.

    The evaluator sees further after some taps than before them, which would make the figure jump.
    So the best tap is valued at the next draw or turn, and the others keep their distance from it.
    The distance of a tap that was `played` is the one that a review finds.
    """
    ranked = ranked_taps(game, state)
    if game.has_secrets:
        return ranked
    tap, best = next(iter(ranked.items()))
    steady = best
    if not is_certain(game, best):
        _, end = rest_of_turn(game, state, (tap,))
        steady = chances_after_step(game, end, side_of(state.next or ""))
    found = {
        each: worth if is_certain(game, worth) else moved(worth, best, steady)
        for each, worth in ranked.items()
    }
    if played and played in found:
        _, better, worth = best_and_played(game, state, played)
        found[played] = worth if is_certain(game, worth) else moved(worth, better, steady)
    return found


def moved(chances: Chances, old: Chances, new: Chances) -> Chances:
    """Gives the chances that are as far from `new` as these are from `old`."""
    triples = zip(chances, old, new, strict=True)
    return bounded(Chances(*(to + (each - start) for each, start, to in triples)))


def bounded(chances: Chances) -> Chances:
    return Chances(*(min(max(each, 0.0), 1.0) for each in chances))
