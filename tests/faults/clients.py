"""Players and watchers that keep a ledger of all they were told. They use no SDK."""

import asyncio
import hashlib
import itertools
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from random import Random

import grpc

from rallylog.v1 import catalogue_pb2
from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.match_service_pb2_grpc import MatchServiceStub
from rallylog_client.connection import CHANNEL_OPTIONS, refusal_from
from rallylog_engine import Reason
from rallylog_wire import read_refusal
from rallylog_wire.frames import PLAY_FIELDS
from rallylog_wire.toolkit import read_change
from tests.support.raw import receipt

REQUEST_MARK = "fault-"  # in every request id, so that a proxy can tell a command when it sees one
CALL_SECONDS = 15
# Small, so that a watcher that stops reading soon blocks the server's writes.
_NARROW = (("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024))


@dataclass
class Ledger:
    answered: dict = field(default_factory=dict)  # request id: (player, response)
    refused: dict = field(default_factory=dict)  # request id: reason
    watchers: dict = field(default_factory=dict)  # by match
    latest: dict = field(default_factory=dict)  # match: the last view that a command got
    tournaments: dict = field(default_factory=dict)  # each one's journal as a file, at the end
    resent: int = 0
    most_pause: float = 0  # seconds that a player may wait before looking at a match
    follower: "Follower | None" = None
    edits: dict = field(default_factory=dict)  # request id: each (study, reason) it was given
    study_followers: dict = field(default_factory=dict)  # by study, one for each server


class Doors:
    """The servers' addresses. Each try of a call goes through one of them at random."""

    def __init__(self, addresses, rng, options=(), stub_kind=MatchServiceStub):
        self._channels = [
            grpc.aio.insecure_channel(each, (*CHANNEL_OPTIONS, *options)) for each in addresses
        ]
        self._stubs = list(map(stub_kind, self._channels))
        self._rng = rng

    def stub(self):
        return self._rng.choice(self._stubs)

    async def close(self):
        for channel in self._channels:
            await channel.close()


class Player:
    def __init__(self, name, doors, ledger, rng):
        self._name, self._doors, self._ledger, self._rng = name, doors, ledger, rng
        key = self._key = f"the-key-of-player-{name}"
        self.id = hashlib.sha256(key.encode()).hexdigest()
        self._metadata = (("authorization", f"Bearer {key}"),)
        self._numbers = itertools.count()

    async def command(self, method, **fields):
        """Sent until it is answered, or refused for good, which gives None."""
        request_id = f"{REQUEST_MARK}{self._name}-{next(self._numbers)}"
        request = getattr(pb, f"{method}Request")(request_id=request_id, **fields)
        response, reason = await self._send(method, request)
        if reason:
            self._ledger.refused[request_id] = reason
        else:
            self._ledger.answered[request_id] = self.id, response
            latest, view = self._ledger.latest, response.view
            latest[view.match_id] = max(latest.get(view.match_id, view), view, key=lambda v: v.seq)
        return response

    async def view(self, match):
        await asyncio.sleep(self._rng.uniform(0, self._ledger.most_pause))
        response, reason = await self._send("GetView", pb.GetViewRequest(match_id=match))
        if reason:  # A replaced primary may lack it. If it is really lost, the checks say so.
            return pb.GetViewResponse(view={"result": {}}).view
        return response.view

    async def _send(self, method, request):
        while True:
            response, refusal = await self._try(method, request)
            if not refusal or refusal.reason is not Reason.UNAVAILABLE:
                return response, refusal and refusal.reason
            self._ledger.resent += 1
            await asyncio.sleep(0.03)

    async def _try(self, method, request):
        try:
            return await self._rng.choice([self._as_single_call, self._on_play])(method, request)
        except grpc.RpcError as error:
            return None, refusal_from(error, "")

    async def _as_single_call(self, method, request):
        call = getattr(self._doors.stub(), method)
        return await call(request, metadata=self._metadata, timeout=CALL_SECONDS), None

    async def _on_play(self, method, request):
        frame = pb.PlayRequest(commands=[pb.Command(tag=1, **{PLAY_FIELDS[method]: request})])
        call = self._doors.stub().Play([frame], metadata=self._metadata, timeout=CALL_SECONDS)
        [[reply]] = [frame.replies async for frame in call]
        if reply.HasField("refusal"):
            return None, read_refusal(reply.refusal)
        return getattr(reply, PLAY_FIELDS[method]), None


class Watcher:
    """Follows one match until it is stopped, resuming where it was."""

    def __init__(self, match, doors):
        self.seen = []  # (seq, hash)
        self.restarts = 0
        self._last = None
        self.is_reading = asyncio.Event()
        self.is_reading.set()
        self.task = asyncio.create_task(self._follow(match, doors))

    def stop_after(self, view):
        """Or a long run would be mostly watchers of finished matches."""
        self._last = [(view.seq, view.hash)]
        if self.seen[-1:] == self._last:
            self.task.cancel()

    async def _follow(self, match, doors):
        while True:
            after = pb.Receipt(seq=self.seen[-1][0], hash=self.seen[-1][1]) if self.seen else None
            call = doors.stub().Watch(pb.WatchRequest(match_id=match, after=after))
            try:
                async for update in call:
                    self.seen += [(event.seq, event.hash) for event in update.events]
                    if self.seen[-1:] == self._last:
                        return
                    await self.is_reading.wait()
            except grpc.RpcError as error:
                refusal = refusal_from(error, "")
                if refusal.reason in (Reason.LOG_GONE, Reason.NO_MATCH):
                    self.seen, self.restarts = [], self.restarts + 1
                elif refusal.reason is not Reason.UNAVAILABLE:
                    raise refusal from None
            finally:
                call.cancel()
            await asyncio.sleep(0.03)


class Follower:
    """Follows the feed through one server after another, resuming from its cursor."""

    def __init__(self, doors):
        self.changes = []
        self.resumed = 0
        self.lost_cursors = []  # Not even a failover may take one away.
        self.task = asyncio.create_task(self._follow(doors))

    async def _follow(self, doors):
        cursor = ""
        while True:
            call = doors.stub().Feed(catalogue_pb2.FeedRequest(after=cursor, follow=True))
            try:
                async for response in call:
                    self.changes += map(read_change, response.changes)
                    cursor = response.cursor
            except grpc.RpcError as error:
                if (refusal := refusal_from(error, "")).reason is Reason.LOG_GONE:
                    self.lost_cursors.append(cursor)
                    cursor = ""
                elif refusal.reason is not Reason.UNAVAILABLE:
                    raise refusal from None
            finally:
                call.cancel()
            self.resumed += 1
            await asyncio.sleep(0.03)


class Rivals:
    """Two players who play, race each other, undo and branch, match after match."""

    player_kind, watcher_kind = Player, Watcher

    def __init__(self, seed, doors, watchers_doors, ledger):
        self._rng, self._ledger, self._watchers_doors = Random(seed), ledger, watchers_doors
        self._players = {
            s: self.player_kind(f"{seed}-{s}", doors, ledger, Random(seed + s)) for s in "SN"
        }
        self._stopping = False
        self.match = None
        self.task = asyncio.create_task(self._play_on())

    def stop(self):
        self._stopping = True

    async def _play_on(self):
        south, rng = self._players["S"], self._rng
        while not self._stopping:
            undo = rng.choice(["UNDO_POLICY_FREE", "UNDO_POLICY_FAIR"])
            seating = pb.Seating(seats=["S"], undo=undo)
            if self.match and rng.random() < 0.4:
                step = rng.randint(0, (await south.view(self.match)).step // 2)
                point = pb.BranchPoint(step=step, fresh_luck=rng.random() < 0.5)
                made = await south.command(
                    "Branch", match_id=self.match, point=point, seating=seating
                )
            else:
                game = rng.choice(["pickleball", "dice-tennis"])
                made = await south.command("CreateMatch", game=game, seating=seating)
            if made:
                self.match = made.view.match_id
                self._ledger.watchers[self.match] = self.watcher_kind(
                    self.match, self._watchers_doors
                )
                await self._players["N"].command(
                    "JoinMatch", match_id=self.match, code=made.invites["N"]
                )
                await self._play_match()
                self._ledger.watchers[self.match].stop_after(self._ledger.latest[self.match])

    async def _play_match(self):
        rng, view = self._rng, await self._players["S"].view(self.match)
        for _ in range(rng.randint(20, 120)):
            if self._stopping:
                return  # Some matches stay live.
            if view.HasField("result"):
                return
            mover = self._players[seat := view.next]
            view = await mover.view(self.match)
            at, luck = {"match_id": self.match, "seen": receipt(view)}, rng.random()
            if view.next != seat:  # One of the two views was from a replaced primary.
                continue
            if view.HasField("offer") and luck < 0.7:
                other = self._players["N" if view.offer.side == "S" else "S"]
                moves = [other.command("AnswerOffer", accept=luck < 0.4, **at)]
            elif luck < 0.15:
                moves = [rng.choice(list(self._players.values())).command("Undo", **at)]
            elif luck < 0.2:
                moves = [mover.command("Tap", tap="stand a99", **at)]
            else:  # Of two at once, one is stale.
                taps = rng.choices(view.legal, k=2 if luck < 0.4 else 1)
                moves = [mover.command("Tap", tap=tap, **at) for tap in taps]
            answers = [answer.view for answer in await asyncio.gather(*moves) if answer]
            view = max([view, *answers], key=lambda each: each.seq)
        await self._players["N"].command("Resign", match_id=self.match)


class RivalsWithArbiter(Rivals):
    """Their matches are short, and make every kind of change: they end, reopen and are ruled on."""

    def __init__(self, seed, doors, watchers_doors, ledger):
        self._arbiter = Player(f"{seed}-arbiter", doors, ledger, Random(seed))
        super().__init__(seed, doors, watchers_doors, ledger)

    async def _play_on(self):
        while not self._stopping:
            made = await self._arbiter.command(
                "CreateMatch",
                game="dice-tennis",
                settings={"points": "1"},
                labels={"south": "Ann"},
                seating=pb.Seating(no_seat=True, undo="UNDO_POLICY_FREE"),
            )
            if made:
                self.match = made.view.match_id
                self._ledger.watchers[self.match] = Watcher(self.match, self._watchers_doors)
                for seat, player in self._players.items():
                    await player.command("JoinMatch", match_id=self.match, code=made.invites[seat])
                await self._end_and_reopen()
                await self._players["N"].command("Resign", match_id=self.match)
                ruling = self._rng.choice([{"winner": "N"}, {"no_winner": True}])
                await self._arbiter.command("Rule", match_id=self.match, reason="Why", **ruling)
                self._ledger.watchers[self.match].stop_after(self._ledger.latest[self.match])

    async def _end_and_reopen(self):
        while not (view := self._ledger.latest[self.match]).HasField("result"):
            mover = self._players[view.next]
            view = await mover.view(self.match)
            if not view.legal:  # It is from a replaced primary.
                return
            tap = "miss" if "miss" in view.legal else view.legal[0]
            await mover.command("Tap", match_id=self.match, seen=receipt(view), tap=tap)
        await mover.command("Undo", match_id=self.match)


class AgainstABot(Rivals):
    """South only plays and waits. So a turn that the servers' bot never takes stops this table."""

    async def _play_on(self):
        south = self._players["S"]
        while not self._stopping:
            seating = pb.Seating(bots={"N": "random"})
            made = await south.command("CreateMatch", game="dice-tennis", seating=seating)
            self.match = made.view.match_id
            self._ledger.watchers[self.match] = Watcher(self.match, self._watchers_doors)
            for _ in range(self._rng.randint(5, 20)):
                if (view := await self._after_the_bot()).legal and not self._stopping:
                    tap = self._rng.choice(view.legal)
                    await south.command("Tap", match_id=self.match, seen=receipt(view), tap=tap)
            await self._after_the_bot()
            if await south.command("Resign", match_id=self.match):
                self._ledger.watchers[self.match].stop_after(self._ledger.latest[self.match])

    async def _after_the_bot(self):
        while (view := await self._players["S"].view(self.match)).next == "N":  # noqa: ASYNC110
            await asyncio.sleep(0.05)
        return view


@asynccontextmanager
async def playing(addresses, seed, ledger, count=4, more=()):
    """Gives the pairs of rivals. Their watchers and the follower go on until the block ends."""
    doors, narrow = (Doors(addresses, Random(seed), options) for options in ((), _NARROW))
    pairs = [Rivals(f"{seed}.{number}", doors, narrow, ledger) for number in range(count)]
    pairs.append(RivalsWithArbiter(f"{seed}.{count}", doors, narrow, ledger))
    pairs.append(AgainstABot(f"{seed}.{count + 1}", doors, narrow, ledger))
    pairs += more
    ledger.follower = Follower(doors)
    try:
        yield pairs
    finally:
        tasks = [each.task for each in (*pairs, ledger.follower, *ledger.watchers.values())]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await doors.close()
        await narrow.close()
        await asyncio.sleep(0.2)  # grpcio still reports on the cancelled calls, to this loop.
