"""What both clients know about the connection: its options, its errors, and when to try again."""

import asyncio
import inspect
import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from math import inf
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeVar

import grpc
from grpc_status import rpc_status

from rallylog.v1 import refusal_pb2
from rallylog_client.values import new_key, player_id
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_engine.toolkit import MIB
from rallylog_wire import Address, read_refusal
from rallylog_wire.toolkit import (
    ACCESS_KEY_METADATA,
    check_access_key,
    check_plain_text_is_allowed,
    read_pem,
)

F = TypeVar("F", bound=Callable[..., Any])

# How a silent server is noticed: after 10 s in which nothing came, grpcio pings, and 5 s later it
# drops the connection. A server answers pings off its event loop, so a busy one is not dropped.
# But on a slow link a ping can wait longer than that behind a file. So a download is kept free of
# pings, and an upload has a connection of its own, which waits grpcio's usual minute.
UPLOAD_OPTIONS = (
    ("grpc.enable_http_proxy", 0),  # a lower-case http_proxy would capture even localhost
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.min_reconnect_backoff_ms", 3_000),  # despite its name, the time-out for connecting
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.keepalive_time_ms", 10_000),  # a server hangs up on more frequent pings
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.use_local_subchannel_pool", 1),
)
CHANNEL_OPTIONS = (
    *UPLOAD_OPTIONS,
    ("grpc.http2.ping_timeout_ms", 5_000),  # grpc.keepalive_timeout_ms has no effect
    ("grpc.http2.bdp_probe", 0),  # pings that size the window while data comes in
    ("grpc.http2.lookahead_bytes", 4 * MIB),  # the window instead
)
PUBLIC_AUTHORITIES = "public"
DEFAULT_PATIENCE = 30.0
CALL_SECONDS = 20.0
FILE_SECONDS = 300.0
POLL_SECONDS = 0.25  # between two listings, where there is no feed to follow

_WORTH_RESENDING = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.CANCELLED,
    # What a connection that breaks in mid-call may give. A server's own INTERNAL has a Refusal.
    grpc.StatusCode.UNKNOWN,
    grpc.StatusCode.INTERNAL,
)
_CHECK_TLS = "With --ca it must use TLS, with a certificate from that authority for this host name."
_PASSING = (Reason.UNAVAILABLE, Reason.TOO_FAST)
_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 1.0
_LONGEST_DEADLINE = 86_400.0  # gRPC takes a huge deadline for one that has passed.


class Connection:
    def __init__(
        self,
        address: str,
        key: str | None,
        insecure: bool,
        ca: str | PathLike[str] | None,
        access_key: str | None,
        patience: float | None,
    ) -> None:
        parsed = Address.parse(address)
        check_plain_text_is_allowed(parsed, insecure or ca is not None, "--ca")
        self.address = str(parsed)
        self._tls = None if ca is None else _trusting(ca)
        if access_key is not None:
            check_access_key(access_key)
        self._access = ((ACCESS_KEY_METADATA, access_key),) if access_key else ()
        self._use_key(new_key() if key is None else key)
        self._patience = patience
        self._closed = threading.Event()

    def with_key(self, key: str) -> Self:
        """Gives another player on the same connection. Closing either client closes both."""
        other = copy(self)
        other._use_key(key)
        return other

    def with_patience(self, seconds: float | None) -> Self:
        """Gives the same player with another `patience`. Closing either client closes both."""
        other = copy(self)
        other._patience = seconds
        return other

    def _open_channels(self, api: Any) -> list[Any]:
        """Gives the usual channel and the one for uploads. Each connects when it is first used.

        `api` is `grpc` or `grpc.aio`.
        """
        both = CHANNEL_OPTIONS, UPLOAD_OPTIONS
        if self._tls:
            return [api.secure_channel(self.address, self._tls, options) for options in both]
        return [api.insecure_channel(self.address, options) for options in both]

    def _use_key(self, key: str) -> None:
        if not re.fullmatch(r"[!-~]{16,200}", key):
            raise Refusal(Reason.NO_KEY, "A player key has 16 to 200 visible ASCII characters.")
        self.key = key
        self.player = player_id(key)
        self._metadata = (("authorization", f"Bearer {key}"), *self._access)

    def _retries(self) -> "Retries":
        return Retries(self._patience, self._refusal_from)

    def _refusal_from(self, error: grpc.RpcError) -> Refusal:
        return refusal_from(error, self.address, uses_tls=self._tls is not None)

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        """Turns grpcio's several ways of saying that its channel was closed into one refusal."""
        try:
            yield
        except (Exception, asyncio.CancelledError) as failure:
            if not self._closed.is_set() or _is_this_task_cancelled(failure):
                raise
            raise client_closed() from None


