"""Tournaments of built-in bots that go on through the faults, with only their organiser."""

import asyncio
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, aclosing
from random import Random

from rallylog_arena.tournaments.club.fetching import read_journal
from rallylog_arena.tournaments.club.proof import prove_journal
from rallylog_client import AsyncClient, new_key
from rallylog_replay.toolkit import write_journal
from rallylog_server.toolkit import open_store, read_to_end
from tests.support.club import SHORT, is_over

_BOTS = {f"Bot {number}": "random" for number in range(1, 5)}
_MOST_ROUNDS = 3


class Organiser:
    """Adds a round whenever the last is over, through either server, or starts anew."""

    def __init__(self, seed, addresses):
        self._ids = []
        self._rng, self._addresses = Random(seed), addresses
        self._stopping = False
        self._may_go_on = asyncio.Event()
        self.task = asyncio.create_task(self._organise())

    def go_on(self):
        """One round for each fault keeps the servers' cores for the other tables."""
        self._may_go_on.set()

    def stop(self):
        self._stopping = True
        self.go_on()

    async def stored_journals(self, url):
        store = await open_store(url)
        try:
            return {id: write_journal(id, await read_to_end(store, id, 1)) for id in self._ids}
        finally:
            await store.close()

    async def _organise(self):
        key, event = new_key(), None
        async with AsyncExitStack() as stack:
            clients = [
                await stack.enter_async_context(AsyncClient(address, key, patience=None))
                for address in self._addresses
            ]
            while await self._may_go_on.wait() and not self._stopping:
                self._may_go_on.clear()
                client = self._rng.choice(clients)
                if event and len(event.rounds) < _MOST_ROUNDS:
                    await client.direct(event, add_round=True)
                else:
                    event = await client.create_tournament(
                        "Faults", "dice-tennis", SHORT, bots=_BOTS, format="swiss", rounds=1
                    )
                    self._ids.append(event.tournament_id)
                    await client.direct(event, start=True)
                event = await self._once_over(self._rng.choice(clients), event)

    async def _once_over(self, client, event):
        async with aclosing(client.follow_tournament(event)) as updates:
            return await anext(now async for now in updates if is_over(now))


def games_in(journals):
    return {
        match for name, data in journals.items() for match in read_journal(data, name).state.games
    }


def faults_in(journals, archives):
    """A sentence for each thing that is wrong. `journals` has each tournament's file."""
    for name, data in journals.items():
        with ThreadPoolExecutor(1) as executor:
            proof = prove_journal(data, [], archives.__getitem__, executor, lambda match: [])
        yield from (f"The audit of {name} fails: {each.text}" for each in proof.failures)
        state = read_journal(data, name).state
        played = Counter((each.begun.round, each.begun.pairing) for each in state.games.values())
        if list(played.values()) != [1] * (len(state.rounds) * len(_BOTS) // 2):
            yield f"Not every game of {name} was played exactly once: {played}."
        if any(not each.known or each.known.result.by != "score" for each in state.games.values()):
            yield f"A game of {name} was not played to its end."
