"""`grpc.health.v1.Health`: SERVING means that a tap would be stored."""

import asyncio
import time
from contextlib import suppress
from typing import Any

import grpc
from grpc_health.v1.health_pb2 import DESCRIPTOR, HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthServicer

from rallylog_engine import Refusal, Unavailable
from rallylog_server.edge.contexts import Context, abort, check_is_small, credentials_of, refuse
from rallylog_server.logs import log
from rallylog_server.service.reception import Reception

HEALTH = DESCRIPTOR.services_by_name["Health"].full_name
_FRESH_SECONDS = 0.5


class Health(HealthServicer):
    """It tries a write when asked, so an idle server writes nothing."""

    def __init__(self, reception: Reception) -> None:
        self._store = reception.cache.store
        self._reception = reception
        self._services = ("", *reception.services)
        self._stopping = asyncio.Event()
        self._trying = asyncio.Lock()
        self._tried_at = float("-inf")
        self._can_write = True

    def stop(self) -> None:
        self._stopping.set()

    async def Check(self, request: HealthCheckRequest, context: Context) -> Any:
        if request.service not in self._services:
            return await abort(context, grpc.StatusCode.NOT_FOUND, "There is no such service.")
        return await self._status(request.service)

    async def Watch(self, request: HealthCheckRequest, context: Context) -> None:
        try:
            check_is_small(request)
            with self._reception.other_stream(credentials_of(context)):
                await self._report_changes(request.service, context)
        except Refusal as refusal:
            await refuse(context, refusal)

    async def _report_changes(self, service: str, context: Context) -> None:
        told = None
        while True:
            is_last = self._stopping.is_set()
            if (status := await self._status(service)) != told:
                await context.write(told := status)
            if is_last:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), _FRESH_SECONDS)

    async def _status(self, service: str) -> HealthCheckResponse:
        if service not in self._services:
            return HealthCheckResponse(status="SERVICE_UNKNOWN")
        is_serving = not self._stopping.is_set() and await self._store_takes_writes()
        return HealthCheckResponse(status="SERVING" if is_serving else "NOT_SERVING")

    async def _store_takes_writes(self) -> bool:
        async with self._trying:
            if time.monotonic() - self._tried_at > _FRESH_SECONDS:
                try:
                    await self._store.try_writing()
                except Unavailable as refusal:
                    if self._can_write:
                        log.error("the store takes no writes", cause=refusal.message)
                    self._can_write = False
                else:
                    if not self._can_write:
                        log.info("the store takes writes again")
                    self._can_write = True
                self._tried_at = time.monotonic()
            return self._can_write
