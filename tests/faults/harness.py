"""One run: a store, two servers, seven tables, a study, a tournament, and seeded faults."""

import asyncio
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack
from functools import partial
from itertools import chain
from random import Random
from typing import NamedTuple
from urllib.parse import urlsplit

from rallylog_server.background import run_to_its_end
from tests.faults import catalogue_checks, checks, study_checks, tournaments
from tests.faults.clients import REQUEST_MARK, Ledger, playing
from tests.faults.proxy import Proxy
from tests.faults.study_clients import editing
from tests.faults.web_clients import WebRivals
from tests.support.redis_processes import Cluster, Managed, RedisProcess, UnderSentinel
from tests.support.waiting import DEADLINE_SECONDS, eventually
from tests.support.web import WebClient, WebServer

STORES = ("redis", "managed", "sentinel", "cluster", "sqlite")
CATCH_UP_SECONDS = 30  # for watchers and followers to be told the last changes
_ANSWERS_BETWEEN_FAULTS = 12
_FAULTS_A_ROUND = 3  # of a tournament. None begins later, so that the end seldom waits for one.


class Outcome(NamedTuple):
    problems: list[str]
    faults: Counter
    ledger: Ledger


class Harness:
    def __init__(self, seed, env, most_pause):
        self._seed, self._rng, self._env = seed, Random(seed), env
        self._ledger = Ledger(most_pause=most_pause)
        self._faults = {
            "kill a server": self._kill_server,
            "cut a client off before a command": partial(self._cut_client, "before"),
            "cut a client off after a command": partial(self._cut_client, "after"),
            "stall a watcher": self._stall_watcher,
        }

    async def run(self, store, count):
        async with AsyncExitStack() as stack:
            url, servers_url = await getattr(self, f"_start_{store}")(stack)
            # On threads, since this loop carries their way to Redis.
            self._servers = [WebServer(servers_url, env=self._env) for _ in range(2)]
            await asyncio.gather(
                *(asyncio.to_thread(stack.enter_context, s) for s in self._servers)
            )
            self._proxies = [
                await stack.enter_async_context(Proxy(s.address)) for s in self._servers
            ]
            self._web_proxies = [
                await stack.enter_async_context(Proxy(urlsplit(s.url).netloc))
                for s in self._servers
            ]
            webs = [
                await stack.enter_async_context(WebClient(f"http://{proxy.address}/"))
                for proxy in self._web_proxies
            ]
            on_the_web = WebRivals(f"{self._seed}.web", webs, webs, self._ledger)
            addresses = [proxy.address for proxy in self._proxies]
            self._tables = await stack.enter_async_context(
                playing(addresses, self._seed, self._ledger, more=[on_the_web])
            )
            self._editors = await stack.enter_async_context(
                editing(addresses, self._seed, self._ledger)
            )
            self._organiser = tournaments.Organiser(self._seed, addresses)
            stack.callback(self._organiser.task.cancel)
            faults = await self._break_things(count)
            archives = await self._come_to_rest(url)
            feed_problems = await self._check_feed_and_catalogue(url, archives)
            listed = await asyncio.to_thread(checks.listed_matches, url)
            may_roll_back = store in ("managed", "sentinel")
            journals = self._ledger.tournaments = await self._organiser.stored_journals(url)
            games = tournaments.games_in(journals)
            problems = list(checks.faults_in(self._ledger, archives, listed, games, may_roll_back))
            problems += tournaments.faults_in(journals, archives)
            problems += feed_problems + await self._check_studies(url, may_roll_back)
            logs = [line for server in self._servers for line in server.logs]
            problems += [f"A server logged {line}." for line in logs if line["level"] == "error"]
            return Outcome(problems, faults, self._ledger)

    async def _break_things(self, count):
        """In shuffled rounds, so that even a short run has every kind."""
        names = []
        while len(names) < count:
            names += self._rng.sample(sorted(self._faults), len(self._faults))
        for number, name in enumerate(names[:count]):
            if count - number >= _FAULTS_A_ROUND and not self._env:  # Sabotage would stop it.
                self._organiser.go_on()
            await self._let_play(_ANSWERS_BETWEEN_FAULTS)
            async with asyncio.timeout(3 * DEADLINE_SECONDS):
                await self._faults[name]()
        await self._let_play(_ANSWERS_BETWEEN_FAULTS)
        return Counter(names[:count])

    async def _let_play(self, answers):
        """That this ever returns is the proof that the servers recover by themselves."""
        wanted = len(self._ledger.answered) + answers
        await eventually(lambda: self._check_tasks() or len(self._ledger.answered) >= wanted)

    def _check_tasks(self):
        ledger = self._ledger
        followers = ledger.follower, *chain.from_iterable(ledger.study_followers.values())
        busy = *self._tables, self._editors, self._organiser
        for each in (*busy, *followers, *ledger.watchers.values()):
            if each.task.done() and not each.task.cancelled():
                each.task.result()

    async def _come_to_rest(self, url):
        busy = *self._tables, self._editors, self._organiser
        for each in busy:
            each.stop()
        async with asyncio.timeout(DEADLINE_SECONDS):
            await asyncio.gather(*(each.task for each in busy))
        archives = await checks.stored_archives(url, self._ledger)
        deadline = time.monotonic() + CATCH_UP_SECONDS
        for match, watcher in self._ledger.watchers.items():
            events = archives.get(match, b"\n").count(b"\n") - 1
            while len(watcher.seen) < events and time.monotonic() < deadline:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        self._check_tasks()
        return archives

    async def _check_feed_and_catalogue(self, url, archives):
        """The follower is judged first, since a new server would finish what others have left."""
        expected, follower = catalogue_checks.changes_in_logs(archives), self._ledger.follower
        deadline = time.monotonic() + CATCH_UP_SECONDS
        while True:
            self._check_tasks()
            problems = [
                *catalogue_checks.faults_in_feed("The follower", follower.changes, expected)
            ]
            if not problems or time.monotonic() > deadline:
                break
            await asyncio.sleep(0.1)
        problems += [f"The feed lost the cursor {each}." for each in follower.lost_cursors]
        check = partial(catalogue_checks.faults_in_store, url, expected, follower.changes)
        return problems + await asyncio.to_thread(check)

    async def _check_studies(self, url, may_roll_back):
        check = study_checks.faults_in_studies
        problems = await check(url, self._ledger, may_roll_back, CATCH_UP_SECONDS)
        self._check_tasks()
        return problems

    # Each start gives the store's URL, and the one that the servers use.

    async def _start_sqlite(self, stack):
        url = f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory())}/store.db"
        return url, url

    async def _start_redis(self, stack):
        redis = stack.enter_context(RedisProcess())
        proxy = await stack.enter_async_context(Proxy(redis.address))
        self._faults |= {
            "kill Redis": partial(asyncio.to_thread, redis.restart),
            "cut Redis off before a write": partial(proxy.cut, "before", b"XADD"),
            "cut Redis off after a write": partial(proxy.cut, "after", b"XADD"),
        }
        return redis.url, f"redis://{proxy.address}"

    async def _start_managed(self, stack):
        redis = Managed(stack)
        proxy = await stack.enter_async_context(Proxy(redis.primary.address))
        move = partial(self._move_address, redis, proxy)
        self._faults |= {
            "move the address, and leave a stale replica": partial(move, demote=True),
            "move the address, and leave a second primary": partial(move, demote=False),
        }
        url = f"redis://{proxy.address}?replicas=1"
        return url, url

    async def _start_sentinel(self, stack):
        redis = UnderSentinel(stack)
        self._faults |= {
            "fail over as planned": partial(asyncio.to_thread, redis.switch_over),
            "kill the primary": partial(self._fail_over, redis, lagging=False),
            "kill the primary while its replicas lag": partial(
                self._fail_over, redis, lagging=True
            ),
            "drop Redis's connections": partial(self._drop_connections, redis.nodes),
        }
        return redis.url, redis.url

    async def _start_cluster(self, stack):
        cluster = Cluster(stack)
        self._faults |= {
            "move a live log's slot": partial(self._reshard, cluster),
            "kill a node": partial(self._restart_node, cluster),
            "drop Redis's connections": partial(self._drop_connections, cluster.nodes),
        }
        return cluster.url, cluster.url

    async def _kill_server(self):
        await asyncio.to_thread(self._rng.choice(self._servers).restart)

    async def _cut_client(self, when):
        """Cuts one of each edge. On the web it is a POST, since a WebSocket's frames are masked."""
        proxies = map(self._rng.choice, (self._proxies, self._web_proxies))
        await asyncio.gather(*(proxy.cut(when, REQUEST_MARK.encode()) for proxy in proxies))

    async def _stall_watcher(self):
        watcher = self._ledger.watchers[await self._live_match()]
        watcher.is_reading.clear()
        await self._let_play(8 * _ANSWERS_BETWEEN_FAULTS)
        watcher.is_reading.set()

    async def _live_match(self):
        table = self._rng.choice(self._tables)
        return await eventually(lambda: table.match)

    async def _fail_over(self, redis, lagging):
        await asyncio.to_thread(redis.fail_over, lagging)

    async def _move_address(self, redis, proxy, demote):
        await asyncio.to_thread(redis.fail_over, demote)
        proxy.lead_to(redis.primary.address)
        # Tables would get by on one server, so each server must show a match that is new.
        old_matches = set(self._ledger.watchers)
        match = min(await eventually(lambda: self._ledger.watchers.keys() - old_matches))
        for server in self._servers:
            await asyncio.to_thread(checks.wait_until_shown, server.address, match)

    async def _drop_connections(self, nodes):
        for node in nodes:
            for kind in ("normal", "pubsub"):
                node.ask("CLIENT", "KILL", "TYPE", kind)

    async def _reshard(self, cluster):
        is_a_study = self._editors.study and self._rng.random() < 1 / 3
        log = self._editors.study if is_a_study else await self._live_match()
        with cluster.resharding(f"{{{log}}}") as move_a_key:
            for _ in range(2):  # its log and its private record
                await asyncio.sleep(0.1)
                move_a_key()
            await asyncio.sleep(0.1)

    async def _restart_node(self, cluster):
        await asyncio.to_thread(self._rng.choice(cluster.nodes).restart)
        await asyncio.to_thread(cluster.wait_until_whole)


def run(store, faults, seed, env=None, most_pause=0):
    """With no pause the players take all the CPU that there is, for as long as a failover lasts."""
    return run_to_its_end(Harness(seed, env, most_pause).run(store, faults))
