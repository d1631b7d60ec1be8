"""The table of `StudyService`'s calls, and those that change a study."""

from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from functools import partial

from rallylog.v1 import study_service_pb2 as pb
from rallylog_engine.toolkit import check_length
from rallylog_host.handlers import apart_from_taps, open_calls, what_is_asked
from rallylog_host.studies import asking, reading
from rallylog_host.studies.following import Followers
from rallylog_host.studies.messages import StudyJournal, entry_message, study_message
from rallylog_replay.toolkit import STUDY, StudyState
from rallylog_replay.toolkit import study_events as events
from rallylog_server.toolkit import (
    FILES,
    Cache,
    Caller,
    Reception,
    Single,
    Streamed,
    YieldedStream,
    invite_hash,
    methods_of,
)

_CALLS = open_calls(64, "open calls on studies")

Change = pb.EditStudyRequest | pb.ShareStudyRequest | pb.JoinStudyRequest


@asynccontextmanager
async def studies_part(reception: Reception) -> AsyncIterator[None]:
    single = partial(apart_from_taps, _CALLS)  # Any call may have to load a study.
    watch = partial(YieldedStream, pb.WatchStudyRequest, Followers().watch)
    export = partial(YieldedStream, pb.ExportStudyRequest, reading.export_study)
    handlers: dict[str, Single | Streamed] = {
        "CreateStudy": single(_create),
        "GetStudy": single(reading.get_study),
        "EditStudy": single(_edit),
        "ReadStudyHistory": single(reading.read_history),
        "WatchStudy": Streamed(watch),
        "ListStudies": single(reading.list_studies),
        "ShareStudy": single(_share),
        "JoinStudy": single(_join),
        "ExportStudy": Streamed(export, FILES, may_finish=True),
    }
    reception.offer(methods_of(pb.DESCRIPTOR.services_by_name["StudyService"], handlers))
    yield


async def _create(
    cache: Cache, caller: Caller, request: pb.CreateStudyRequest, response: pb.CreateStudyResponse
) -> None:
    caller.check_can_command(request.request_id)
    check_length("A study's title", request.title)
    has_chapter = request.HasField("chapter")
    read = await asking.chapters_from(cache, request.chapter) if has_chapter else None
    written = await cache.journals.create(
        STUDY,
        caller,
        request.request_id,
        request.SerializeToString(deterministic=True),
        lambda study: asking.beginning(request, read),
    )
    response.study.CopyFrom(study_message(written.journal, caller.player))


async def _edit(
    cache: Cache, caller: Caller, request: pb.EditStudyRequest, response: pb.EditStudyResponse
) -> None:
    caller.check_can_command(request.request_id)
    if request.HasField("add_chapter"):
        read = await asking.chapters_from(cache, request.add_chapter)

        def add(study: StudyState) -> Iterable[object]:
            study.check_may_edit(caller.player)  # This comes first, since the file may be long.
            return asking.adding(read)

        journal = await _append(cache, caller, request, add)
    else:
        body = asking.edit_of(request)
        journal = await _append(cache, caller, request, lambda study: [body])
    response.entry.CopyFrom(entry_message(journal.state, journal.state.history[-1]))
    response.study.CopyFrom(study_message(journal, caller.player))


async def _share(
    cache: Cache, caller: Caller, request: pb.ShareStudyRequest, response: pb.ShareStudyResponse
) -> None:
    caller.check_can_command(request.request_id)
    body = asking.sharing_of(caller, request)
    journal = await _append(cache, caller, request, lambda study: [body])
    response.entry.CopyFrom(entry_message(journal.state, journal.state.history[-1]))
    response.study.CopyFrom(study_message(journal, caller.player))
    if request.HasField("invite"):
        response.code = asking.invite_code(caller, request)


async def _join(
    cache: Cache, caller: Caller, request: pb.JoinStudyRequest, response: pb.JoinStudyResponse
) -> None:
    check_length("The invite code", request.code)
    joined = events.EditorJoined(request.editor_name, invite_hash(request.code))

    def join(study: StudyState) -> Iterable[object]:
        return [] if caller.player in study.editors else [joined]

    caller.check_can_command(request.request_id)
    journal = await _append(cache, caller, request, join)
    response.study.CopyFrom(study_message(journal, caller.player))


async def _append(
    cache: Cache, caller: Caller, request: Change, decide: Callable[[StudyState], Iterable[object]]
) -> StudyJournal:
    """Gives the study as it stood just after the request, which a resent one gets again."""

    def if_readable(study: StudyState) -> Iterable[object]:
        study.check_may_read(caller.player)  # Refused here, the store confirms it.
        return decide(study)

    asked = what_is_asked(request)
    with reading.as_a_study(request.study_id):
        written = await cache.journals.append(
            STUDY, request.study_id, caller, request.request_id, asked, if_readable
        )
    return written.journal
