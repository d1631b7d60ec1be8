"""A small kind of journal, and servers' journals with no edge in front of them."""

from contextlib import asynccontextmanager

from msgspec import Struct
from msgspec.structs import replace

from rallylog_engine import Reason, Refusal
from rallylog_server.cache import Cache
from rallylog_server.players import caller_from
from rallylog_server.stores import open_store

ANN, BOB = (caller_from(f"Bearer the-long-key-of-{name}") for name in ("ann", "bob"))


class Wrote(Struct, frozen=True, tag="wrote"):
    line: str


class Admitted(Struct, frozen=True, tag="admitted"):
    player: str


class Dismissed(Struct, frozen=True, tag="dismissed"):
    player: str


class Pages(Struct, frozen=True):
    writers: frozenset[str]
    lines: tuple[str, ...] = ()


class Diary:
    name = "diary"
    format = 1
    bodies = Wrote | Admitted | Dismissed

    def start(self, opened):
        return Pages(frozenset([opened.player]))

    def fold(self, state, event):
        if event.player not in state.writers:
            raise Refusal(Reason.NO_SEAT, "Only its writers may change a diary.")
        match event.body:
            case Wrote(line):
                return replace(state, lines=(*state.lines, line))
            case Admitted(player):
                return replace(state, writers=state.writers | {player})
            case Dismissed(player):
                return replace(state, writers=state.writers - {player})

    def members(self, state):
        return state.writers

    def summary(self, state):
        return {"lines": len(state.lines)}


DIARY = Diary()


@asynccontextmanager
async def server_on(url, options=None):
    store = await open_store(url)
    cache = Cache(store, options=options)
    try:
        yield cache
    finally:
        await cache.close()
        await store.close()


async def create(server, request, *bodies, by=ANN):
    """Gives the new diary's id."""
    return (await server.journals.create(DIARY, by, request, bodies, lambda _: bodies)).journal.id


async def append(server, diary, request, *bodies, by=ANN):
    return await server.journals.append(DIARY, diary, by, request, bodies, lambda _: bodies)


def falsify(rows):
    """For `edit_log`: the line `true` becomes `fake`, and the hashes stay."""
    return [(data.replace(b'"true"', b'"fake"'), hash) for data, hash in rows]
