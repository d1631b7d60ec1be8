"""The calls that read a study."""

from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from rallylog.v1 import study_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_host.handlers import file_responses
from rallylog_host.studies.messages import (
    StudyJournal,
    entry_message,
    listed_message,
    role_of,
    study_message,
)
from rallylog_replay.toolkit import STUDY, StudyState, no_study, write_study
from rallylog_server.toolkit import Cache, Caller, NoJournal

T = TypeVar("T")

MOST_ENTRIES = 200
_MOST_LISTED = 30  # Each may have 64 chapters with long names.
_LONG_STEPS = 10_000


@contextmanager
def as_a_study(study_id: str) -> Iterator[None]:
    """A study that does not exist is refused just as one that was withdrawn."""
    try:
        yield
    except NoJournal:
        raise no_study(study_id) from None


async def open_study(cache: Cache, caller: Caller, study_id: str) -> StudyJournal:
    with as_a_study(study_id):
        journal = await cache.journals.read(STUDY, study_id)
    journal.state.check_may_read(caller.player)
    return journal


async def as_it_stood(cache: Cache, journal: StudyJournal, seq: int) -> StudyJournal:
    if seq == journal.seq:
        return journal
    if not 2 <= seq <= journal.seq:  # Event 1 opens the journal, before the study is begun.
        raise Refusal(Reason.NO_STEP, f"There is no entry {seq}: they go from 2 to {journal.seq}.")
    return await cache.journals.read(STUDY, journal.id, seq)


async def off_the_loop(cache: Cache, study: StudyState, work: Callable[[], T]) -> T:
    """Does work that takes time for each of a study's steps."""
    is_long = sum(chapter.steps for chapter in study.chapters) > _LONG_STEPS
    async with cache.heavy.job(is_long):
        return await cache.heavy.in_thread(work)


async def get_study(
    cache: Cache, caller: Caller, request: pb.GetStudyRequest, response: pb.GetStudyResponse
) -> None:
    now = await open_study(cache, caller, request.study_id)
    then = await as_it_stood(cache, now, request.seq) if request.HasField("seq") else now
    wanted = then.state.order
    if request.HasField("chapter"):
        wanted = (then.state.chapter(request.chapter).id,) if request.chapter else ()
    write = partial(study_message, then, caller.player, wanted)
    response.study.CopyFrom(await off_the_loop(cache, then.state, write) if wanted else write())
    response.study.role = role_of(now.state.editors, caller.player)


async def read_history(
    cache: Cache,
    caller: Caller,
    request: pb.ReadStudyHistoryRequest,
    response: pb.ReadStudyHistoryResponse,
) -> None:
    study = (await open_study(cache, caller, request.study_id)).state
    before = request.before_seq

    def write() -> None:
        deeds = [deed for deed in study.history if not before or deed.seq < before]
        response.entries.extend(entry_message(study, d) for d in reversed(deeds[-MOST_ENTRIES:]))
        response.more = len(deeds) > MOST_ENTRIES

    await cache.heavy.slices.run(write)


async def list_studies(
    cache: Cache, caller: Caller, request: pb.ListStudiesRequest, response: pb.ListStudiesResponse
) -> None:
    if not caller.player:
        raise Refusal(
            Reason.NO_KEY, "Send your player key, since only your own studies are listed."
        )
    page = await cache.journals.page(STUDY, caller.player, request.page_token, _MOST_LISTED)
    await cache.heavy.slices.for_each(
        page.rows, lambda row: response.studies.append(listed_message(row, caller.player)), 5
    )
    response.next_page_token = page.next


async def export_study(
    cache: Cache, caller: Caller, request: pb.ExportStudyRequest
) -> AsyncGenerator[bytes, None]:
    if request.format not in (pb.STUDY_FORMAT_TEXT, pb.STUDY_FORMAT_PAGE):
        raise Refusal(Reason.BAD_REQUEST, "`format` must be the text or the page.")
    journal = await open_study(cache, caller, request.study_id)
    if request.HasField("seq"):
        journal = await as_it_stood(cache, journal, request.seq)
    study = journal.state
    if request.format == pb.STUDY_FORMAT_TEXT:
        data = await off_the_loop(cache, study, lambda: write_study(study).encode())
    else:
        async with cache.heavy.job(is_long=True):
            data = await cache.heavy.in_thread(partial(_page, study))
    for response in file_responses(pb.ExportStudyResponse, data):
        yield response


def _page(study: StudyState) -> bytes:
    from rallylog_replay.page.toolkit import render_study_page  # Templates are slow to load.

    if not study.order:
        raise Refusal(Reason.NO_STEP, "A page needs a chapter, and this study has none.")
    chapters = [(chapter.name, chapter.tree) for chapter in study.chapters]
    return render_study_page(study.title, chapters, write_study(study)).encode()
