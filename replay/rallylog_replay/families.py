"""A match's family: the match that all began with, its branches, and theirs."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rallylog_engine import Summary


class Relative(NamedTuple):
    match: str
    summary: Summary | None  # None for a parent that the store cannot give
    # For each generation below the first, down to this one: is it the last of its siblings?
    is_last: tuple[bool, ...] = ()

    @property
    def depth(self) -> int:
        return len(self.is_last)


def family_of(
    match: Summary,
    find: Callable[[str], Summary | None],
    branches_of: Callable[[str], Iterable[Summary]],
) -> Iterator[Relative]:
    """Gives each parent before its branches, and those in the order in which they left it."""
    # Imported archives can name any parent, even each other, so no match is visited twice.
    eldest = _eldest(match, find)
    seen, waiting = {eldest.match}, [eldest]
    while waiting:
        parent = waiting.pop()
        yield parent
        branches = [each for each in branches_of(parent.match) if each.match not in seen]
        seen.update(branch.match for branch in branches)
        for place, branch in enumerate(sorted(branches, key=_leaving, reverse=True)):
            waiting.append(Relative(branch.match, branch, (*parent.is_last, place == 0)))


def _eldest(match: Summary, find: Callable[[str], Summary | None]) -> Relative:
    seen = {match.match}
    while (origin := match.created.origin) and origin.match not in seen:
        if (parent := find(origin.match)) is None:
            return Relative(origin.match, None)
        seen.add(origin.match)
        match = parent
    return Relative(match.match, match)


def _leaving(branch: Summary) -> tuple[int, float]:
    origin = branch.created.origin
    return origin.step if origin else 0, branch.time.timestamp()
