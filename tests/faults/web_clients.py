"""A table that plays and watches through the web edge alone."""

import asyncio

import aiohttp
from google.protobuf.json_format import MessageToDict, ParseDict

from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1 import refusal_pb2
from rallylog_engine import Reason, Unavailable
from rallylog_wire import read_refusal
from rallylog_wire.frames import PLAY_FIELDS
from tests.faults.clients import CALL_SECONDS, Player, Rivals, Watcher

_LOST = (aiohttp.ClientError, ConnectionError, TimeoutError)


def _refusal_in(error):
    return read_refusal(ParseDict(error["details"][0]["debug"], refusal_pb2.Refusal()))


class WebPlayer(Player):
    """Its doors are a `WebClient` for each server."""

    async def _try(self, method, request):
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return await super()._try(method, request)
        except _LOST:
            return None, Unavailable("The connection was lost.")

    async def _as_single_call(self, method, request):
        door = self._rng.choice(self._doors)
        status, answer = await door.post(method, MessageToDict(request), key=self._key)
        if status != 200:
            return None, _refusal_in(answer)
        return ParseDict(answer, getattr(pb, f"{method}Response")()), None

    async def _on_play(self, method, request):
        frame = pb.PlayRequest(commands=[pb.Command(tag=1, **{PLAY_FIELDS[method]: request})])
        async with self._rng.choice(self._doors).socket(key=self._key) as opened:
            await opened.raw.send_json(MessageToDict(frame))
            [reply] = ParseDict(await opened.read(), pb.PlayResponse()).replies
        if reply.HasField("refusal"):
            return None, read_refusal(reply.refusal)
        return getattr(reply, PLAY_FIELDS[method]), None


class WebWatcher(Watcher):
    """It watches as the app does, with an update for each event."""

    async def _follow(self, match, doors):
        while self.seen[-1:] != self._last:
            doors = [*doors[1:], doors[0]]
            try:
                await self._watch(match, doors[0])
            except _LOST:
                await asyncio.sleep(0.03)

    async def _watch(self, match, door):
        seq, last_hash = self.seen[-1] if self.seen else (0, "")
        asked = {"matchId": match, "after": {"seq": seq, "hash": last_hash}}
        async with door.socket() as opened:
            await opened.call(1, "Watch", asked | {"detail": "DETAIL_PRESENTATION"})
            while "response" in (frame := await opened.read()):
                self.seen += [(each["seq"], each["hash"]) for each in frame["response"]["events"]]
                if self.seen[-1:] == self._last:
                    return
                await self.is_reading.wait()
        refusal = _refusal_in(frame["error"])
        if refusal.reason in (Reason.LOG_GONE, Reason.NO_MATCH):
            self.seen, self.restarts = [], self.restarts + 1
        elif refusal.reason is not Reason.UNAVAILABLE:
            raise refusal
        await asyncio.sleep(0.03)


class WebRivals(Rivals):
    player_kind, watcher_kind = WebPlayer, WebWatcher
