"""Starting a server, and what it offers besides matches."""

import grpc
import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from structlog.testing import capture_logs

from rallylog.v1 import refusal_pb2
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_server import reading, serving_in_background
from rallylog_server.service.failures import CODES
from tests.support.raw import command, health_of, reason_of, refused

SERVICE = "rallylog.v1.MatchService"


@pytest.fixture
def store_url(sqlite_url):
    return sqlite_url


@pytest.mark.parametrize("service", ["", SERVICE])
def test_health(spectator, service):
    assert health_of(spectator.channel, service) == "SERVING"


def test_reflection_describes_the_service(spectator):
    stub = reflection_pb2_grpc.ServerReflectionStub(spectator.channel)
    asked = [{"list_services": ""}, {"file_containing_symbol": SERVICE}]
    services, files = stub.ServerReflectionInfo(
        reflection_pb2.ServerReflectionRequest(**fields) for fields in asked
    )
    names = {service.name for service in services.list_services_response.service}
    assert {SERVICE, "grpc.health.v1.Health"} <= names
    file = FileDescriptorProto.FromString(files.file_descriptor_response.file_descriptor_proto[0])
    assert {"Tap", "Watch", "Play"} <= {method.name for method in file.service[0].method}


def test_another_address_than_loopback_is_refused_before_anything_is_opened(
    sqlite_url, tmp_path, monkeypatch
):
    monkeypatch.delattr(grpc.aio, "server")  # so that even a broken guard binds nothing
    with pytest.raises(Refusal, match="--insecure"), serving_in_background(sqlite_url, "0.0.0.0:0"):
        pass
    assert not list(tmp_path.iterdir())


def test_a_second_server_does_not_share_a_port_in_silence(store_url, address):
    with pytest.raises(Unavailable, match="in use"), serving_in_background(store_url, address):
        pass


def test_each_reason_has_the_status_that_the_proto_file_promises(pytestconfig):
    text = (pytestconfig.rootpath / "proto/rallylog/v1/refusal.proto").read_text()
    comments = text.partition("REASON_UNSPECIFIED = 0;")[2].split(";")[:-1]
    promised = {words[-3]: words[1].rstrip(".") for words in map(str.split, comments)}
    assert promised == {f"REASON_{reason.name}": CODES[reason] for reason in Reason}
    assert set(promised) == set(refusal_pb2.Reason.keys()) - {"REASON_UNSPECIFIED"}


def test_a_fault_in_the_server_tells_neither_client_nor_log_its_text(ann, monkeypatch):
    dice = "roll 1 2 3"

    async def faulty(*arguments):
        raise KeyError(dice)

    monkeypatch.setattr(reading, "get_view", faulty)
    view = ann.create()
    with capture_logs() as logs, ann.play() as play:
        refusal = refused("INTERNAL", "INTERNAL", ann.view, view)
        [reply] = play.ask(command(1, "GetView", match_id=view.match_id))
        assert (reason_of(reply.refusal), play.finish()) == ("INTERNAL", [])
    assert dice not in f"{refusal} {reply} {logs}"
    assert all(word in str(logs) for word in ("KeyError", "faulty", view.match_id))
