"""A service or an edge that is added to a server is under the same rules as the match service."""

from contextlib import asynccontextmanager

import grpc
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool
from google.protobuf.wrappers_pb2 import StringValue
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_engine import Reason, Refusal
from rallylog_server import ServerOptions
from rallylog_server.toolkit import (
    TALLY,
    Credentials,
    Single,
    Streamed,
    in_background,
    methods_of,
    serving_with,
)
from tests.support.raw import health_of, refused

_TEXT = ".google.protobuf.StringValue"
_FILE = descriptor_pb2.FileDescriptorProto(
    name="tests/scoreboard.proto",
    package="tests",
    dependency=["google/protobuf/wrappers.proto"],
    service=[
        {
            "name": "Scoreboard",
            "method": [{"name": "Shout", "input_type": _TEXT, "output_type": _TEXT}],
        }
    ],
)
SCOREBOARD = (
    descriptor_pool.Default()
    .AddSerializedFile(_FILE.SerializeToString())
    .services_by_name["Scoreboard"]
)


async def shout(cache, caller, request, response):
    response.value = request.value.upper()


@asynccontextmanager
async def scoreboard(reception):
    reception.offer(methods_of(SCOREBOARD, {"Shout": Single(shout)}))
    yield


def with_parts(url, *parts, **options):
    return in_background(serving_with(parts, url, "127.0.0.1:0", ServerOptions(**options)))


def shouter(channel):
    call = channel.unary_unary(
        "/tests.Scoreboard/Shout", StringValue.SerializeToString, StringValue.FromString
    )
    return lambda text, **more: call(StringValue(value=text), **more).value


def test_an_added_service_is_called_counted_listed_and_healthy(sqlite_url):
    before = TALLY.calls["Shout", "OK"]
    with with_parts(sqlite_url, scoreboard) as address, grpc.insecure_channel(address) as channel:
        assert shouter(channel)("out") == "OUT"
        assert health_of(channel, "tests.Scoreboard") == "SERVING"
        [listed] = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo(
            iter([reflection_pb2.ServerReflectionRequest(list_services="")])
        )
    assert "tests.Scoreboard" in {each.name for each in listed.list_services_response.service}
    assert TALLY.calls["Shout", "OK"] == before + 1


def test_an_added_service_has_the_door_and_the_limits(sqlite_url):
    with (
        with_parts(sqlite_url, scoreboard, access_key="sesame") as address,
        grpc.insecure_channel(address) as channel,
    ):
        call, key = shouter(channel), [("rallylog-access-key", "sesame")]
        refused("UNAUTHENTICATED", "NO_ACCESS", lambda: call("in"))
        refused("RESOURCE_EXHAUSTED", "LIMIT", lambda: call("x" * 100_000, metadata=key))
        assert call("in", metadata=key) == "IN"


async def test_an_added_edge_has_every_method_behind_the_same_door(sqlite_url):
    receptions = []

    @asynccontextmanager
    async def edge(reception):
        receptions.append(reception)
        yield

    async def ask(path, request, access_key):
        async def requests():
            yield request.SerializeToString()

        method = receptions[0].methods[path]
        credentials = Credentials("127.0.0.1", access_key=access_key)
        return method.response.FromString(
            await receptions[0].answer(method, credentials, requests())
        )

    options = ServerOptions(access_key="sesame")
    async with serving_with([scoreboard, edge], sqlite_url, "127.0.0.1:0", options):
        listing = "/rallylog.v1.MatchService/ListMatches", pb.ListMatchesRequest()
        assert not (await ask(*listing, "sesame")).matches
        assert (await ask("/tests.Scoreboard/Shout", StringValue(value="a"), "sesame")).value == "A"
        with pytest.raises(Refusal) as raised:
            await ask(*listing, "")
    assert raised.value.reason is Reason.NO_ACCESS


def test_a_service_needs_a_fitting_handler_for_each_method():
    with pytest.raises(ValueError, match="Shout"):
        methods_of(SCOREBOARD, {})
    with pytest.raises(ValueError, match="Single"):
        methods_of(SCOREBOARD, {"Shout": Streamed(print)})


def test_no_two_methods_share_a_name(sqlite_url):
    with pytest.raises(ValueError, match="Shout"), with_parts(sqlite_url, scoreboard, scoreboard):
        pass
