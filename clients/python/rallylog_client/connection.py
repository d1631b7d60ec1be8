"""What both clients know about the connection: its options, its errors, and when to try again."""

import asyncio
import inspect
import random
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any, Self, TypeVar

import grpc
from google.rpc.status_pb2 import Status

from rallylog.v1 import refusal_pb2
from rallylog_client.values import new_key, player_id
from rallylog_engine import Reason, Refusal, Unavailable
from rallylog_wire import Address, read_refusal

F = TypeVar("F", bound=Callable[..., Any])

CHANNEL_OPTIONS = (
    ("grpc.enable_http_proxy", 0),  # a lower-case http_proxy would capture even localhost
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.min_reconnect_backoff_ms", 3_000),  # despite its name, the time-out for connecting
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.keepalive_time_ms", 15_000),
    ("grpc.http2.max_pings_without_data", 0),
    ("grpc.use_local_subchannel_pool", 1),
)
DEFAULT_PATIENCE = 30.0
CALL_SECONDS = 20.0
FILE_SECONDS = 300.0
POLL_SECONDS = 0.25  # for a tournament's next match

# Moves that race with another player's: the match is fine, and the view is out of date.
OVERTAKEN = (Reason.STALE, Reason.MATCH_OVER)

_WORTH_RESENDING = (
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.CANCELLED,
    # What a connection that breaks in mid-call may give. A server's own INTERNAL has a Refusal.
    grpc.StatusCode.UNKNOWN,
    grpc.StatusCode.INTERNAL,
)
_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 1.0


class Connection:
    def __init__(
        self, address: str, key: str | None, insecure: bool, patience: float | None
    ) -> None:
        parsed = Address.parse(address)
        parsed.check_plain_text_is_allowed(insecure)
        self.address = str(parsed)
        self._use_key(new_key() if key is None else key)
        self._patience = patience
        self._closed = threading.Event()

    def with_key(self, key: str) -> Self:
        """Another player on the same connection. Closing either client closes both."""
        other = copy(self)
        other._use_key(key)
        return other

    def with_patience(self, seconds: float | None) -> Self:
        """The same player on the same connection. Closing either client closes both."""
        other = copy(self)
        other._patience = seconds
        return other

    def _use_key(self, key: str) -> None:
        if not re.fullmatch(r"[!-~]{16,200}", key):
            raise Refusal(Reason.NO_KEY, "A player key has 16 to 200 visible ASCII characters.")
        self.key = key
        self.player = player_id(key)
        self._metadata = (("authorization", f"Bearer {key}"),)

    def _retries(self) -> "Retries":
        return Retries(self._patience, self.address)

    @contextmanager
    def _while_open(self) -> Iterator[None]:
        """grpcio has several ways to say that its channel was closed, cancellation among them."""
        try:
            yield
        except (Exception, asyncio.CancelledError) as failure:
            if not self._closed.is_set() or _is_this_task_cancelled(failure):
                raise
            raise client_closed() from None


def client_closed() -> Refusal:
    return Refusal(Reason.BAD_REQUEST, "The client was closed.")


def _is_this_task_cancelled(failure: BaseException) -> bool:
    task = asyncio.current_task() if isinstance(failure, asyncio.CancelledError) else None
    return bool(task and task.cancelling())


def refusal_from(error: grpc.RpcError, address: str) -> Refusal:
    for name, value in error.trailing_metadata() or ():  # type: ignore[misc]
        if name == "grpc-status-details-bin":  # type: ignore[has-type]
            for detail in Status.FromString(value).details:  # type: ignore[has-type]
                if detail.Unpack(message := refusal_pb2.Refusal()):
                    return read_refusal(message)
    if error.code() in _WORTH_RESENDING:
        return Unavailable(f"No rallylog server answers at {address}.")
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
        return Refusal(Reason.LIMIT, f"The request is too large: {error.details()}")
    return Refusal(Reason.INTERNAL, f"{address} answered {error.code().name}: {error.details()}")


class Retries:
    """Pauses that grow, for as long as the caller's patience lasts."""

    def __init__(self, patience: float | None, address: str) -> None:
        self._patience = patience
        self._address = address
        self.reset()

    def reset(self) -> None:
        self._failing_since: float | None = None
        self._pause = _FIRST_PAUSE

    def pause_after(self, error: Exception) -> float:
        """How long to wait before sending again. Raises the refusal if that would not help."""
        refusal = refusal_from(error, self._address) if isinstance(error, grpc.RpcError) else error
        now = time.monotonic()
        if self._failing_since is None:
            self._failing_since = now
        gives_up = self._patience is not None and now - self._failing_since >= self._patience
        if gives_up or not isinstance(refusal, Unavailable):
            raise refusal from None
        self._pause = min(self._pause * 2, _LONGEST_PAUSE)
        return self._pause * random.uniform(0.5, 1)


def as_method(method: F, build: Callable[..., object]) -> F:
    """Gives a client's method the name, text and arguments of its call, for `help()`."""
    signature = inspect.signature(build)
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    method.__name__ = method.__qualname__ = build.__name__
    method.__doc__ = build.__doc__
    method.__dict__["__signature__"] = inspect.Signature([own, *signature.parameters.values()])
    return method
