"""Many calls of the blocking client at once, so that a server stores their events in one commit."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import grpc

from rallylog.v1 import match_service_pb2 as pb
from rallylog_client.blocking import Client
from rallylog_client.calls import Call, play_field
from rallylog_client.connection import CALL_SECONDS, POLL_SECONDS
from rallylog_engine import Reason, Refusal, Unavailable

T = TypeVar("T")

_MOST_AT_ONCE = 128


def send_together(client: Client, calls: Sequence[Call[T]]) -> list[T | Refusal]:
    """Gives each call's result or its refusal, in order. It raises only Unavailable.

    The calls must not depend on each other. One that fails is sent again by itself, which is safe
    because it keeps its request id.
    """
    results: list[T | Refusal] = []
    for start in range(0, len(calls), _MOST_AT_ONCE):
        some = calls[start : start + _MOST_AT_ONCE]
        responses = _responses(client, some)
        for number, call in enumerate(some):
            if number in responses:
                results.append(call.read(responses[number], client.address))
            else:
                results.append(_sent_alone(client, call))
    return results


def all_together(client: Client, calls: Sequence[Call[T]]) -> list[T]:
    """Like `send_together`, but it raises the first refusal."""
    results = []
    for result in send_together(client, calls):
        if isinstance(result, Refusal):
            raise result
        results.append(result)
    return results


def _responses(client: Client, calls: Sequence[Call[Any]]) -> dict[int, Any]:
    """Tries once, and gives the responses of the calls that succeeded, by their place."""
    responses = {}
    send = _in_a_frame if all(map(play_field, calls)) else _side_by_side
    with suppress(grpc.RpcError), client._while_open():
        for number, response in send(client, calls):
            responses[number] = response
    return responses


def _in_a_frame(client: Client, calls: Sequence[Call[Any]]) -> Iterator[tuple[int, Any]]:
    frame = pb.PlayRequest()
    for tag, call in enumerate(calls, 1):
        getattr(frame.commands.add(tag=tag), play_field(call)).CopyFrom(call.request)
    # With one frame, `Play` looks like a call with one request, which needs no thread to feed it.
    play = client._channels[0].unary_stream(
        "/rallylog.v1.MatchService/Play",
        pb.PlayRequest.SerializeToString,
        pb.PlayResponse.FromString,
    )
    for response in play(frame, metadata=client._metadata, timeout=CALL_SECONDS):
        for reply in response.replies:
            if (field := reply.WhichOneof("answer")) not in (None, "refusal"):
                yield reply.tag - 1, getattr(reply, field)


def _side_by_side(client: Client, calls: Sequence[Call[Any]]) -> Iterator[tuple[int, Any]]:
    options = {"metadata": client._metadata, "timeout": CALL_SECONDS}
    under_way = [call.method(client._stub).future(call.request, **options) for call in calls]
    for number, answer in enumerate(under_way):
        yield number, answer.result()


def _sent_alone(client: Client, call: Call[T]) -> T | Refusal:
    while True:
        try:
            return client._send(call)
        except Unavailable:
            raise
        except Refusal as refusal:
            if refusal.reason is not Reason.TOO_FAST:
                return refusal
        time.sleep(POLL_SECONDS)  # So many calls at once may outlast any patience at a rate limit.
