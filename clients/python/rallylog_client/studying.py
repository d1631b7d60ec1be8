"""The study methods of both clients."""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from contextlib import aclosing, closing
from typing import Any, Concatenate, ParamSpec, TypeVar

from rallylog.v1.study_service_pb2 import ListStudiesRequest
from rallylog.v1.study_service_pb2_grpc import StudyServiceStub
from rallylog_client import study_calls as calls
from rallylog_client.analysing import Analysing, AsyncAnalysing
from rallylog_client.calls import built
from rallylog_client.connection import FILE_SECONDS, Connection, as_method
from rallylog_client.studies import Study, StudyEntry, StudyUpdate
from rallylog_client.study_calls import Follower, StudyCall, StudyFormat

P = ParamSpec("P")
T = TypeVar("T")


class _WithStudies(Connection):
    _channels: list[Any]

    @property
    def _studies(self) -> Any:
        return StudyServiceStub(self._channels[0])


def _blocking(build: Callable[P, StudyCall[T]]) -> Callable[Concatenate["Studying", P], T]:
    def method(self: "Studying", /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = built(build, *args, **kwargs)
        return call.read(self._ask(getattr(self._studies, call.method), call.request), self.address)

    return as_method(method, build)


def _awaited(
    build: Callable[P, StudyCall[T]],
) -> Callable[Concatenate["AsyncStudying", P], Coroutine[Any, Any, T]]:
    async def method(self: "AsyncStudying", /, *args: P.args, **kwargs: P.kwargs) -> T:
        call = built(build, *args, **kwargs)
        return call.read(
            await self._ask(getattr(self._studies, call.method), call.request), self.address
        )

    return as_method(method, build)


class Studying(Analysing, _WithStudies):
    create_study = _blocking(calls.create_study)
    study = _blocking(calls.study)
    retitle_study = _blocking(calls.retitle_study)
    add_chapter = _blocking(calls.add_chapter)
    rename_chapter = _blocking(calls.rename_chapter)
    move_chapter = _blocking(calls.move_chapter)
    remove_chapter = _blocking(calls.remove_chapter)
    add_steps = _blocking(calls.add_steps)
    set_note = _blocking(calls.set_note)
    remove_variation = _blocking(calls.remove_variation)
    promote_variation = _blocking(calls.promote_variation)
    undo_edit = _blocking(calls.undo_edit)
    invite_editor = _blocking(calls.invite_editor)
    withdraw_invite = _blocking(calls.withdraw_invite)
    remove_editor = _blocking(calls.remove_editor)
    withdraw_study = _blocking(calls.withdraw_study)
    join_study = _blocking(calls.join_study)

    def studies(self) -> Generator[Study, None, None]:
        """The studies that you own or edit, newest first, without their trees."""
        request = ListStudiesRequest()
        while True:
            page = self._ask(self._studies.ListStudies, request)
            yield from (calls.read_study(study, {}) for study in page.studies)
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def study_history(self, study: Study | str) -> Generator[StudyEntry, None, None]:
        """Who did what and when, newest first."""
        request = built(calls.history, study)
        while True:
            page = self._ask(self._studies.ReadStudyHistory, request)
            yield from map(calls.read_entry, page.entries)
            if not page.more:
                return
            request.before_seq = page.entries[-1].seq

    def follow_study(self, study: Study | str) -> Generator[StudyUpdate, None, None]:
        """Yields the study as it stands, and again whenever it changes. It resumes by itself."""
        follower = built(Follower, study)
        responses = self._hear(self._studies.WatchStudy, follower.request, resumes=True)
        with closing(responses):
            yield from filter(None, map(follower.update, responses))

    def export_study(
        self, study: Study | str, format: StudyFormat = "text", *, seq: int | None = None
    ) -> bytes:
        """The study as text, which `create_study` takes again, or as one page of HTML."""

        def whole_file(request: Any, **options: Any) -> bytes:
            return b"".join(piece.data for piece in self._studies.ExportStudy(request, **options))

        data: bytes = self._ask(whole_file, built(calls.export, study, format, seq), FILE_SECONDS)
        return data


class AsyncStudying(AsyncAnalysing, _WithStudies):
    create_study = _awaited(calls.create_study)
    study = _awaited(calls.study)
    retitle_study = _awaited(calls.retitle_study)
    add_chapter = _awaited(calls.add_chapter)
    rename_chapter = _awaited(calls.rename_chapter)
    move_chapter = _awaited(calls.move_chapter)
    remove_chapter = _awaited(calls.remove_chapter)
    add_steps = _awaited(calls.add_steps)
    set_note = _awaited(calls.set_note)
    remove_variation = _awaited(calls.remove_variation)
    promote_variation = _awaited(calls.promote_variation)
    undo_edit = _awaited(calls.undo_edit)
    invite_editor = _awaited(calls.invite_editor)
    withdraw_invite = _awaited(calls.withdraw_invite)
    remove_editor = _awaited(calls.remove_editor)
    withdraw_study = _awaited(calls.withdraw_study)
    join_study = _awaited(calls.join_study)

    async def studies(self) -> AsyncGenerator[Study, None]:
        """The studies that you own or edit, newest first, without their trees."""
        request = ListStudiesRequest()
        while True:
            page = await self._ask(self._studies.ListStudies, request)
            for study in page.studies:
                yield calls.read_study(study, {})
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def study_history(self, study: Study | str) -> AsyncGenerator[StudyEntry, None]:
        """Who did what and when, newest first."""
        request = built(calls.history, study)
        while True:
            page = await self._ask(self._studies.ReadStudyHistory, request)
            for entry in page.entries:
                yield calls.read_entry(entry)
            if not page.more:
                return
            request.before_seq = page.entries[-1].seq

    async def follow_study(self, study: Study | str) -> AsyncGenerator[StudyUpdate, None]:
        """Yields the study as it stands, and again whenever it changes. It resumes by itself."""
        follower = built(Follower, study)
        responses = self._hear(self._studies.WatchStudy, follower.request, resumes=True)
        async with aclosing(responses):
            async for response in responses:
                if update := follower.update(response):
                    yield update

    async def export_study(
        self, study: Study | str, format: StudyFormat = "text", *, seq: int | None = None
    ) -> bytes:
        """The study as text, which `create_study` takes again, or as one page of HTML."""

        async def whole_file(request: Any, **options: Any) -> bytes:
            pieces = self._studies.ExportStudy(request, **options)
            return b"".join([piece.data async for piece in pieces])

        data: bytes = await self._ask(
            whole_file, built(calls.export, study, format, seq), FILE_SECONDS
        )
        return data
