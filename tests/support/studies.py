"""A short record to make studies of, and `StudyService` through its generated stub."""

import uuid

import pytest

from rallylog.v1 import study_service_pb2 as pb
from rallylog.v1.study_service_pb2_grpc import StudyServiceStub
from rallylog_engine import Refusal

METHODS = pb.DESCRIPTOR.services_by_name["StudyService"].methods_by_name

RECORD = b"""game: dice-tennis
dice: 3
points: 1
south: Dink Floyd
north: Net Gains

* roll 2 4 4; S keep; * roll 3 6 6; N keep
S stand 4
N stand 5
S hit 4  # The 2 was safer.
* land 2
N miss
"""


def send(raw, method, **fields):
    """The response, or all of a stream's. A command gets a new request id unless one is given."""
    if "request_id" in METHODS[method].input_type.fields_by_name:
        fields.setdefault("request_id", uuid.uuid4().hex)
    call = getattr(StudyServiceStub(raw.channel), method)
    message = getattr(pb, f"{method}Request")(**fields)
    answer = call(message, metadata=raw.metadata, timeout=raw.patience)
    return list(answer) if method == "ExportStudy" else answer


def refusal_of(reason, call, /, *arguments, **keywords):
    """The message with which a call of the SDK is refused, once its reason is checked."""
    with pytest.raises(Refusal) as failure:
        call(*arguments, **keywords)
    assert failure.value.reason == reason, failure.value.message
    return failure.value.message


def chapter_of(client, study, index=0):
    return client.study(study).chapters[index]


def at(chapter, step):
    """The id of a step of the main line."""
    return chapter.tree.main_line()[step].id
