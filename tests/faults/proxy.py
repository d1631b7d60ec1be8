"""A TCP relay on loopback, to cut connections at a chosen moment or lead new ones elsewhere."""

import asyncio
from contextlib import suppress


class Proxy:
    """`async with Proxy(address) as proxy:` relays `proxy.address` to `address`."""

    def __init__(self, target):
        self.lead_to(target)
        self._writers = set()
        self._relays = set()
        self._trap = None

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.address = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *exception):
        self._server.close()
        for writer in self._writers:
            writer.transport.abort()
        await asyncio.gather(*self._relays)

    def lead_to(self, target):
        """Connections that are open stay where they are."""
        self._host, _, self._port = target.rpartition(":")

    async def cut(self, when, mark):
        """Cuts the next connection to send `mark`: "before" that arrives, or "after" it has.

        After, the other end has acted on it, and it is the answer that is lost.
        """
        sprung = asyncio.Event()
        self._trap = when, mark, sprung
        await sprung.wait()

    async def _relay(self, near_reader, near):
        self._relays.add(task := asyncio.current_task())
        ends, doomed = [near], []

        async def pump(reader, writer):
            with suppress(OSError):
                while data := await reader.read(65536):
                    if writer.is_closing() or (writer is near and doomed):
                        break
                    if writer is not near and self._trap and self._trap[1] in data:
                        (when, _, sprung), self._trap = self._trap, None
                        doomed.append(sprung)
                        if when == "before":
                            break
                    writer.write(data)
                    await writer.drain()
            for end in ends:
                end.transport.abort()

        try:
            far_reader, far = await asyncio.open_connection(self._host, self._port)
            ends.append(far)
            self._writers.update(ends)
            await asyncio.gather(pump(near_reader, far), pump(far_reader, near))
        except OSError:
            near.transport.abort()
        finally:
            self._writers.difference_update(ends)
            self._relays.discard(task)
            for sprung in doomed:
                sprung.set()
