"""Sends many commands in one round trip to each Redis that has their keys.

redis-py's own pipelines will not do. WAIT counts only what its own connection wrote, and they
choose connections themselves and resend on others.
"""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from hiredis import pack_command
from redis.exceptions import (
    AskError,
    ClusterDownError,
    MovedError,
    ReadOnlyError,
    RedisError,
    ResponseError,
)

from rallylog_engine import DamagedLog, Unavailable
from rallylog_engine.toolkit import counted
from rallylog_server.stores.redis.cluster import node_named
from rallylog_server.stores.redis.primaries import Link, Primaries
from rallylog_server.stores.redis.urls import Node, RedisUrl

_ANSWER_SECONDS = 10
_REPLICA_MILLISECONDS = 1_000
_MOST_REDIRECTS = 4


class Command(NamedTuple):
    slot: int
    words: tuple[Any, ...]


def unreachable(url: RedisUrl, error: Exception) -> Unavailable:
    cause = str(error) or f"It did not answer in {_ANSWER_SECONDS} seconds."
    return Unavailable(f"Redis at {url.name} cannot be reached: {cause}")


def _disowns_primacy(reply: object) -> bool:
    """Whether a node says that it is a replica, or is cut off from its primary or its Cluster."""
    if not isinstance(reply, ResponseError):
        return False
    # Before Redis 7, a script's error only quotes that of the command which failed in it.
    return isinstance(reply, ReadOnlyError | ClusterDownError) or "READONLY " in str(reply)


class Pipeline:
    """One `run` at a time. It never sends again what Redis may have carried out."""

    def __init__(self, primaries: Primaries, writes: bool) -> None:
        self._url = primaries.url
        self._primaries = primaries
        self._writes = writes
        self._links: dict[Node, Link] = {}

    async def run(self, commands: Sequence[Command]) -> list[object]:
        """An answer or a refusal for each command."""
        try:
            await self._drop_useless_links()
            answers = await self._follow_redirects(commands)
        except (RedisError, OSError) as error:
            raise unreachable(self._url, error) from error
        return [self._refusal(a) if isinstance(a, RedisError | OSError) else a for a in answers]

    async def close(self) -> None:
        for link in self._links.values():
            await link.close()

    async def _drop_useless_links(self) -> None:
        for link in self._links.values():
            if not link.connection.is_connected:
                continue
            if link.is_outdated:
                await link.close()
                continue
            with suppress(RedisError):
                if not await link.connection.can_read():
                    continue
            await self._drop(link)  # Redis has closed it.

    async def _drop(self, link: Link) -> None:
        """What broke the link may have been a failover, so the primaries are looked up again."""
        self._primaries.forget()
        await link.close()

    async def _follow_redirects(self, commands: Sequence[Command]) -> list[object]:
        primaries = await self._primaries.by_slot()
        if len(primaries) == 1:
            return await self._exchange(primaries[0], [each.words for each in commands])
        answers: list[object] = [None] * len(commands)
        due = {number: primaries[each.slot] for number, each in enumerate(commands)}
        for _ in range(_MOST_REDIRECTS):
            numbers_by_node: dict[Node, list[int]] = defaultdict(list)
            for number, node in due.items():
                numbers_by_node[node].append(number)
            await asyncio.gather(
                *(self._ask_node(*share, commands, answers) for share in numbers_by_node.items())
            )
            due = {
                number: node_named(answer.host, answer.port, named_by=due[number])
                for number, answer in enumerate(answers)
                if isinstance(answer, AskError)
            }
            if not due:
                break
        return answers

    async def _ask_node(
        self, node: Node, numbers: list[int], commands: Sequence[Command], answers: list[object]
    ) -> None:
        """One node of a Cluster. Its failure is not that of the others."""
        words: list[tuple[Any, ...]] = []
        places = []
        for number in numbers:
            if isinstance(answers[number], MovedError):  # a kind of AskError
                self._primaries.forget()
            elif isinstance(answers[number], AskError):
                words.append(("ASKING",))
            places.append(len(words))
            words.append(commands[number].words)
        try:
            replies = await self._exchange(node, words)
        except (RedisError, OSError, Unavailable) as error:
            replies = [error] * len(words)
        for number, place in zip(numbers, places, strict=True):
            answers[number] = replies[place]

    async def _exchange(self, node: Node, commands: list[tuple[Any, ...]]) -> list[object]:
        if node not in self._links:
            self._links[node] = Link(self._primaries, node)
        link, replies = self._links[node], list[object]()
        connection = link.connection
        if replicas := self._primaries.replicas * self._writes:
            commands = [*commands, ("WAIT", replicas, _REPLICA_MILLISECONDS)]
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                if not connection.is_connected:
                    await link.open()
                await connection.send_packed_command(b"".join(map(pack_command, commands)), False)
                for _ in commands:
                    try:
                        replies.append(await connection.read_response())
                    except ResponseError as error:
                        replies.append(error)
            if any(map(_disowns_primacy, replies)):
                self._primaries.leave(node)
            if replicas:
                await self._check_copied(node, replies.pop(), replicas)
        except BaseException:
            await self._drop(link)
            raise
        return replies

    async def _check_copied(self, node: Node, count: object, replicas: int) -> None:
        if not isinstance(count, int) or count < replicas:
            raise Unavailable(
                f"Redis at {self._url.name} did not confirm that the write has reached "
                f"{counted(replicas, 'replica')}."
            )
        if not await self._primaries.will_keep(node, count):
            raise Unavailable(
                f"Redis at {self._url.name} changed its primary or replicas during the write."
            )

    def _refusal(self, error: Exception) -> Exception:
        if not isinstance(error, ResponseError):
            return unreachable(self._url, error)
        if "WRONGTYPE" in str(error):
            return DamagedLog(1, "One of its Redis keys holds a value of another type.")
        cause = str(error).partition(" script: ")[0]
        return Unavailable(f"Redis at {self._url.name} refuses: {error.status_code or ''} {cause}")
