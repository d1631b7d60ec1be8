"""Two editors of one study after another, and its followers. They keep a ledger, as players do."""

import asyncio
from contextlib import asynccontextmanager
from random import Random

import grpc

from rallylog.v1 import study_service_pb2 as pb
from rallylog.v1.study_service_pb2_grpc import StudyServiceStub
from rallylog_client.connection import refusal_from
from rallylog_engine import Reason
from tests.faults.clients import CALL_SECONDS, REQUEST_MARK, Doors, Player
from tests.support.raw import receipt

_ROUNDS_A_STUDY = 10
_PAUSE_SECONDS = 0.3  # Most of the commands that a fault hits should still be taps.
_RECORD = b"game: pickleball\n\nS stand h1\nN stand f11\n"


class Editor(Player):
    async def command(self, method, copies=1, **fields):
        """Sends that many copies of one request at once. Gives a response, or None if refused."""
        request_id = f"{REQUEST_MARK}{self._name}-{next(self._numbers)}"
        request = getattr(pb, f"{method}Request")(request_id=request_id, **fields)
        answers = await asyncio.gather(*(self._send(method, request) for _ in range(copies)))
        self._ledger.edits[request_id] = [(each and each.study, why) for each, why in answers]
        return answers[0][0]

    async def _try(self, method, request):
        call = getattr(self._doors.stub(), method)
        try:
            return await call(request, metadata=self._metadata, timeout=CALL_SECONDS), None
        except grpc.RpcError as error:
            return None, refusal_from(error, "")


class StudyFollower:
    """Follows one study through one server, resuming where it was, up to the study's last edit."""

    def __init__(self, start, doors):
        self.start = start
        self.seen = []  # each entry's seq
        self.at = receipt(start)
        self.restarts = 0
        self._last = None
        self.task = asyncio.create_task(self._follow(doors))

    def stop_after(self, study):
        self._last = receipt(study)
        if self.at == self._last:
            self.task.cancel()

    def can_finish_in(self, journal):
        return all(each and journal.has(each.seq, each.hash) for each in (self.start, self._last))

    async def _follow(self, doors):
        while True:
            asked = pb.WatchStudyRequest(study_id=self.start.study_id, after=self.at)
            call = doors.stub().WatchStudy(asked)
            try:
                async for update in call:
                    self.seen += [entry.seq for entry in update.entries]
                    self.at = receipt(update.study)
                    if self.at == self._last:
                        return
            except grpc.RpcError as error:
                refusal = refusal_from(error, "")
                if refusal.reason in (Reason.LOG_GONE, Reason.NO_STUDY):
                    self.seen, self.at, self.restarts = [], receipt(self.start), self.restarts + 1
                elif refusal.reason is not Reason.UNAVAILABLE:
                    raise refusal from None
            finally:
                call.cancel()
            await asyncio.sleep(0.03)


class Editors:
    """They edit at the same moment, each try through either server, and often send a copy too."""

    def __init__(self, seed, doors, followers_doors, ledger):
        self._rng, self._ledger, self._followers_doors = Random(seed), ledger, followers_doors
        self._owner, self._guest = (
            Editor(f"{seed}-{name}", doors, ledger, None) for name in ("owner", "guest")
        )
        self._stopping = False
        self.study = None
        self.task = asyncio.create_task(self._edit_on())

    def stop(self):
        self._stopping = True

    async def _edit_on(self):
        while not self._stopping:
            if not (made := await self._owner.command("CreateStudy", title="Faults")):
                continue
            self.study = made.study.study_id
            followers = [StudyFollower(made.study, doors) for doors in self._followers_doors]
            self._ledger.study_followers[self.study] = followers
            if shared := await self._owner.command("ShareStudy", study_id=self.study, invite=""):
                await self._guest.command("JoinStudy", study_id=self.study, code=shared.code)
            for number in range(_ROUNDS_A_STUDY):
                editors = self._owner, self._guest
                await asyncio.gather(*(self._edit(each, 2 - number % 2) for each in editors))
                if self._stopping:
                    break
                await asyncio.sleep(_PAUSE_SECONDS)
            # Only one server gets the last edit, so the other must hear of it from the store.
            if last := await self._edit(self._owner, copies=1):
                for follower in followers:
                    follower.stop_after(last.study)

    def _edit(self, editor, copies):
        if self._rng.random() < 0.2:
            edit = {"add_chapter": pb.NewChapter(file=_RECORD)}
        else:
            edit = {"retitle": f"Title {self._rng.random()}"}
        return editor.command("EditStudy", copies, study_id=self.study, **edit)


@asynccontextmanager
async def editing(addresses, seed, ledger):
    """Gives the editors. Their studies' followers go on until the block ends."""
    doors, *followers_doors = all_doors = [
        Doors(some, Random(seed), stub_kind=StudyServiceStub)
        for some in (addresses, *([each] for each in addresses))
    ]
    editors = Editors(f"{seed}.study", doors, followers_doors, ledger)
    try:
        yield editors
    finally:
        tasks = [each.task for pair in ledger.study_followers.values() for each in pair]
        for task in (editors.task, *tasks):
            task.cancel()
        await asyncio.gather(editors.task, *tasks, return_exceptions=True)
        for each in all_doors:
            await each.close()
