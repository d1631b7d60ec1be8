"""Every list, map and text of every request has a limit, which is checked before any work."""

from random import Random

import pytest

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Refusal
from rallylog_server.service.requests import read_request
from tests.support import hogs
from tests.support.raw import command, reason_of, refused, request

METHODS = pb.DESCRIPTOR.services_by_name["MatchService"].methods


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


def too_long(kind, path=""):
    """For each list, map and text in a kind of message, its name and a value that is too long."""
    for field in kind.fields:
        name, inner = path + field.name, field.message_type
        if inner and inner.GetOptions().map_entry:
            yield name, {field.name: {f"k{number}": "" for number in range(5_000)}}
            yield name, {field.name: {"k" * 100_000: ""}}
            yield name, {field.name: {"k": "v" * 100_000}}
        elif inner:
            for deeper, value in too_long(inner, f"{name}."):
                yield deeper, {field.name: [value] if field.is_repeated else value}
        elif field.type == field.TYPE_STRING and field.is_repeated:
            yield name, {field.name: ["S"] * 30_000}
            yield name, {field.name: ["S" * 100_000]}
        elif field.type == field.TYPE_STRING:
            yield name, {field.name: "x" * 100_000}
        elif field.name == "file":
            yield name, {field.name: bytes(3 * 2**20)}
        elif field.is_repeated:
            yield name, {field.name: [1] * 30_000}


def check_names(field, reason, message):
    assert len(message) < 400
    if field.endswith("match_id"):
        assert reason == "NO_MATCH"
    else:
        assert reason == "LIMIT", field
        assert ("The card" if field.endswith("situation_toml") else field) in message


@pytest.mark.parametrize(
    "method", [m for m in METHODS if m.name != "Play" and m.input_type.fields], ids=lambda m: m.name
)
def test_whatever_is_too_long_in_a_call_is_refused_by_name(ann, method):
    cases = list(too_long(method.input_type))
    assert cases
    for field, fields in cases:
        message = request(method.name, **fields)

        def call(message=message):
            answer = ann.send(method.name, iter([message]) if method.client_streaming else message)
            return list(answer) if method.server_streaming else answer

        is_id = field.endswith("match_id")
        wanted = ("NOT_FOUND", "NO_MATCH") if is_id else ("RESOURCE_EXHAUSTED", "LIMIT")
        check_names(field, wanted[1], refused(*wanted, call).message)


def test_whatever_is_too_long_in_a_command_is_refused_alone_under_its_tag(ann):
    with ann.play() as play:
        for field, fields in too_long(pb.Command.DESCRIPTOR):
            bad, good = play.ask(pb.Command(tag=1, **fields), command(2, "GetView", match_id="a"))
            check_names(field, reason_of(bad.refusal), bad.refusal.message)
            assert (bad.tag, good.tag) == (1, 2)


def test_the_largest_requests_of_all_are_refused(ann):
    assert hogs.long_lists(ann, None) == {"LIMIT": 3}
    assert hogs.frames_of_nothing(ann, None) == {"LIMIT": 5, "BAD_REQUEST": 5_000}


def test_a_seat_may_be_named_twice(ann):
    assert ann.create(seating={"seats": ["S"] * 128}).seats == ["S"]


def test_unknown_fields_are_passed_over_but_counted(ann):
    data, unknown = request("CreateMatch", game="pickleball").SerializeToString(), b"\xf8\x07\x01"
    hogs.send_bytes(ann, "CreateMatch", data + unknown * 1_000).result()
    call = hogs.send_bytes(ann, "CreateMatch", data + unknown * 1_000_000).result
    assert "2,000 fields" in refused("RESOURCE_EXHAUSTED", "LIMIT", call).message


@pytest.mark.parametrize("data", [b"\xff", b"\xff" * 1_000, b"\x0a\xff\x7f" + b"x" * 1_000])
def test_bytes_that_are_no_message_are_a_bad_request(ann, data):
    refused("INVALID_ARGUMENT", "BAD_REQUEST", hogs.send_bytes(ann, "Tap", data).result)


def test_a_mangled_request_is_refused_or_read_as_protobuf_reads_it():
    labels = {f"name{number}": "text" * 5 for number in range(20)}
    sound = request("CreateMatch", labels=labels, seating={"seats": ["S"], "clock": 5})
    data, rng, read = sound.SerializeToString(), Random(1), 0
    assert read_request(pb.CreateMatchRequest, data) == sound
    for _ in range(2_000):
        mangled = bytearray(data)
        mangled[rng.randrange(len(data))] = rng.randrange(256)
        try:
            message = read_request(pb.CreateMatchRequest, bytes(mangled))
        except Refusal:
            continue
        assert message == pb.CreateMatchRequest.FromString(bytes(mangled))
        read += 1
    assert 100 < read < 1_900


def test_a_seq_without_its_hash_is_told_what_is_missing(ann):
    view = ann.create()
    match, half = {"match_id": view.match_id}, {"seq": view.seq}
    for call in (
        lambda: next(ann.Watch(after=half, **match)),
        lambda: ann.ReadEvents(after=half, **match),
        lambda: ann.Tap(seen=half, tap="stand h1", **match),
    ):
        assert "without its `hash`" in refused("INVALID_ARGUMENT", "BAD_REQUEST", call).message
