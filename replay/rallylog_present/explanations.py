"""The sentences that say why one tap is better than another. "You" is the side that decides."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rallylog_engine.toolkit import listed

_MOST_NAMED = 3


class Recount(NamedTuple):
    """A line of play, as the parts of a sentence."""

    you: str  # what the deciding side does: "move to m5"
    then: str = ""  # what comes of it: "North plays the 3 and HITs you"
    is_telling: bool = False  # `you` alone shows what the line achieves.


def advice_sentence(best: Recount) -> str:
    then = f"; then {best.then}" if best.then else ""
    return f"{best.you[0].upper()}{best.you[1:]}{then}."


def lesson_sentence(better: Recount, played: Recount) -> str:
    advice = f"better is to {better.you}"
    if better.then and not better.is_telling:
        advice += f", and then {better.then}"
    if not played.then:
        return f"You {played.you}; {advice}."
    return f"If you {played.you}, {played.then}; {advice}."


def some_of(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    """Lists the first few, and counts the rest."""
    more = [f"{len(names) - most} more"] if len(names) > most else []
    return listed([*names[:most], *more], "and")


def verdict_text(
    best: str,
    close: Sequence[str],
    behind: Mapping[str, tuple[float, float]],
    hinted: str,
    is_forced: bool,
) -> str:
    """Sums up a what-if. `behind` has what some clearly worse taps lose, of rally and game."""
    if is_forced:
        return f"`{best}` is the only tap."
    sentences = [f"`{best}` is best."]
    if close:
        others = some_of([f"`{tap}`" for tap in sorted(close, key=lambda tap: tap != hinted)])
        sentences = [f"`{best}` comes first, but can't be told apart from {others}."]
    for tap, (rally, game) in behind.items():
        sentences.append(f"`{tap}` gives up {rally:.1%} of the rally and {game:.1%} of the game.")
    if hinted in behind:
        sentences.append(f"A hint or a review names `{hinted}`, but this looks further.")
    elif hinted != best:
        sentences.append(f"A hint or a review names `{hinted}`, which is as good.")
    return " ".join(sentences)
