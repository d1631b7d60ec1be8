"""What a bystander's taps take, and the server's memory, while another client does its worst."""

import asyncio
import itertools
import multiprocessing
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from statistics import quantiles

import psutil

from benchmarks.speed.serving import durable_server
from rallylog.v1 import match_service_pb2 as pb
from rallylog_client import AsyncClient, new_key
from tests.support import hogs, study_hogs, web_hogs
from tests.support.raw import RECORD, Raw
from tests.support.web import WebServer

LONG_STEPS = 98_700
ANALYSIS = "what-ifs, reviews and hints that fill every line"
STUDIES = "the largest studies, and the largest edits of them"
HOGS = {
    "nothing": lambda raw, long: time.sleep(1) or Counter(),
    "lists and texts of 4 MiB": hogs.long_lists,
    "60 match ids of 4 MiB at once": hogs.long_ids,
    "20 slow cards at once": hogs.slow_cards,
    "frames of matches with 64 long labels": hogs.frames_of_creates,
    "frames of 2 million empty commands": hogs.frames_of_nothing,
    "16 branches of the long match in a frame": hogs.branches,
    "the same at rally 1": hogs.branches_at_rally_1,
    "imports of the long match, and of 64 MiB": hogs.imports,
    "8 imports that fall silent at 63 MiB": hogs.silent_imports,
    "40 exports that are never read": hogs.stuck_exports,
    "20,000 watches of the long match": hogs.watches,
    "watches of up to 12 long matches": hogs.watches_of_long_matches,
    "reads and undos far back in the long match": hogs.long_reads,
    "a fresh key for each call, 16 at once": hogs.fresh_keys,
    "the same, 500 at once": partial(hogs.fresh_keys, count=500),
    "from another address, 80 keys' frames of 100 matches": hogs.fresh_keys_elsewhere,
    "40 listings and rally searches at once": hogs.searches,
    "1,000 followers of the feed": hogs.followers,
    ANALYSIS: hogs.analysis_of_all_kinds,
    "matches between expert bots": hogs.bots_alone,
    STUDIES: study_hogs.largest_studies,
}
WEB_HOGS = {
    "JSON texts of up to 4 MiB": web_hogs.large_json,
    "pages of scenes as JSON, and QR codes": web_hogs.pages_of_scenes,
    "JSON frames that ask for 1,000 courts": web_hogs.json_frames,
    "100 WebSockets that read nothing": web_hogs.unread_sockets,
    "900 connections that send nothing": web_hogs.silent_connections,
}
_BYSTANDERS_KEY = new_key()
_SECONDS = 10  # at least, for each hog
_TAP_EVERY = 0.02
_MOST_MS, _MOST_MIB = 100, 1024


def _hog_for_a_while(name, address, url, long_match):
    with Raw(address, "hog", patience=600) as raw:
        long, began = raw.send("GetView", pb.GetViewRequest(match_id=long_match)).view, time.time()
        answers = Counter()
        while time.time() - began < _SECONDS:
            if name in WEB_HOGS:
                answers += asyncio.run(WEB_HOGS[name](url, long_match))
            else:
                answers += HOGS[name](raw, long)
    return answers


def _mib_with_children(process):
    size = process.memory_info().rss
    for child in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            size += child.memory_info().rss
    return size / 2**20


async def _taps_beside(start_hog, address, server):
    """A tap is sent when it is due, in a match that is free, so a stall counts for many taps."""
    waits, sizes = [], []

    async def tap(view, due):
        view = await client.tap(view, view.legal[0])
        waits.append((time.perf_counter() - due) * 1000)
        free.put_nowait(view)

    async with AsyncClient(address, _BYSTANDERS_KEY) as client, asyncio.TaskGroup() as taps:
        free = asyncio.Queue()
        for _ in range(50):
            free.put_nowait((await client.create("dice-tennis", {"points": 99})).view)
        hog, due = start_hog(), time.perf_counter()
        for number in itertools.takewhile(lambda _: not hog.done(), itertools.count()):
            await asyncio.sleep((due := due + _TAP_EVERY) - time.perf_counter())
            taps.create_task(tap(await free.get(), due))
            if number % 5 == 0:
                sizes.append(_mib_with_children(server))
    return waits, max(sizes), hog.result()


def beside_each_hog(names=(*HOGS, *WEB_HOGS)):
    """One server meets them all in turn, from the same address as the bystander."""
    spawning = multiprocessing.get_context("spawn")
    yield (
        "\n| while another client sends | its answers | taps | median ms | 99th percentile "
        "| longest | server's most MiB | |\n|---|---|---|---|---|---|---|---|"
    )
    with (
        durable_server("--trusted-proxy", "127.0.0.1", kind=WebServer) as (server, _),
        ProcessPoolExecutor(1, spawning) as elsewhere,
    ):
        with Raw(server.address, "hog") as raw:
            long = raw.upload(hogs.long_record(LONG_STEPS), RECORD).view.match_id
        for name in names:
            hog = partial(
                elsewhere.submit, _hog_for_a_while, name, server.address, server.url, long
            )
            waits, size, counts = asyncio.run(
                _taps_beside(hog, server.address, psutil.Process(server.pid))
            )
            answers = ", ".join(f"{n:,} {reason}" for reason, n in sorted(counts.items()))
            cuts = quantiles(waits, n=100)
            verdict = "met" if cuts[98] < _MOST_MS and size < _MOST_MIB else "**missed**"
            figures = (f"{n:,.0f}" for n in (len(waits), cuts[49], cuts[98], max(waits), size))
            yield f"| {' | '.join([name, answers, *figures, verdict])} |"
