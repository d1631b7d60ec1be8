"""Remembering what a bot has worked out for a state."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import TypeVar

from msgspec.structs import replace

from rallylog_engine.pickleball.toolkit import Pickleball, Player

Judge = TypeVar("Judge", bound=Hashable)
T = TypeVar("T")


def by_state(
    work: Callable[[Judge, Pickleball], T], kept: int = 2048
) -> Callable[[Judge, Pickleball], T]:
    """Caches a function of a state, which has dictionaries and so is no key as it is."""

    @lru_cache(maxsize=kept)
    def cached(
        judge: Judge,
        rest: Pickleball,
        players: tuple[tuple[str, Player], ...],
        starters: tuple[tuple[str, str], ...],
    ) -> T:
        return work(judge, replace(rest, players=dict(players), starters=dict(starters)))

    @wraps(work)
    def looked_up(judge: Judge, state: Pickleball) -> T:
        rest = replace(state, players=None, starters=None)
        return cached(judge, rest, tuple(state.players.items()), tuple(state.starters.items()))

    return looked_up
