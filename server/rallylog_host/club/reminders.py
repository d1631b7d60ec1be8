"""Notes in the store that a tournament may need its director.

One is written before each command that may give the director work. It is removed once the director
has found nothing to do, and late enough that the command cannot still be on its way.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from rallylog_server.toolkit import Store, id_of, item_of

MOST_RUNNING = 1_000
ON_ITS_WAY = timedelta(seconds=30)

_TERM = "tournaments"
_PAGE = 500


async def remind(store: Store, tournament_id: str) -> str:
    item = item_of(tournament_id, store.now())
    await store.index(item, [_TERM])
    return item


async def forget(store: Store, items: Iterable[str]) -> None:
    for item in items:
        await store.unindex(item, [_TERM])


async def all_reminders(store: Store) -> dict[str, list[str]]:
    """Gives the items of each tournament that has any."""
    found, after = defaultdict(list), ""
    while True:
        page = await store.find_after(_TERM, after, _PAGE)
        for after in page:
            found[id_of(after)].append(after)
        if len(page) < _PAGE:
            return found
