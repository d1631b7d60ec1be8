"""The hogs of the web edge. Each is given our own server's URL, and is otherwise as in hogs.py."""

import asyncio
import json
from collections import Counter
from contextlib import AsyncExitStack, suppress

from rallylog_client import new_key
from tests.support.web import WebClient, reason_in

_KEY = "the-key-of-the-web-hog"
_SHOWN = {"detail": "DETAIL_PRESENTATION"}


async def _posted(url, calls):
    async with WebClient(url, _KEY) as web:
        answers = await asyncio.gather(*(web.post(*call) for call in calls))
    return Counter("OK" if status == 200 else reason_in(answer) for status, answer in answers)


async def large_json(url, match):
    fields = {"seating": {"seats": ["S"] * 200_000}}, {"seed": "x" * 1_000_000}
    fields += ({"labels": dict.fromkeys(map(str, range(19_000)), "")},)
    fields += ({"seed": "x" * 250_000}, {"seed": "x" * 4_000_000})
    return await _posted(url, [("CreateMatch", json.dumps(each).encode()) for each in fields] * 5)


async def pages_of_scenes(url, match):
    qr_code = "/rallylog.v1.WebService/MakeQrCode", {"link": "x" * 400}
    return await _posted(url, [("ReadLine", {"matchId": match} | _SHOWN), qr_code] * 8)


async def json_frames(url, match):
    ask = {"matchId": match, "showing": {"court": True}} | _SHOWN
    answers = Counter()
    async with WebClient(url, _KEY) as web, web.socket() as opened:
        await opened.raw.send_json({"commands": [{"tag": 1, "getView": ask}] * 1_000})
        while answers.total() < 1_000:
            replies = (await opened.read())["replies"]
            answers.update("refused" if "refusal" in each else "OK" for each in replies)
    return answers


async def unread_sockets(url, match):
    """Each asks for the whole match, step by step, and reads none of it."""
    async with WebClient(url) as web, AsyncExitStack() as stack:
        for _ in range(100):
            opened = await stack.enter_async_context(web.socket(key=new_key()))
            stack.callback(opened.hang_up)
            await opened.call(1, "Watch", {"matchId": match} | _SHOWN)
        await asyncio.sleep(8)
    return Counter({"left open": 100})


async def silent_connections(url, match):
    async with WebClient(url) as web:
        opened = [await asyncio.open_connection(*web.place) for _ in range(900)]
    await asyncio.sleep(2)
    for _, writer in opened:
        writer.close()
        with suppress(ConnectionError):
            await writer.wait_closed()
    return Counter({"left open": len(opened)})
