"""An analyst's process: `python -m rallylog_host.analysis.analyst NICENESS WORKERS [SCHEDULER]`.

Questions come on stdin, and answers leave on stdout. Each question has a thread, which hands its
jobs to the workers. The process ends when stdin does, or when its workers are lost.
"""

import os
import pickle
import sys
import threading
from concurrent.futures import BrokenExecutor, CancelledError, Executor
from queue import SimpleQueue
from typing import BinaryIO

from rallylog_engine import Refusal
from rallylog_host.analysis.answering import answer
from rallylog_host.analysis.questions import LENGTH_BYTES, FromAnalyst, Question, ToAnalyst, packed
from rallylog_host.analysis.rotation import Rotation, Share, Withdrawn
from rallylog_host.workers.executors import Workers
from rallylog_replay.toolkit import kill_own_group


class _Analyst:
    def __init__(self, outgoing: BinaryIO) -> None:
        self._outgoing = outgoing
        self._sending = threading.Lock()
        self._shares: dict[int, Share] = {}
        self._lost_workers: SimpleQueue[Exception] = SimpleQueue()

    def serve(self, executor: Executor, at_once: int) -> None:
        """Raises what the executor did, once it has lost its workers."""
        rotation = Rotation(executor, at_once)
        threading.Thread(target=self._listen, args=(rotation,), daemon=True).start()
        raise self._lost_workers.get()

    def send(self, note: FromAnalyst) -> None:
        with self._sending:
            self._outgoing.write(packed(note))
            self._outgoing.flush()

    def _listen(self, rotation: Rotation) -> None:
        try:
            while length := int.from_bytes(sys.stdin.buffer.read(LENGTH_BYTES)):
                self._take(pickle.loads(sys.stdin.buffer.read(length)), rotation)
        finally:
            kill_own_group()

    def _take(self, note: ToAnalyst, rotation: Rotation) -> None:
        number, question, client = note
        if question is not None:
            self._shares[number] = Share(rotation, client)
            threading.Thread(target=self._answer, args=(number, question), daemon=True).start()
        elif share := self._shares.get(number):
            share.withdraw()

    def _answer(self, number: int, question: Question) -> None:
        share, told = self._shares[number], None
        try:
            if not share.is_withdrawn:
                answer(question, share, lambda response: self.send(FromAnalyst(number, response)))
        except Withdrawn:
            pass
        except Exception as failure:
            if _is_from_the_executor(failure):
                self._lost_workers.put(failure)
                return
            told = _fit_to_send(failure)
        self._shares.pop(number).withdraw()
        self.send(FromAnalyst(number, failure=told))


def _is_from_the_executor(failure: Exception) -> bool:
    is_from_dask = type(failure).__module__.startswith("distributed")
    return is_from_dask or isinstance(failure, BrokenExecutor | CancelledError | OSError)


def _fit_to_send(failure: Exception) -> Exception:
    if isinstance(failure, Refusal):
        return Refusal(failure.reason, failure.message, failure.legal)
    from rallylog_server.toolkit import ServerFault  # It is slow to load, and seldom needed.

    return ServerFault.of(failure)


def main(niceness: str, count: str, scheduler: str | None = None) -> None:
    os.nice(int(niceness))
    # What a library or a worker prints must not get among the answers.
    analyst = _Analyst(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)
    workers = Workers(int(count), scheduler)
    try:
        with workers.executor() as executor:
            # One more than the workers, so that none of them waits for its next job.
            analyst.serve(executor, workers.count + 1)
    except Exception as failure:
        analyst.send(FromAnalyst(0, failure=_fit_to_send(failure)))
    finally:
        kill_own_group()


if __name__ == "__main__":
    main(*sys.argv[1:])
