"""The server's side of an analyst: a bounded, fair line of questions."""

import asyncio
import itertools
import pickle
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from contextvars import Context
from functools import partial
from typing import TypeVar

from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_host.analysis.process import running_analyst
from rallylog_host.analysis.questions import (
    LENGTH_BYTES,
    CallQuestion,
    FromAnalyst,
    Question,
    ToAnalyst,
    packed,
)
from rallylog_server.toolkit import SENDER, Turns

T = TypeVar("T")


class _Asked:
    """A question that an analyst has. Each response replaces the one before, so one is kept."""

    def __init__(self, when_over: Callable[[], None]) -> None:
        self.response: bytes | None = None
        self.failure: Exception | None = None
        self.is_over = False
        self.has_news = asyncio.Event()
        self._when_over = when_over

    def hear(self, note: FromAnalyst) -> None:
        if note.response is None:
            self.is_over, self.failure = True, note.failure
            self._when_over()
        else:
            self.response = note.response
        self.has_news.set()


class Lane:
    """At most `most` questions are in it. The analyst has `at_once`, and the others wait.

    By default the analyst gives way to the server, and does the work itself. `workers` and
    `scheduler` are as for `Workers`. An analyst that dies is replaced at the next question.
    """

    def __init__(
        self,
        most: int = 64,
        at_once: int = 1,
        *,
        niceness: int = 3,
        workers: int = 1,
        scheduler: str | None = None,
    ) -> None:
        self._turns = Turns(at_once)
        self._most = most
        self._arguments = [str(niceness), str(workers)]
        if scheduler:
            self._arguments.append(scheduler)
        self._waiting = 0
        self._asked: dict[int, _Asked] = {}
        self._numbers = itertools.count(1)
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._analyst: asyncio.Task[None] | None = None

    async def ask(self, question: Question) -> AsyncGenerator[bytes, None]:
        """Yields the responses. Closing it withdraws the question."""
        sender, number = SENDER.get(), next(self._numbers)
        note = packed(ToAnalyst(number, question, id(sender)))
        await self._wait_for_turn()
        # The turn lasts until the analyst has let go, so that leaving early gains a client nothing.
        asked = self._asked[number] = _Asked(partial(self._turns.give_back, sender))
        self._analyst = self._analyst or asyncio.create_task(self._run(), context=Context())
        try:
            self._outbox.put_nowait(note)
            while asked.response is not None or not asked.is_over:
                await asked.has_news.wait()
                asked.has_news.clear()
                if (response := asked.response) is not None:
                    asked.response = None
                    yield response
        finally:
            if not asked.is_over:
                self._outbox.put_nowait(packed(ToAnalyst(number, None)))
        if asked.failure:
            raise asked.failure

    async def answer(self, question: Question) -> bytes:
        """Gives the only response to a question."""
        async with aclosing(self.ask(question)) as responses:
            [response] = [each async for each in responses]
        return response

    async def call(self, work: Callable[[], T]) -> T:
        """Gives the result of a pure function. Both the function and its result must pickle."""
        result: T = pickle.loads(await self.answer(CallQuestion(work)))
        return result

    async def close(self) -> None:
        if self._analyst:
            self._analyst.cancel()
            await asyncio.wait([self._analyst])

    async def _wait_for_turn(self) -> None:
        if self._waiting + len(self._asked) >= self._most:
            raise Refusal(
                Reason.TOO_FAST,
                f"This server has {self._most} such questions to answer already. "
                "Wait a moment, and send it again.",
            )
        self._waiting += 1
        try:
            await self._turns.take(SENDER.get())
        finally:
            self._waiting -= 1

    async def _run(self) -> None:
        """Lasts as long as one process does. Questions that it leaves open then fail."""
        failure: Exception = Unavailable("The process that analyses has died.")
        try:
            async with running_analyst(self._arguments) as pipes:
                failure = await self._talk_to(*pipes) or failure
        except OSError as error:
            failure = Unavailable(f"The process that analyses cannot start: {error.strerror}.")
        finally:
            open_questions, self._asked = self._asked, {}
            self._analyst, self._outbox = None, asyncio.Queue()
            for number, asked in open_questions.items():
                asked.hear(FromAnalyst(number, failure=failure))

    async def _talk_to(
        self, questions: asyncio.WriteTransport, notes: asyncio.StreamReader
    ) -> Exception | None:
        """Gives the failure that ended the analyst, if it named one."""
        writing = asyncio.create_task(self._write_to(questions))
        try:
            while True:
                length = int.from_bytes(await notes.readexactly(LENGTH_BYTES))
                note: FromAnalyst = pickle.loads(await notes.readexactly(length))
                if not note.number:
                    return note.failure
                is_last = note.response is None
                (self._asked.pop(note.number) if is_last else self._asked[note.number]).hear(note)
        except asyncio.IncompleteReadError:
            return None
        finally:
            writing.cancel()

    async def _write_to(self, questions: asyncio.WriteTransport) -> None:
        while (note := await self._outbox.get()) and not questions.is_closing():
            questions.write(note)
