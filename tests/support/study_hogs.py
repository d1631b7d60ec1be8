"""A client that asks as much of studies as it may, and counts its answers as any hog does."""

from collections import Counter
from functools import cache

from rallylog.v1 import study_service_pb2 as pb
from rallylog.v1.study_service_pb2_grpc import StudyServiceStub
from rallylog_client import new_key
from rallylog_replay import read_record
from rallylog_replay.studies import limits
from rallylog_replay.toolkit import MAX_NOTE
from tests.support.hogs import at_once, long_record

_CHAPTER_STEPS = limits.MAX_CHAPTER_STEPS - 10  # A long record may run over by a draw or two.
_FULL_CHAPTERS = limits.MAX_STUDY_STEPS // limits.MAX_CHAPTER_STEPS


@cache
def _longest_edit():
    line = read_record(long_record(_CHAPTER_STEPS)).opening.line
    return [f"{step.by} {step.tap}" for step in line.since(1)[: limits.MAX_ADDED_STEPS]]


def largest_studies(raw, long):
    """Fills a study with steps and then with notes, and reads it: now, as it stood, as a page."""
    stub, answers = StudyServiceStub(raw.channel), Counter()

    def start(method, **fields):
        request = getattr(pb, f"{method}Request")(**fields)
        return getattr(stub, method).future(request, metadata=raw.metadata, timeout=raw.patience)

    def edits(all_fields):
        calls = [start("EditStudy", **study, request_id=new_key(), **each) for each in all_fields]
        answers.update(at_once(calls))

    empty = pb.NewChapter(file=long_record(0))
    made = start("CreateStudy", request_id=new_key(), chapter=empty).result().study
    study, first = {"study_id": made.study_id}, made.chapters[0].id
    add, undo = {"chapter": first, "add_steps": {"steps": _longest_edit()}}, {"undo": True}
    for each in [add, undo] * 5:
        edits([each])
    edits([{"add_chapter": {"file": long_record(_CHAPTER_STEPS)}}] * (_FULL_CHAPTERS + 1))
    full = start("GetStudy", **study).result().study
    chapter, note = full.chapters[-1], {"note": "x" * MAX_NOTE}
    noted = chapter.tree.nodes[-limits.MAX_STUDY_TEXT_BYTES // MAX_NOTE :]
    for at in range(0, len(noted), 32):
        some = noted[at : at + 32]
        edits({"chapter": chapter.id, "node": node.id, "set_note": note} for node in some)
    reads = [start("GetStudy", **study, seq=seq) for seq in [full.seq + 1, None] * 3]
    page = pb.ExportStudyRequest(**study, format=pb.STUDY_FORMAT_PAGE)
    answers["page"] += any([*stub.ExportStudy(page, metadata=raw.metadata)])
    return answers + at_once(reads)
