"""A server that passes every call on to a real one, and keeps the secrets that it is shown.

In front of the user's own server it is also the perfect liar: it has the user's matches and seats.
"""

from concurrent.futures import ThreadPoolExecutor

import grpc

from rallylog_client import Invite
from rallylog_client.connection import CHANNEL_OPTIONS


class Relay(grpc.GenericRpcHandler):
    def __init__(self, target):
        self.secrets = set()
        self._channel = grpc.insecure_channel(target, CHANNEL_OPTIONS)
        self._server = grpc.server(ThreadPoolExecutor(8), [self])
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"

    def __enter__(self):
        self._server.start()
        return self

    def __exit__(self, *exception):
        self._channel.close()
        self._server.stop(0).wait()

    def invite(self, invite):
        """The same invite, with this address."""
        invite = Invite.of(invite)
        return str(Invite(invite.match, invite.code, self.address))

    def service(self, details):
        wanted = ("authorization", "rallylog-access-key")
        metadata = [(name, text) for name, text in details.invocation_metadata if name in wanted]
        self.secrets.update(text.removeprefix("Bearer ") for _, text in metadata)

        def answers(request, context):
            call = self._channel.unary_stream(details.method)(request, metadata=metadata)
            context.add_callback(call.cancel)
            try:
                yield from call
            except grpc.RpcError as error:
                context.set_trailing_metadata(error.trailing_metadata())
                context.abort(error.code(), error.details())

        return grpc.unary_stream_rpc_method_handler(answers)
