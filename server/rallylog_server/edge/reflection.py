"""gRPC reflection, under the same limits as everything else."""

from collections.abc import AsyncIterator
from typing import Any

import grpc
from grpc_reflection.v1alpha import reflection
from grpc_reflection.v1alpha.reflection_pb2_grpc import add_ServerReflectionServicer_to_server

from rallylog_engine import Refusal
from rallylog_server.edge.contexts import Context, check_is_small, credentials_of, refuse
from rallylog_server.edge.health import HEALTH
from rallylog_server.service.reception import Reception


class Reflection:
    def __init__(self, reception: Reception) -> None:
        self._reception = reception
        names = *reception.services, HEALTH, reflection.SERVICE_NAME
        self._standard: Any = reflection.aio.ReflectionServicer(names)

    def add_to(self, server: grpc.aio.Server) -> None:
        add_ServerReflectionServicer_to_server(self, server)  # type: ignore[no-untyped-call]

    async def ServerReflectionInfo(self, _: object, context: Context) -> None:
        try:
            with self._reception.other_stream(credentials_of(context)):
                async for response in self._standard.ServerReflectionInfo(_small(context), context):
                    await context.write(response)
        except Refusal as refusal:
            await refuse(context, refusal)


async def _small(context: Context) -> AsyncIterator[Any]:
    """grpcio's own iterator would keep a refused request until the next garbage collection."""
    while (request := await context.read()) is not grpc.aio.EOF:
        check_is_small(request)
        yield request
