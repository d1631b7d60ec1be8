"""The API as a client in another language sees it: generated stubs, and no SDK."""

import hashlib
import queue
import uuid

import grpc
import pytest
from google.rpc.status_pb2 import Status
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from rallylog.v1 import catalogue_pb2, refusal_pb2
from rallylog.v1 import match_service_pb2 as pb
from rallylog.v1.match_service_pb2_grpc import MatchServiceStub
from tests.support.waiting import DEADLINE_SECONDS

_OPTIONS = (("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1))
ARCHIVE, RECORD = pb.FILE_FORMAT_ARCHIVE, pb.FILE_FORMAT_RECORD


def receipt(of):
    return pb.Receipt(seq=of.seq, hash=of.hash)


def reason_of(refusal):
    return refusal_pb2.Reason.Name(refusal.reason).removeprefix("REASON_")


def health_of(channel, service=""):
    answer = HealthStub(channel).Check(HealthCheckRequest(service=service))
    return answer.ServingStatus.Name(answer.status)


def kinds(events):
    return [event.WhichOneof("body") for event in events]


def refusal_in(error):
    status = Status.FromString(dict(error.trailing_metadata())["grpc-status-details-bin"])
    [detail], refusal = status.details, refusal_pb2.Refusal()
    assert detail.Unpack(refusal)
    assert (status.code, refusal.message) == (error.code().value[0], error.details())
    return refusal


def refused(code, reason, call, /, *arguments, **fields):
    """The Refusal with which `call` fails, once its status and reason are checked."""
    with pytest.raises(grpc.RpcError) as failure:
        call(*arguments, **fields)
    refusal = refusal_in(failure.value)
    assert (failure.value.code().name, reason_of(refusal)) == (code, reason), refusal.message
    return refusal


class Raw:
    """`raw.Tap(match_id=…, tap=…)` sends a TapRequest, with a new request id unless one is given.

    Without a `name` it is a spectator. The same name is the same player.
    """

    def __init__(self, address, name=None, options=(), patience=DEADLINE_SECONDS):
        self.address, self.name, self.patience = address, name, patience
        self.key = f"the-key-of-player-{name}"
        self.player = hashlib.sha256(self.key.encode()).hexdigest()
        self.metadata = (("authorization", f"Bearer {self.key}"),) if name else ()
        self.channel = grpc.insecure_channel(address, (*_OPTIONS, *options))
        self._stub = MatchServiceStub(self.channel)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.channel.close()

    def __getattr__(self, method):
        return lambda **fields: self.send(method, request(method, **fields))

    def send(self, method, message):
        call = getattr(self._stub, method)
        return call(message, metadata=self.metadata, timeout=self.patience)

    def start(self, method, message):
        """`send`, as a future."""
        call = getattr(self._stub, method)
        return call.future(message, metadata=self.metadata, timeout=self.patience)

    def create(self, game="pickleball", **fields):
        return self.CreateMatch(game=game, **fields).view

    def tap(self, view, *taps):
        for tap in taps:
            view = self.Tap(match_id=view.match_id, seen=receipt(view), tap=tap).view
        return view

    def view(self, of):
        return self.GetView(match_id=of.match_id).view

    def events(self, of):
        events, page = [], None
        while page is None or page.more:
            after = receipt(events[-1]) if events else None
            page = self.ReadEvents(match_id=of.match_id, after=after)
            events += page.events
        return events

    def export(self, of, format=ARCHIVE):
        return b"".join(piece.data for piece in self.Export(match_id=of.match_id, format=format))

    def upload(self, data, format=ARCHIVE, **fields):
        size = 100_000
        pieces = [pb.ImportRequest(data=data[i : i + size]) for i in range(0, len(data), size)]
        return self.send("Import", iter([request("Import", format=format, **fields), *pieces]))

    def watch(self, view, **fields):
        """A stream that has caught up with `view`."""
        stream = self.Watch(match_id=view.match_id, after=receipt(view), **fields)
        assert not next(stream).events
        return stream

    def play(self):
        return Play(self)


def request(method, **fields):
    name = f"{method}Request"
    message = getattr(pb if hasattr(pb, name) else catalogue_pb2, name)(**fields)
    if "request_id" not in fields and hasattr(message, "request_id"):
        message.request_id = uuid.uuid4().hex
    return message


def command(tag, method, **fields):
    [field] = [
        field.name
        for field in pb.Command.DESCRIPTOR.fields
        if field.message_type and field.message_type.name == f"{method}Request"
    ]
    return pb.Command(tag=tag, **{field: request(method, **fields)})


def opponents(south, north, game="pickleball", undo=0, **fields):
    """A match with both seats taken, as South sees it."""
    created = south.CreateMatch(game=game, seating=pb.Seating(seats=["S"], undo=undo), **fields)
    north.JoinMatch(match_id=created.view.match_id, code=created.invites["N"])
    return south.view(created.view)


class Play:
    """A `Play` stream: `send` a frame, `read` replies, `finish` to close the sending side."""

    def __init__(self, raw):
        self._frames = queue.SimpleQueue()
        self.call = raw.send("Play", iter(self._frames.get, None))
        self._replies = (reply for frame in self.call for reply in frame.replies)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._frames.put(None)
        self.call.cancel()

    def send(self, *commands):
        self._frames.put(pb.PlayRequest(commands=commands))

    def read(self, count):
        return [next(self._replies) for _ in range(count)]

    def ask(self, *commands):
        """A reply to each command, in the order of their tags."""
        self.send(*commands)
        return sorted(self.read(len(commands)), key=lambda reply: reply.tag)

    def finish(self):
        """The replies that were still to come."""
        self._frames.put(None)
        return list(self._replies)
