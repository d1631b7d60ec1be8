"""`AnalysisService` through its generated stub, and the processes that answer it."""

import os
from contextlib import suppress

import psutil

from rallylog.v1 import analysis_service_pb2 as pb
from rallylog.v1.analysis_service_pb2_grpc import AnalysisServiceStub

METHODS = pb.DESCRIPTOR.services_by_name["AnalysisService"].methods_by_name


def begin(raw, method, **fields):
    """A stream, or the future of a single call."""
    call = getattr(AnalysisServiceStub(raw.channel), method)
    start = call if METHODS[method].server_streaming else call.future
    message = getattr(pb, f"{method}Request")(**fields)
    return start(message, metadata=raw.metadata, timeout=raw.patience)


def ask(raw, method, **fields):
    """The call's last response."""
    call = begin(raw, method, **fields)
    return list(call)[-1] if METHODS[method].server_streaming else call.result()


def analysts(server_pid=None):
    found = []
    for child in psutil.Process(server_pid or os.getpid()).children():
        with suppress(psutil.NoSuchProcess):
            if "rallylog_host.analysis.analyst" in child.cmdline():
                found.append(child)
    return found
