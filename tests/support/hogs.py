"""Clients that ask for as much as they can. The tests and `make bench` set them on our own server.

Each does one round of its kind, and gives a count of the answers: "OK", or a refusal's reason.
"""

import itertools
import threading
import time
from collections import Counter
from contextlib import ExitStack
from functools import cache, partial
from random import Random

import grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_client import new_key
from rallylog_engine import CHANCE, Opening, Setup
from rallylog_engine.limits import MIB
from rallylog_replay import read_record, write_record
from tests.support import analysis
from tests.support.raw import ARCHIVE, RECORD, Raw, command, reason_of, refusal_in, request
from tests.support.records import SAMPLES

NARROW = (("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024))
CARD = 'title = "A"\nadvice = "B"\nlevel = "basic"\nserver = "S2"\n'
_ALMOST_4_MIB = 4 * MIB - 1_000


@cache
def long_record(steps):
    """Pickleball of random taps in which nobody ever scores."""
    setup, rng = Setup.of("pickleball", {"level": "advanced"}), Random(1)
    game, line = setup.game, setup.start()
    while line.number < steps or line.state.next == CHANCE:
        state = line.state
        if state.next == CHANCE:
            draw = game.draw(state)
            tap = draw.outcome(rng.randrange(draw.size))
        else:
            tap = rng.choice(game.legal(state))
        line = line.then(game, state.next, tap)
        if line.state.score != state.score:  # Take the point back.
            line = line.back_to(max(line.number - 10, 0))
    return write_record(Opening(setup, line)).encode()


def outcome(call):
    try:
        call()
    except grpc.RpcError as error:
        return reason_of(refusal_in(error))
    return "OK"


def outcomes(replies):
    return Counter(reason_of(r.refusal) if r.HasField("refusal") else "OK" for r in replies)


def send_bytes(raw, method, data):
    """As a future. The hog's own time goes into sending, and not into building the message."""
    call = raw.channel.unary_unary(f"/rallylog.v1.MatchService/{method}")
    return call.future(data, metadata=raw.metadata, timeout=raw.patience)


def at_once(futures):
    return Counter(outcome(future.result) for future in list(futures))


@cache
def _oversized():
    names = map("{:x}".format, range(350_000))
    return [
        (method, request(method, **fields).SerializeToString())
        for method, fields in [
            ("CreateMatch", {"game": "pickleball", "seating": {"seats": ["S"] * 1_300_000}}),
            ("CreateMatch", {"game": "pickleball", "labels": dict.fromkeys(names, "")}),
            ("Tap", {"tap": "a" + "\u0301" * (_ALMOST_4_MIB // 2)}),
        ]
    ]


def long_lists(raw, long):
    return Counter(outcome(send_bytes(raw, *each).result) for each in _oversized())


def long_ids(raw, long):
    data = pb.GetViewRequest(match_id="x" * _ALMOST_4_MIB).SerializeToString()
    return at_once(send_bytes(raw, "GetView", data) for _ in range(60))


def slow_cards(raw, long):
    dotted = f"[{'a.' * 999}a]\n" + "".join(f"k{n:x}.b=1\n" for n in range(6_200))
    wide = CARD + "".join(f"k{n:x}=1\n" for n in range(9_000))
    asked = [{"game": "pickleball", "situation_toml": card} for card in (dotted, wide)] * 10
    return at_once(raw.start("CreateMatch", request("CreateMatch", **each)) for each in asked)


def frames_of_creates(raw, long):
    labels = {f"{n:0200}": "x" * 200 for n in range(64)}
    with raw.play() as play:
        asked = (command(n, "CreateMatch", game="pickleball", labels=labels) for n in range(1, 151))
        return outcomes(play.ask(*asked))


def frames_of_nothing(raw, long):
    call = raw.channel.stream_stream("/rallylog.v1.MatchService/Play")
    frames = [b"\n\0" * (_ALMOST_4_MIB // 2), b"\n\0" * 1_000] * 5
    answers = map(pb.PlayResponse.FromString, call(iter(frames), timeout=raw.patience))
    return outcomes(reply for frame in answers for reply in frame.replies)


def branches(raw, long, **point):
    with raw.play() as play:
        asked = (command(n, "Branch", match_id=long.match_id, point=point) for n in range(1, 17))
        return outcomes(play.ask(*asked))


def branches_at_rally_1(raw, long):
    return branches(raw, long, rally=1)


def imports(raw, long):
    archive = raw.export(long)
    files = [(long_record(long.step), RECORD), (archive.ljust(64 * MIB), ARCHIVE)]
    found = Counter(outcome(lambda each=each: raw.upload(*each)) for each in files)
    return found + Counter([outcome(lambda: raw.upload(archive, ARCHIVE, branch={}))])


def silent_imports(raw, long, count=8):
    """Each sends almost all of the largest file, and then nothing."""
    piece, sent, done = pb.ImportRequest(data=b" " * MIB), threading.Semaphore(0), threading.Event()

    def pieces():
        yield request("Import", format=ARCHIVE)
        yield from itertools.repeat(piece, 63)
        sent.release()
        done.wait(raw.patience)

    calls = [raw.start("Import", pieces()) for _ in range(count)]
    for call in calls:
        call.add_done_callback(lambda _: sent.release())
    for _ in calls:
        sent.acquire()
    time.sleep(1)
    found = Counter(outcome(call.result) if call.done() else "OK" for call in calls)
    for call in calls:
        call.cancel()
    done.set()
    return found


def stuck_exports(raw, long):
    with Raw(raw.address, raw.name, NARROW) as slow:
        calls = [slow.Export(match_id=long.match_id, format=f) for f in [ARCHIVE, RECORD] * 20]
        time.sleep(3)
        return Counter(outcome(lambda c=call: list(c)) if call.done() else "OK" for call in calls)


def watches(raw, long):
    """20,000 of one match, from its start, read as fast as they come."""
    with raw.play() as play:
        for first in range(1, 20_000, 1_000):
            tags = range(first, first + 1_000)
            play.send(*(command(tag, "Watch", match_id=long.match_id) for tag in tags))
        first_replies = {}
        while len(first_replies) < 20_000:
            [reply] = play.read(1)
            first_replies.setdefault(reply.tag, reason_of(reply.refusal))
    return Counter(reason.replace("UNSPECIFIED", "OK") for reason in first_replies.values())


def watches_of_long_matches(raw, long):
    """Of all that there are. Each would keep its whole log in memory."""
    views = [s for s in raw.ListMatches(holder=raw.player).matches if s.seq >= long.step][:12]
    with ExitStack() as stack:
        for each in views:
            after = pb.Receipt(seq=each.seq, hash=each.hash)
            stream = raw.Watch(match_id=each.created.match_id, after=after)
            stack.callback(stream.cancel)
            next(stream)
    return Counter(OK=len(views))


def searches(raw, long):
    """Of every match and of the long one's rallies, 40 at once."""
    asked = [("ListMatches", {}), ("SearchRallies", {"rallies": {"min_shots": 4}})] * 20
    calls = [raw.start(method, request(method, **fields)) for method, fields in asked]
    return Counter(outcome(call.result) for call in calls)


def followers(raw, long):
    """1,000 of the feed, each of which is sent 20 changes."""
    cursor = raw.ListMatches(page_size=1).cursor
    with ExitStack() as stack:
        streams = []
        for _ in range(1_000):
            streams.append(raw.Feed(after=cursor, filter={"creator": raw.player}, follow=True))
            stack.callback(streams[-1].cancel)
            next(streams[-1])
        for _ in range(10):
            raw.create()
            for stream in streams:
                next(stream)
    return Counter(OK=len(streams))


def bots_alone(raw, long):
    """Matches between expert bots, which go on after this returns."""
    seating = pb.Seating(bots={"S": "expert", "N": "expert"})
    create = partial(raw.create, settings={"points": "1"}, seating=seating)
    answers = Counter(outcome(create) for _ in range(20))
    time.sleep(5)
    return answers


def long_reads(raw, long):
    match = {"match_id": long.match_id}
    lines = [raw.start("ReadLine", pb.ReadLineRequest(**match)) for _ in range(50)]
    with raw.play() as play:
        views = (command(n, "GetView", step=0, **match) for n in range(1, 101))
        undos = (command(n, "Undo", taps=10**9, **match) for n in range(101, 151))
        return outcomes(play.ask(*views, *undos)) + at_once(lines)


def fresh_keys(raw, long, count=16):
    """A new key for each of so many calls at once."""
    create = raw.channel.unary_unary("/rallylog.v1.MatchService/CreateMatch")
    data = request("CreateMatch", game="dice-tennis").SerializeToString()
    keys = ([("authorization", f"Bearer {new_key()}")] for _ in range(count))
    return at_once(create.future(data, metadata=key, timeout=raw.patience) for key in keys)


def fresh_keys_elsewhere(raw, long):
    """From behind a trusted proxy, 80 streams with a new key and 100 commands each."""
    with ExitStack() as stack:
        players = [stack.enter_context(Raw(raw.address, new_key())) for _ in range(80)]
        for player in players:
            player.metadata += (("x-forwarded-for", "127.0.0.2"),)
        plays = [stack.enter_context(player.play()) for player in players]
        for play in plays:
            play.send(*(command(n, "CreateMatch", game="dice-tennis") for n in range(1, 101)))
        return outcomes(reply for play in plays for reply in play.read(100))


def analysis_of_all_kinds(raw, long, seconds=10):
    """Six keys keep every line of the analysis full, with far more than it can answer.

    The calls come 40 a second. `fresh_keys` is the hog that opens hundreds of calls at once.
    """
    record = (SAMPLES / "advanced-doubles.rally").read_text()
    steps = read_record(record).opening.line.since(1)[:1_000]
    match = raw.upload(record.encode(), RECORD).view.match_id
    tried = {"match_id": match, "step": 0, "tried": [f"{step.by} {step.tap}" for step in steps]}

    def questions():
        while True:
            yield "WhatIf", {"place": {"match_id": match, "step": 36}, "rollouts": 10_000}
            yield "ReviewLine", {"place": {"record": record}}
            yield "GetOptions", {"place": {"match_id": match, "step": 36}}
            yield "GetOptions", {"place": {"record": f"{record}\n# {new_key()}", "step": 36}}
            yield "TrySteps", {"place": tried}

    with ExitStack() as stack:
        players = [stack.enter_context(Raw(raw.address, f"hog-{n}", (), 600)) for n in range(6)]
        asked, calls = itertools.islice(questions(), 40 * seconds), []
        for player, (method, fields) in zip(itertools.cycle(players), asked):
            calls.append(analysis.begin(player, method, **fields))
            time.sleep(1 / 40)
        return Counter(outcome(call.result) if call.done() else "left open" for call in calls)