def _trusting(ca: str | PathLike[str]) -> grpc.ChannelCredentials:
    roots = None if ca == PUBLIC_AUTHORITIES else read_pem(Path(ca), "CERTIFICATE")
    return grpc.ssl_channel_credentials(roots)


def client_closed() -> Refusal:
    return Refusal(Reason.BAD_REQUEST, "The client was closed.")


def _is_this_task_cancelled(failure: BaseException) -> bool:
    task = asyncio.current_task() if isinstance(failure, asyncio.CancelledError) else None
    return bool(task and task.cancelling())


def refusal_from(error: Any, address: str, uses_tls: bool = False) -> Refusal:
    """Gives the server's own refusal from a failed call, or else one with what gRPC says."""
    with suppress(ValueError):  # A proxy has changed the status, which its details now contradict.
        status = rpc_status.from_call(error)
        for detail in status.details if status else ():
            if detail.Unpack(message := refusal_pb2.Refusal()):
                return read_refusal(message)
    if error.code() in _WORTH_RESENDING:
        advice = _CHECK_TLS if uses_tls else "If it uses TLS, pass --ca."
        said = f"gRPC says: {error.details()}"
        return Unavailable(f"No rallylog server answers at {address}. {advice} {said}")
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
        return Refusal(Reason.LIMIT, f"The request is too large: {error.details()}")
    if error.code() is grpc.StatusCode.UNIMPLEMENTED:
        cause = f"{address} does not offer this call. If it is an older rallylog, upgrade it."
        return Refusal(Reason.INTERNAL, f"{cause} It answered UNIMPLEMENTED: {error.details()}")
    return Refusal(Reason.INTERNAL, f"{address} answered {error.code().name}: {error.details()}")


class Retries:
    """Spaces a call's attempts with growing pauses, for as long as the caller's patience lasts."""

    def __init__(self, patience: float | None, explain: Callable[[grpc.RpcError], Refusal]) -> None:
        self._patience, self._explain = patience, explain
        self.reset()

    def reset(self) -> None:
        self._failing_since: float | None = None
        self._pause = _FIRST_PAUSE

    def pause_after(self, error: Exception) -> float:
        """Gives the seconds to wait before resending, or raises if resending would not help."""
        refusal = self._explain(error) if isinstance(error, grpc.RpcError) else error
        now = time.monotonic()
        if self._failing_since is None:
            self._failing_since = now
        gives_up = self._patience is not None and now - self._failing_since >= self._patience
        if gives_up or not (isinstance(refusal, Refusal) and refusal.reason in _PASSING):
            raise refusal from None
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
        return self._pause * random.uniform(0.5, 1)


class Countdown:
    """The time that is left of a wait. None seconds never run out."""

    def __init__(self, seconds: float | None) -> None:
        self._end = inf if seconds is None else time.monotonic() + seconds

    @property
    def seconds(self) -> float | None:
        return None if self._end == inf else self.at_most(_LONGEST_DEADLINE)

    def at_most(self, seconds: float) -> float:
        return min(max(self._end - time.monotonic(), 0), seconds)


def as_method(method: F, build: Callable[..., object]) -> F:
    """Gives a client's method the name, text and arguments of its call, for `help()`."""
    signature = inspect.signature(build)
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__name__ = method.__qualname__ = build.__name__
    method.__doc__ = build.__doc__
    method.__dict__["__signature__"] = inspect.Signature([own, *signature.parameters.values()])
    return method
